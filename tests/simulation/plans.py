"""What a seed's players set out to do."""

from contextlib import suppress
from functools import partial

from msgspec import json

from patternhall.engine.catalogue import GAMES, MODES
from patternhall.protocol.errors import Refusal
from patternhall.server.handlers.admin.server import CloseRoom
from tests.simulation.player import Player

_MODES = [mode.facts for mode in MODES.values()]
_WEIGHTS = [3 if facts.seats[-1] > 1 else 1 for facts in _MODES]


def make_plans(world):
    rng = world.rng
    people = [Player(world, name) for name in ("Ann", "Bo", "Cy", "Di")[: rng.randint(2, 4)]]
    world.players += people
    for player in people:
        world.clock.later(rng.random(), player.device.connect)
        if rng.random() < 0.3:
            player.browse()
        if rng.random() < 0.15:
            player.later(rng.uniform(0, 40), partial(player.ask, "rename", name="Renamed"))
    if rng.random() < 0.2:
        people[0].later(rng.uniform(0, 20), partial(_second_device, world, people[0]))
    if rng.random() < 0.1:
        world.clock.later(rng.uniform(5, 40), partial(_host_closes_a_room, world))
    for number in range(rng.randint(1, 3)):
        company = rng.sample(people, len(people))
        plan = _quick_match if rng.random() < 0.25 else partial(_room, key=str(number))
        company[0].later(rng.uniform(0, 20), partial(plan, world, company))


def _second_device(world, player):
    """It plays the same seats, and so races the first for every prompt."""
    if player.id:
        twin = Player(world, f"{player.device.name}'s phone")
        twin.device.hello = player.device.hello
        world.players.append(twin)
        twin.device.connect()


def _host_closes_a_room(world):
    app, codes = world.process.app, list(world.referee.ledger.stories)

    async def close(code):
        world.referee.ledger.stories[code].shut = True
        with suppress(Refusal):
            await app.admin.run(json.encode(CloseRoom(code)))

    if codes and world.process.listening:
        app.context.spawn(close(world.rng.choice(codes)))


def _quick_match(world, company):
    game = world.rng.choice(GAMES)
    for player in company[: world.rng.choice([2, 2, 4])]:
        player.later(world.rng.uniform(0, 3), partial(player.queue, game))


def _room(world, company, key):
    rng, (creator, *others) = world.rng, company
    (facts,) = rng.choices(_MODES, _WEIGHTS)
    seats = ["me"]
    if facts.seats[-1] > 1:
        count = min(rng.choice(facts.seats), rng.randint(2, 4))
        seats = [
            rng.choice(["open", "open", f"ai:{rng.choice(facts.levels)}"]) for _ in range(count)
        ]
        if rng.random() < 0.85:
            seats[rng.randrange(count)] = "me"
    options = {}
    if facts.mode == "duel":
        options = {"center": rng.choice(["deck", "wild"]), "turn_seconds": rng.choice([None, 10])}

    def tell_the_others(code):
        for number, player in enumerate(others):
            seat_left = number < seats.count("open")
            if rng.random() < (0.95 if seat_left else 0.4):
                how = "join" if seat_left or rng.random() < 0.3 else "watch"
                wait = rng.choice([0, 0, rng.uniform(0, 20)])
                player.later(wait, partial(player.enter, how, room=code))

    wanted = {"game": facts.game, "mode": facts.mode, "seats": seats, "options": options}
    creator.enter("create", tell_the_others, **wanted, public=rng.random() < 0.5, key=key)
