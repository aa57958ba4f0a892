"""Restless people, who keep looking for games in every way at once, and come and go meanwhile."""

from functools import partial

from patternhall.engine.catalogue import MODES
from tests.simulation.games.catalogue import GAMES
from tests.simulation.player import ABSENCES, Player
from tests.simulation.scenarios import meeting, tournaments

PEOPLE = 4
RESIGN_CHANCE = 0.75
"""It is about how games begin, and whole ones cost many steps."""
_MATCH_MODES = [mode.facts for mode in MODES.values() if mode.facts.quick_match]


def crowd(sim):
    if not sim.has("crowd", 0.15):
        return
    rng, seconds = sim.rng, min(40, sim.faults.end_at - sim.clock.now())
    while len(sim.players) < PEOPLE:
        sim.clock.later(rng.random(), Player(sim, f"Guest {len(sim.players)}").client.connect)
    for player in sim.players:
        meeting.answer_challenges(sim, player)
        player.listeners.append(partial(_tire_of_games, sim, player, set()))
        for number in range(rng.randint(2, 4)):
            (act,) = rng.choices(list(_ACTS), _ACTS.values())
            player.later(rng.uniform(1, seconds), partial(act, sim, player, f"crowd {number}"))
    if rng.random() < 0.4:
        tournaments.organise(sim, "crowd")


def _others(sim, player, count):
    others = [other for other in sim.players if other.id and other.id != player.id]
    return sim.rng.sample(others, min(count, len(others)))


def _queue(sim, player, key):
    game = sim.rng.choice(_MATCH_MODES).game
    for each in (player, *_others(sim, player, sim.rng.randint(0, 1))):
        each.later(sim.rng.uniform(0, 3), partial(each.queue, game))


def _challenge(sim, player, key):
    facts = sim.rng.choice(_MATCH_MODES)
    game, slow = facts.game, facts.mode == "duel" and sim.rng.random() < 0.4
    for other in _others(sim, player, sim.rng.randint(1, 3)):
        player.enter("challenge", player=other.id, game=game, slow=slow, key=f"{key} {other.id}")


def _open_a_room(sim, player, key):
    rng, facts = sim.rng, sim.rng.choice(_MATCH_MODES)

    def send_the_link(code):
        for other in _others(sim, player, 1):
            other.later(rng.uniform(0, 8), partial(other.enter, "join", room=code))
            if rng.random() < 0.3:
                other.later(rng.uniform(0, 10), partial(_leave, sim, other, key))
        if rng.random() < 0.3:
            _leave(sim, player, key)

    options, public = GAMES[facts.game].options(rng, facts.mode), rng.random() < 0.5
    wanted = {"game": facts.game, "mode": facts.mode, "options": options, "public": public}
    player.enter("create", send_the_link, **wanted, key=key)


def _leave(sim, player, key):
    player.client.go_away(
        sim.rng.choice([s for s in ABSENCES if s <= min(130, sim.faults.longest)])
    )


def _block(sim, player, key):
    for other in _others(sim, player, 1):
        player.ask("block", player=other.id)


_ACTS = {_queue: 3, _challenge: 3, _open_a_room: 3, _leave: 2, _block: 0.4}


def _tire_of_games(sim, player, seen, push):
    if push["type"] == "update" and push["status"] == "playing" and push["room"] not in seen:
        seen.add(push["room"])
        if sim.rng.random() < RESIGN_CHANCE:
            player.later(sim.rng.uniform(2, 15), partial(player.ask, "resign", room=push["room"]))
