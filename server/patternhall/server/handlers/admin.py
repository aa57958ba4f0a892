"""What `patternhall admin` can ask of a running server. Each command answers with rows."""

from collections.abc import Awaitable, Callable
from functools import reduce
from operator import or_
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player, Tagged
from patternhall.server.app import App
from patternhall.server.base import logs
from patternhall.server.base.addresses import address_key
from patternhall.server.base.ids import tidy
from patternhall.server.handlers.rankings import read_day
from patternhall.server.players.names import clean_name
from patternhall.server.players.notices import Announced, Banned, NameChanged
from patternhall.server.rooms import publish
from patternhall.server.rooms.calls import Shut
from patternhall.server.rooms.internal_calls import resign_everywhere, run_errand
from patternhall.server.sessions.session import NOBODY
from patternhall.server.store import dailies, players, ratings
from patternhall.server.store.interface import write

Rows = list[dict[str, object]]
Text = Annotated[str, Meta(max_length=500, pattern=r"^[^\x00]*\Z")]


class Status(Tagged, tag="status", frozen=True):
    pass


class Nodes(Tagged, tag="nodes", frozen=True):
    pass


class Rooms(Tagged, tag="rooms", frozen=True):
    pass


class CloseRoom(Tagged, tag="close", frozen=True):
    room: Text


class Players(Tagged, tag="players", frozen=True):
    name: Text | None = None


class Rename(Tagged, tag="rename", frozen=True):
    player: Text
    name: Text


class Ban(Tagged, tag="ban", frozen=True):
    subject: Text
    reason: Text = ""


class Unban(Tagged, tag="unban", frozen=True):
    subject: Text


class Bans(Tagged, tag="bans", frozen=True):
    pass


class Unlist(Tagged, tag="unlist", frozen=True):
    player: Text
    board: Text
    undo: bool = False


class Announce(Tagged, tag="announce", frozen=True):
    text: Text


class Drain(Tagged, tag="drain", frozen=True):
    undo: bool = False


async def status(app: App, command: Status) -> Rows:
    rooms = [room.state for room in app.rooms if room.known]
    return [
        {
            "state": app.not_ready() or "ready",
            "connections": len(app.connections),
            "rooms": len(rooms),
            "playing": sum(state.status == "playing" for state in rooms),
            "queued": len(app.matchmaker),
            "workers": app.jobs.workers,
            "ai_queue": app.jobs.depth,
        }
    ]


async def list_nodes(app: App, command: Nodes) -> Rows:
    answers = await app.ask_nodes(msgspec.json.encode(Status()))
    if not answers:
        raise Refusal("illegal", "this server is no node of a cluster: use `status`")
    unknown = dict.fromkeys((await status(app, Status()))[0]) | {"state": "unreachable"}
    return [{"node": node, **(rows[0] if rows else unknown)} for node, rows in answers.items()]


async def list_rooms(app: App, command: Rooms) -> Rows:
    return [
        {
            "room": listing.room,
            "game": listing.game,
            "mode": listing.mode,
            "status": listing.status,
            "viewers": room.viewers.size,
            "seats": ", ".join(f"{s.name} ({s.id})" if s else "open" for s in listing.seats),
        }
        for room in app.rooms
        if room.known and (listing := publish.listing(room))
    ]


async def close_room(app: App, command: CloseRoom) -> Rows:
    await run_errand(app, NOBODY, Shut(tidy(command.room), id=0))
    return [{"closed": tidy(command.room)}]


async def list_players(app: App, command: Players) -> Rows:
    if (name := command.name) is not None:
        found = await app.store.read(lambda sql: players.search(sql, name))
    else:
        found = list(dict.fromkeys(s.player for s in app.connections if s.player is not NOBODY))
    return [
        {
            **msgspec.structs.asdict(player),
            "addresses": " ".join(sorted({s.address for s in app.connections.of(player.id)})),
        }
        for player in found
    ]


async def rename(app: App, command: Rename) -> Rows:
    player = await _player(app, command.player)
    renamed = Player(player.id, clean_name(command.name), player.bot)
    await write(app.store, lambda sql: players.rename(sql, player.id, renamed.name))
    app.tell(NameChanged(renamed))
    return [msgspec.structs.asdict(renamed)]


async def ban(app: App, command: Ban) -> Rows:
    address = address_key(command.subject)
    player = None if address else await _player(app, command.subject)
    subject = address or command.subject
    await write(app.store, lambda sql: players.ban(sql, subject, command.reason))
    app.tell(Banned(subject))
    if player:
        await resign_everywhere(app, player)
    return [{"banned": subject}]


async def unban(app: App, command: Unban) -> Rows:
    subject = address_key(command.subject) or command.subject
    if not await write(app.store, lambda sql: players.unban(sql, subject)):
        raise Refusal("illegal", "there is no such ban: list them with `bans`")
    return [{"unbanned": subject}]


async def list_bans(app: App, command: Bans) -> Rows:
    return [{"subject": who, "reason": why} for who, why in await app.store.read(players.bans)]


async def unlist(app: App, command: Unlist) -> Rows:
    player, board = await _player(app, command.player), command.board
    if board not in GAMES and not board[:1].isdigit():
        raise Refusal("malformed", f"the board is a game ({', '.join(GAMES)}) or a Daily's date")
    change = ratings.set_listed if board in GAMES else dailies.set_listed
    board = board if board in GAMES else read_day(board)
    if not await write(app.store, lambda sql: change(sql, player.id, board, command.undo)):
        raise Refusal("illegal", "this player has no entry on that board")
    return [{"player": player.id, "board": board, "listed": command.undo}]


async def announce(app: App, command: Announce) -> Rows:
    app.tell(Announced(command.text))
    return [{"announced": command.text}]


async def drain(app: App, command: Drain) -> Rows:
    app.drain(not command.undo)
    return await status(app, Status())


async def _player(app: App, player_id: str) -> Player:
    player = await app.store.read(lambda sql: players.find(sql, player_id))
    if player is None:
        raise Refusal("illegal", "no player has this id: look it up with `players NAME`")
    return player


_COMMANDS: dict[type[Tagged], Callable[[App, Any], Awaitable[Rows]]] = {
    Status: status,
    Nodes: list_nodes,
    Rooms: list_rooms,
    CloseRoom: close_room,
    Players: list_players,
    Rename: rename,
    Ban: ban,
    Unban: unban,
    Bans: list_bans,
    Unlist: unlist,
    Announce: announce,
    Drain: drain,
}
_decode = msgspec.json.Decoder(reduce(or_, _COMMANDS)).decode


async def operate(app: App, message: bytes) -> Rows:
    """Raises Refusal."""
    command = _read(message)
    in_memory = command in (Rooms(), Players())
    if in_memory and (answers := await app.ask_nodes(message)):
        return [row | {"node": node} for node, rows in answers.items() for row in rows or ()]
    rows = await _COMMANDS[type(command)](app, command)
    if not isinstance(command, Status | Nodes | Rooms | Players | Bans):
        logs.info("admin", command=msgspec.to_builtins(command))
    return rows


async def look_here(app: App, message: bytes) -> Rows:
    """One node's part of an answer. Raises Refusal."""
    command = _read(message)
    if not isinstance(command, Status | Rooms | Players):
        raise Refusal("forbidden", "other nodes may only look")
    return await _COMMANDS[type(command)](app, command)


def _read(message: bytes) -> Tagged:
    try:
        command: Tagged = _decode(message)
    except msgspec.DecodeError as problem:
        raise Refusal("malformed", str(problem)) from None
    return command
