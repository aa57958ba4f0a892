"""A small tournament in any format, with late entries, withdrawals and the organiser's controls."""

from functools import partial

from patternhall.engine.catalogue import MODES
from patternhall.server.store import tournaments
from patternhall.server.tournaments.saved import decode_summary
from tests.simulation.games.catalogue import GAMES

_FORMATS = [
    (format, mode.facts)
    for mode in MODES.values()
    for format in ("swiss", "round-robin", "race")
    if (mode.facts.seats[-1] > 2 if format == "race" else mode.facts.quick_match)
]
RESIGN_CHANCE = 0.7
"""Whole games cost many steps, and other scenarios play them."""


def tournament(sim):
    if sim.has("tournament", 0.12):
        organise(sim, "cup")


def organise(sim, key):
    rng, organiser = sim.rng, sim.rng.choice(sim.players)
    format, facts = rng.choice(_FORMATS)
    plan = {"title": "Cup", "game": facts.game, "format": format, "key": key, "listed": True}
    plan["approval"] = rng.random() < 0.25
    if format != "race":
        plan |= {"games": rng.choice([1, 1, 2, 3]), "break_seconds": rng.choice([0, 0, 5])}
        plan |= {"options": GAMES[facts.game].options(rng, facts.mode), "rated": rng.random() < 0.3}

    def created(reply):
        if reply["type"] == "ok":
            _take_part(sim, organiser, reply["tournament"], facts.levels)
            _put_right(sim, organiser, reply["tournament"])
            if rng.random() < 0.2:
                organiser.ask(
                    "create_tournament", **plan | {"key": f"after {key}"}, after=reply["tournament"]
                )

    organiser.later(rng.uniform(0, 5), partial(organiser.ask, "create_tournament", created, **plan))


def _take_part(sim, organiser, code, levels):
    rng = sim.rng

    def maybe(chance, player, earliest, latest, request, /, **fields):
        if rng.random() < chance:
            ask = partial(player.ask, request, tournament=code, **fields)
            player.later(rng.uniform(earliest, latest), ask)

    for player in sim.players:
        maybe(0.9, player, 0, 4.5, "enter")
        maybe(0.15, player, 3, 30, "withdraw")
        maybe(0.5, player, 0, 20, "tournament", follow=True)
        player.listeners.append(partial(_give_up_early, sim, player, set()))
    if rng.random() < 0.2:
        outage_in, seconds = rng.uniform(5, 15), rng.choice([20, 70, 120])
        for player in sim.players:
            player.later(outage_in + rng.random(), partial(player.client.go_away, seconds))
    maybe(0.2, organiser, 0, 6, "edit_tournament", title="Vase", break_seconds=1)
    maybe(0.3, rng.choice(sim.players), 5, 40, "series")
    maybe(0.4, organiser, 0, 3, "enter", level=rng.choice(levels))
    maybe(1, organiser, 4, 6, "start_tournament")
    maybe(0.2, organiser, 5, 15, "pause_tournament")
    maybe(1, organiser, 16, 25, "pause_tournament", paused=False)
    maybe(0.1, organiser, 3, 30, "remove_entrant", player=rng.choice(sim.players).id or "")
    maybe(0.1, organiser, 3, 40, "end_tournament")


def _put_right(sim, organiser, code):
    """The organiser looks at the page now and then, approves everyone, and corrects a game."""
    rng, ask = sim.rng, partial(organiser.ask, tournament=code)

    def seen(page):
        for applicant in page.get("applicants", ()):
            ask("approve", player=applicant["player"]["id"])
        games = [(room, each) for each in page.get("pairings", ()) for room in each["rooms"]]
        if games and rng.random() < 0.4:
            room, pairing = rng.choice(games)
            if rng.random() < 0.5:
                ask("replay_pairing", room=room)
            else:
                ask("set_result", room=room, winner=rng.choice([*pairing["players"], None]))

    for seconds in (2, 4, rng.uniform(6, 15), rng.uniform(15, 40)):
        organiser.later(seconds, partial(ask, "tournament", seen))


def _give_up_early(sim, player, seen, push):
    if push["type"] == "update" and "tournament" in push and push["room"] not in seen:
        seen.add(push["room"])
        if sim.rng.random() < RESIGN_CHANCE:
            player.later(sim.rng.uniform(0, 8), partial(player.ask, "resign", room=push["room"]))


def unfinished(sim):
    """Says why the run cannot end. The host ends a tournament that would take a day to expire."""
    for row in tournaments.unfinished(sim.database.sqlite):
        summary = decode_summary(row.body)
        stuck = summary.status == "waiting" or summary.paused or _deserted(sim, summary)
        if stuck and not sim.admin.pending:
            sim.admin.give("end-tournament", tournament=row.code)
        return f"tournament {row.code} is still {summary.status}"
    held_up = sim.clock.now() < sim.faults.disturbed_until + 2
    if held_up and any(server.metrics.gauges["tournaments"]() for server in sim.servers):
        return "a tournament's last step is waiting for the store"
    return None


def _deserted(sim, summary):
    """Whether it waits, with no end in sight, for entrants who do not come back."""
    endless = summary.next_ms is None or summary.next_ms <= sim.clock.wall_ms()
    return summary.held in ("outage", "entrants") and endless
