"""Making a challenge, and choosing whether to get any. Answers go to the challenge's room."""

import hmac
from dataclasses import dataclass

from patternhall.protocol import challenges as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Created, Ok
from patternhall.protocol.requests import Watch
from patternhall.protocol.values import Player
from patternhall.server.base.ids import hashed
from patternhall.server.config.settings import Settings
from patternhall.server.context import Context
from patternhall.server.limits.rates import over_limit
from patternhall.server.lobby.roster import Roster
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.create import RoomSpec, challenge_spec
from patternhall.server.rooms.internal_calls import decline_offers
from patternhall.server.rooms.router import Router, store_room
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import bans, blocks, offers, players, public, rooms
from patternhall.server.store.interface import Sql, write

FULL_ADDRESSES = 20
"""In all, a player has no more open challenges than this many addresses may send."""


@dataclass(frozen=True)
class Challenging:
    context: Context
    admission: Admission
    router: Router
    roster: Roster

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add({ask.Challenge: self.challenge, ask.AllowChallenges: self.allow_challenges})

    async def challenge(self, session: Session, request: ask.Challenge, reply: Reply) -> None:
        context, me = self.context, session.player
        if request.player == me.id:
            raise Refusal("illegal", "you cannot challenge yourself")
        key = None if request.key is None else hashed(f"{me.id} {request.key}")

        mark, now_ms = self._address_mark(session.address, request.player), context.clock.wall_ms()

        def look(sql: Sql) -> str | RoomSpec:
            if code := key and rooms.by_creation_key(sql, key):
                return code
            other = _opponent(sql, me.id, request.player, now_ms)
            spec = challenge_spec(request, me, other)
            return _same_or_room_for(sql, context.settings, spec, other.id, mark) or spec

        def store(sql: Sql) -> str | None:
            new_room.hold_players(sql)
            if isinstance(code := look(sql), str):
                return code
            rooms.check_quota(sql, context.settings, me.id, with_ai=False)
            new_room.store(sql, key)
            offers.mark_address(sql, new_room.code, mark)
            return None

        found = await session.query(look)
        code = found if isinstance(found, str) else None
        if isinstance(found, RoomSpec):
            context.rates.challenges_per_address.check(session.address)
            context.rates.challenges.spend(me.id)
            context.rates.challenges_per_address.charge(session.address)
            new_room = self.admission.deal(found)
            code = await store_room(context.store, self.router, new_room, store)
        if code is None:
            reply(Created(new_room.code))
            self.router.open(new_room, {me.id: session.player.name}, [session])
        else:  # The room answers, so that an `ok` is always followed by an update.
            self.router.submit(Call(session, Watch(code, id=request.id), context.clock.now()))

    async def allow_challenges(
        self, session: Session, request: ask.AllowChallenges, reply: Reply
    ) -> None:
        player_id, allow = session.player.id, request.allow
        self.context.rates.queries.spend(player_id, cost=5)
        try:
            await write(
                self.context.store, lambda sql: public.allow_challenges(sql, player_id, allow)
            )
        except Refusal:
            self.roster.choice_changed(session)  # It may have landed all the same.
            raise
        self.roster.choice_changed(session)
        if not allow:
            await decline_offers(self.context, self.router, session.player, lambda o: o.challenge)
        reply(Ok())

    def _address_mark(self, address: str, challenged_id: str) -> int:
        """Make a number that tells one player's challengers apart by address, and names none."""
        text = f"{address} {challenged_id}".encode()
        return int.from_bytes(hmac.digest(self.admission.daily_secret.encode(), text, "sha256")[:2])


def _opponent(sql: Sql, challenger_id: str, player_id: str, wall_ms: int) -> Player:
    """Find the player who is challenged, or raise Refusal. A block or a ban reads as an opt-out."""
    player = players.existing(sql, player_id)
    if (
        not public.challengeable(sql, [player_id])
        or blocks.between(sql, challenger_id, player_id)
        or bans.in_force_among(sql, [player_id], wall_ms)
    ):
        raise Refusal("forbidden", "this player does not take challenges from you")
    return player


def _same_or_room_for(
    sql: Sql, settings: Settings, spec: RoomSpec, challenged_id: str, address_mark: int
) -> str | None:
    """Find an open challenge that this one would only repeat.

    If there is none, raises Refusal unless the challenged player can be sent one more.
    """
    made = offers.made_to(sql, challenged_id)
    own = [offer.room for offer in made if offer.challenge and offer.sender == spec.creator]
    wanted = spec.mode.facts.game, spec.options, spec.slow
    for code in own:
        other = rooms.summary_of(sql, code)
        if other and not other.written_off and (other.game, other.options, other.slow) == wanted:
            return code
    most = settings.open_challenges
    from_address = offers.challenges_from_address(sql, challenged_id, address_mark)
    if 2 * len(own) >= most or from_address >= most or len(made) >= FULL_ADDRESSES * most:
        raise over_limit(settings, "open_challenges", "wait for an answer", 60)
    return None
