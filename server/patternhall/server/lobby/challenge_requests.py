"""Making a challenge, and choosing whether to get any. Answers go to the challenge's room."""

from dataclasses import dataclass

from patternhall.protocol import challenges as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Created, Ok
from patternhall.protocol.requests import Watch
from patternhall.protocol.values import Player
from patternhall.server.base.ids import hashed
from patternhall.server.context import Context
from patternhall.server.lobby.roster import Roster
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.create import RoomSpec, challenge_spec
from patternhall.server.rooms.router import Router, store_room
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import blocks, offers, players, public, rooms
from patternhall.server.store.interface import Sql, write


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

        def earlier(sql: Sql) -> str | None:
            return key and rooms.by_creation_key(sql, key)

        def look(sql: Sql) -> str | Player:
            return earlier(sql) or _opponent(sql, me.id, request.player)

        def store(sql: Sql) -> str | None:
            if code := earlier(sql):
                return code
            rooms.check_quota(sql, context.settings, me.id, with_ai=False)
            new_room.store(sql, key)
            return None

        found = await session.query(look)
        code = found if isinstance(found, str) else None
        if isinstance(found, Player):
            spec = challenge_spec(request.game, request.options, me, found)
            context.rates.challenges_per_address.check(session.address)
            context.rates.challenges.spend(me.id)
            context.rates.challenges_per_address.charge(session.address)
            code = await context.store.read(lambda sql: _same_as(sql, spec, request.player))
            if code is None:
                new_room = self.admission.deal(spec)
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
        reply(Ok())


def _same_as(sql: Sql, spec: RoomSpec, challenged_id: str) -> str | None:
    """Find an open challenge that this one would only repeat."""
    for offer in offers.made_to(sql, challenged_id):
        if offer.challenge and offer.sender == spec.creator:
            other = rooms.summary_of(sql, offer.room)
            if other and (other.game, other.options) == (spec.mode.facts.game, spec.options):
                return offer.room
    return None


def _opponent(sql: Sql, challenger_id: str, player_id: str) -> Player:
    """Find the player who is challenged. A block reads the same as an opt-out. Raises Refusal."""
    player = players.existing(sql, player_id)
    if not public.challengeable(sql, [player_id]) or blocks.between(sql, challenger_id, player_id):
        raise Refusal("forbidden", "this player does not take challenges from you")
    return player
