"""Two commands between players that are no part of a game: declining, and saying a phrase."""

from contextlib import suppress
from functools import partial

from patternhall.protocol.challenges import Decline, Said, Say
from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.events import Closed
from patternhall.server.rooms.permissions import seat_or_refuse
from patternhall.server.rooms.room import Room
from patternhall.server.store import blocks, offers
from patternhall.server.store.occupant import Occupant
from patternhall.server.store.offers import Offer


def decline(room: Room, call: Call, request: Decline) -> None:
    """Close a room for two. Any other waits on, and only the offer goes."""
    head, done = room.state.head, partial(call.reply, Ok(id=call.id))
    me, reserved = Occupant.of(call.viewer.player), head.created.reserved
    if me not in reserved or me.id == head.created.creator:
        raise Refusal("forbidden", "you can decline only a challenge, or a rematch")
    if room.state.match:
        raise Refusal("illegal", "this game has started: resign it instead")
    if head.closed:
        done()
    elif len(reserved) == 2:
        room.commit([Closed("declined")], call, done)
    else:
        offer = Offer(room.code, me.id, head.created.creator or "", challenge=False)
        room.commit([], call, done, partial(offers.remove, offers=[offer]))


def say(room: Room, call: Call, request: Say) -> None:
    """Pass a phrase to the room's players.

    A phrase is not stored, and spectators do not hear it. Nor does it pass a block.
    """
    head, player_id = room.state.head, call.viewer.player.id
    seat = seat_or_refuse(head, player_id)
    room.context.rates.phrases.spend(player_id)
    call.reply(Ok(id=call.id))
    message = encode(Said(room.code, seat, request.phrase))
    for viewer in room.viewers.of(player_id):
        viewer.send(message)
    room.context.spawn(_pass_on(room, player_id, message))


async def _pass_on(room: Room, speaker_id: str, message: bytes) -> None:
    ids = [player.id for player in room.state.head.players]
    with suppress(Refusal):  # Without the store, nobody knows who may hear it.
        blocked = await room.context.store.read(lambda sql: blocks.among(sql, ids))
        for player_id in ids:
            if player_id != speaker_id and frozenset((speaker_id, player_id)) not in blocked:
                for viewer in room.viewers.of(player_id):
                    viewer.send(message)
