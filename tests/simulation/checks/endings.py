"""One result for each game, on which everything agrees, and nothing left behind."""

import msgspec
from openskill.models import PlackettLuce

from patternhall.protocol.codec import encode
from patternhall.server.rooms.archive import read_finished
from patternhall.server.store import rooms
from tests.simulation.checks.violation import Violation

GAUGES = (
    *("rooms", "connections", "lobby_rooms", "lobby_viewers", "queued_players"),
    *("ai_queue_depth", "ai_jobs_running"),
)
IDLE_TIMERS = 1
"""The pruner's."""


def check_lobby(ledger, page, final):
    for listing in page["rooms"]:
        story = ledger.stories.get(listing["room"])
        if story is None or not story.created.public:
            raise Violation("lobby", f"{listing} is no public room")
        statuses = [moment.state.status for moment in story.moments[story.known :]]
        if final or listing["status"] == "over" or listing["status"] not in statuses:
            raise Violation("lobby", f"{listing} is listed, and the log says {statuses[-1]}")


def check_history(ledger, player, page):
    listed = {game["room"]: (game["seat"], game["result"]) for game in page["games"]}
    played = {
        story.code: (seat, story.state.result)
        for story in ledger.finished
        if (seat := story.state.head.seat_of(player)) is not None
    }
    if listed != played:
        raise Violation("result", f"the history has {listed}, and the logs {played}")


def check_profile(page):
    if page["rooms"]:
        raise Violation("result", f"a profile lists {page['rooms']} as unfinished")


def check_store(ledger, database):
    if awake := rooms.awake(database):
        raise Violation("leak", f"{awake} are over, and would be loaded at each start")
    for story in ledger.finished:
        record = read_finished(database, story.code, story.created.creator, "9999").record()
        moves = msgspec.msgpack.decode(encode(record.moves))
        if (msgspec.to_builtins(record.result), moves) != (story.state.result, story.moves):
            raise Violation("result", f"the record of {story.code} differs from its log")
    _check_ratings(ledger, database)
    _check_dailies(ledger, database)


def check_nothing_left(process):
    left = {name: process.app.context.metrics.gauges[name]() for name in GAUGES}
    left["timers"] = process.clock.pending - IDLE_TIMERS
    if left := {name: count for name, count in left.items() if count}:
        raise Violation("leak", f"with everyone gone, the server still has {left}")


def _check_ratings(ledger, database):
    model, skills, games = PlackettLuce(), {}, {}
    for story in ledger.finished:
        result = story.state.result
        if story.created.rated and (result["winners"] or result["reason"] == "finished"):
            keys = [(occupant.id, story.created.game) for occupant in story.state.head.seats]
            teams = [[skills.get(key) or model.rating()] for key in keys]
            ranks = [float(seat not in result["winners"]) for seat in (0, 1)]
            for key, (skill,) in zip(keys, model.rate(teams, ranks=ranks), strict=True):
                skills[key], games[key] = skill, games.get(key, 0) + 1
    expected = sorted((*key, games[key], skill.mu) for key, skill in skills.items())
    stored = sorted(database.execute("SELECT player, game, games, mu FROM ratings"))
    if stored != expected:
        raise Violation("rating", f"the store has {stored}, and the results give {expected}")


def _check_dailies(ledger, database):
    first, first_over = {}, {}
    for story in ledger.finished:
        first_over.setdefault((story.created.creator, story.created.day), story)
    for story in ledger.stories.values():
        if day := story.created.day:
            key, (time_ms,) = (story.created.creator, day), story.state.result["scores"]
            # A later attempt that ends sooner shows the answers, and so voids the first.
            first.setdefault(key, (story.code, time_ms if first_over[key] is story else None))
    expected = sorted((*key, *attempt) for key, attempt in first.items())
    stored = sorted(database.execute("SELECT player, day, room, time_ms FROM dailies WHERE ended"))
    if stored != expected:
        raise Violation("result", f"the Daily ranks {stored}, and first attempts are {expected}")
