"""Gets people into games, by `create` or by quick match."""

from functools import partial

from patternhall.engine.catalogue import MODES
from tests.simulation.games.catalogue import GAMES

FACTS = [mode.facts for mode in MODES.values()]
WEIGHTS = [3 if facts.seats[-1] > 1 else 1 for facts in FACTS]
_QUICK_MATCH_GAMES = [facts.game for facts in FACTS if facts.quick_match]


def games(sim):
    rng = sim.rng
    for number in range(rng.randint(1, 3)):
        company = rng.sample(sim.players, len(sim.players))
        plan = _quick_match if rng.random() < 0.25 else partial(_room, key=str(number))
        company[0].later(rng.uniform(0, 10 if sim.cluster else 20), partial(plan, sim, company))


def host_closes_a_room(sim):
    def close():
        if codes := list(sim.checker.observed.logs):
            sim.admin.give("close", room=sim.rng.choice(codes))

    if sim.has("host closes a room", 0.1):
        sim.players[0].later(sim.rng.uniform(5, 40), close)


def _quick_match(sim, company):
    game = sim.rng.choice(_QUICK_MATCH_GAMES)
    for player in company[: sim.rng.choice([2, 2, 4])]:
        player.later(sim.rng.uniform(0, 3), partial(player.queue, game))


def _room(sim, company, key):
    rng, (creator, *others) = sim.rng, company
    (facts,) = rng.choices(FACTS, WEIGHTS)
    seats = ["me"]
    if facts.seats[-1] > 1:
        count = min(rng.choice(facts.seats), rng.randint(2, 4))
        seats = [
            rng.choice(["open", "open", f"ai:{rng.choice(facts.levels)}"]) for _ in range(count)
        ]
        if rng.random() < 0.85:
            seats[rng.randrange(count)] = "me"

    def tell_the_others(code):
        for number, player in enumerate(others):
            seat_left = number < seats.count("open")
            if rng.random() < (0.95 if seat_left else 0.4):
                how = "join" if seat_left or rng.random() < 0.3 else "watch"
                wait = rng.choice([0, 0, rng.uniform(0, 20)])
                player.later(wait, partial(player.enter, how, room=code))

    options = GAMES[facts.game].options(rng, facts.mode)
    wanted = {"game": facts.game, "mode": facts.mode, "seats": seats, "options": options}
    creator.enter("create", tell_the_others, **wanted, public=rng.random() < 0.5, key=key)
