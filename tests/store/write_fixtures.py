"""Writes the fixtures of today's two database formats: `python -m tests.store.write_fixtures`.

A real server is put through a little of everything, asked about it, killed and dumped.
"""

import json
import re
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from patternhall.server.adapters.db import postgres, sqlite
from patternhall.server.base.release import VERSION
from patternhall.tools.harness.private_services import PrivatePostgres, postgres_programs
from patternhall.tools.verify import verify
from tests.integration.server import Server, best_action
from tests.server.play import KING, king_move, on_turn, win_rated
from tests.support.authenticator import Authenticator
from tests.support.push_service import Device, StandIn
from tests.support.wire import eventually

TESTS = Path(__file__).parents[1]
ARROWS = "hidden-patterns"
NAMES = "owner", "keeper", "banned", "rival 1", "rival 2", "rival 3", "rival 4"
PASSING = {"clock_ms", "waited_ms", "age_ms", "expires_ms", "starts_ms", "next_ms", "end_ms"}
PASSING |= {"connected", "online", "events", "seen_at", "used_at"}
"""The fields that follow from the moment, and not from what is stored."""


def lasting(value):
    if isinstance(value, dict):
        return {key: lasting(item) for key, item in value.items() if key not in PASSING}
    return [lasting(item) for item in value] if isinstance(value, list) else value


def finish(racer, room):
    while racer.updates[room]["view"]["phase"] != "over":
        racer.act(room, **best_action(racer.prompted(room)["view"]))


def games(people, push_origin):
    owner, one, two, three = (people[name] for name in ("owner", "rival 1", "rival 2", "rival 3"))
    rooms = {"daily": owner.create(mode="daily")}
    finish(owner, rooms["daily"])

    rooms["race"] = race = owner.create(mode="race", seats=["me", "open", "open"])
    for racer in one, two:
        racer.ok("join", room=race)
    owner.prompted(race)
    one.ok("resign", room=race)
    finish(owner, race)
    owner.ok("end_race", room=race)

    for player in owner, one:
        player.ok("queue", game=KING)
    rooms["rated"] = eventually(lambda: owner.ok("agenda")["games"])[0]["room"]
    for player in owner, one:
        player.until(rooms["rated"])
    win_rated(rooms["rated"], owner, one)

    Device(push_origin).subscribe(three)
    three.ok("in_view", visible=False)
    for name, rival in ("declined", two), ("slow duel", one), ("slow challenge", three):
        rooms[name] = owner.ok("challenge", player=rival.id, game=KING, slow=True)["room"]
    two.ok("decline", room=rooms["declined"])
    one.ok("join", room=rooms["slow duel"])
    for player in owner, one:
        player.until(rooms["slow duel"], lambda update: update["status"] == "playing")
    king_move(on_turn(rooms["slow duel"], owner, one)[0], rooms["slow duel"])
    rooms["level 3"] = two.create(KING, "duel", seats=["ai:3", "me"])
    two.ok("resign", room=rooms["level 3"])
    return rooms


def series(people):
    owner, pair = people["owner"], (people["rival 3"], people["rival 4"])
    night = {"title": "Club night 패턴", "game": KING, "format": "round-robin", "listed": True}
    first = owner.ok("create_tournament", **night, approval=True, description="Bring tea.")
    event = {"tournament": first["tournament"]}
    for entrant in pair:
        entrant.ok("enter", **event)
        owner.ok("approve", **event, player=entrant.id)
    owner.ok("start_tournament", **event)
    (room,) = eventually(lambda: owner.ok("tournament", **event)["rooms"])
    for entrant in pair:
        entrant.ok("join", room=room)
    pair[0].until(room, lambda update: update["status"] == "playing")
    pair[0].ok("resign", room=room)
    eventually(lambda: owner.ok("tournament", **event)["about"]["status"] == "over")
    owner.ok("set_result", **event, room=room, winner=pair[0].id)
    week_on = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 7 * 86_400))
    later = owner.ok(
        "create_tournament", **night, approval=True, after=event["tournament"], starts_at=week_on
    )
    for entrant in pair[0], people["rival 2"]:
        entrant.ok("enter", tournament=later["tournament"])
    return [event["tournament"], later["tournament"]]


def moderation(server, people):
    owner, keeper, banned = people["owner"], people["keeper"], people["banned"]
    server.admin("grant", keeper.id, "moderator")
    for reason in "name", "stalling":
        owner.ok("report", player=banned.id, reason=reason)
    owner.ok("block", player=banned.id)
    keeper.ok("ban", subject=banned.id, reason="spam", minutes=40_320)
    keeper.ok("pin", text="Finals on Friday 패턴")


def fill(server, push_origin):
    """Stores a little of everything, and gives what the server says about it."""
    people = {name: server.guest(name=name.title()) for name in NAMES}
    owner = people["owner"]
    rooms, events = games(people, push_origin), series(people)
    moderation(server, people)
    Authenticator().add_for(owner)
    asked = [
        *((name, {"type": "agenda"}) for name in ("owner", "rival 1", "rival 3")),
        *(("owner", {"type": kind}) for kind in ("profile", "history", "account", "blocks")),
        *(("owner", {"type": "tournament", "tournament": code}) for code in events),
        ("owner", {"type": "series", "tournament": events[1]}),
        ("owner", {"type": "find_players", "name": "ival"}),
        ("owner", {"type": "leaderboard", "game": KING}),
        *(("keeper", {"type": kind}) for kind in ("bans", "reports", "moderation_log")),
    ]

    def reply(name, request):
        fields = dict(request)
        answer = people[name].ok(fields.pop("type"), **fields)
        return lasting({key: value for key, value in answer.items() if key != "id"})

    def update(room):
        owner.updates.pop(room, None)
        owner.ok("watch", room=room)
        return lasting(owner.until(room))

    def get(path, player=owner):
        return server.get(path, Authorization=f"Bearer {player.token}")[2]

    finished = [rooms[name] for name in ("daily", "race", "rated", "level 3")]
    return {
        "players": {name: {"id": it.id, "token": it.token} for name, it in people.items()},
        "recovery_code": owner.ok("recovery_code")["code"],
        "link": people["rival 4"].ok("link")["link"],
        "rooms": {name: {"as": "owner", "update": update(room)} for name, room in rooms.items()},
        "replies": [{"as": who, "request": ask, "reply": reply(who, ask)} for who, ask in asked],
        "admin": {command: lasting(server.admin(command)) for command in ("moderators", "bans")},
        "bulletin": lasting(owner.until_heard("bulletin")),
        "personal_data": {
            name: lasting(json.loads(get("/account/data", people[name]))["data"])
            for name in ("owner", "rival 3")
        },
        "checksums": {room: verify(get(f"/records/{room}"), None).checksum for room in finished},
        "wall_ms": round(time.time() * 1000),
    }


def dump_sqlite(server):
    with closing(sqlite3.connect(server.database)) as database:
        return "\n".join([f"PRAGMA user_version = {len(sqlite.MIGRATIONS)};", *database.iterdump()])


def dump_postgresql(url):
    command = [postgres_programs() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    text = re.sub(r"(?m)^(--.*|SET .*|SELECT pg_catalog.set_config.*|\\.*|)\n", "", text)
    return re.sub(r"CREATE SCHEMA schema\d+;\n|\bschema\d+\.", "", text)


def write(folder, flags, dump):
    with tempfile.TemporaryDirectory() as scratch, StandIn() as pushes:
        flags += f" --time-scale 2 --push-services {pushes.origin}"
        with Server(Path(scratch), flags) as server:
            expected = fill(server, pushes.origin)
            server.kill()
            script = dump(server)
    folder.mkdir(exist_ok=True)
    head = f"-- Written by release {VERSION}, whose server was then killed. Never edit it.\n"
    (folder / "database.sql").write_text(f"{head}{script.rstrip()}\n", "utf-8")
    lines = (f" {json.dumps(k)}:{json.dumps(v, ensure_ascii=False)}" for k, v in expected.items())
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    write(TESTS / f"server/format-{len(sqlite.MIGRATIONS)}", "", dump_sqlite)
    with tempfile.TemporaryDirectory() as scratch, PrivatePostgres(Path(scratch)) as running:
        url = running.new_database()
        folder = TESTS / f"store/postgresql-format-{len(postgres.MIGRATIONS)}"
        write(folder, f"--database {url}", lambda server: dump_postgresql(url))
