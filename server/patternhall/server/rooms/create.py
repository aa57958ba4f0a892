"""Making a new room: checking what was asked for, dealing, and its first rows."""

import hmac
from random import Random
from typing import NamedTuple

from patternhall.engine.catalogue import GAMES, MODES
from patternhall.engine.mode import AnyMode, BadOptions, HasFirstSeat, Plain, Setup
from patternhall.protocol.challenges import Challenge
from patternhall.protocol.errors import Refusal, quoted
from patternhall.protocol.requests import Create
from patternhall.protocol.values import Options, Player
from patternhall.server.base.clock import utc_day
from patternhall.server.base.ids import new_code
from patternhall.server.context import Context
from patternhall.server.rooms import gate, index
from patternhall.server.rooms.events import Created, Entry, Started
from patternhall.server.rooms.state import Head, RoomState
from patternhall.server.rooms.turn import encode_row
from patternhall.server.store import ratings
from patternhall.server.store.interface import Sql, insert_rows
from patternhall.server.store.occupant import AI_PREFIX, Occupant


class RoomSpec(NamedTuple):
    """A room that someone wants."""

    mode: AnyMode
    options: Options
    seats: tuple[Occupant | None, ...]
    creator: str | None
    public: bool
    rated: bool = False
    reserved: tuple[Occupant | None, ...] = ()
    tournament: str | None = None
    strangers: bool = False
    """A quick match or a public room: nobody chose their opponent (R5)."""
    challenge: bool = False
    slow: bool = False
    """It was asked for with no clock. Only its game can tell whether it has none."""
    cause: gate.Cause = "asked"
    unrated: str | None = None
    first: int | None = None
    """The seat that begins, where the mode lets that be chosen. By default chance decides."""

    @property
    def has_ai(self) -> bool:
        return any(seat and seat.level for seat in self.seats)


class NewRoom(NamedTuple):
    """A room that is dealt but not yet stored."""

    state: RoomState
    entries: list[Entry]
    wall_ms: int
    cause: gate.Cause

    @property
    def code(self) -> str:
        return self.state.head.code

    def hold_players(self, sql: Sql) -> None:
        """Lock its players. Work that locks anything else before `store` does this first."""
        gate.hold(sql, self._players, self.state.head.created.creator)

    def store(self, sql: Sql, creation_key: str | None = None) -> None:
        """Take it through the gate and store it. Raises Refusal."""
        self.hold_players(sql)
        gate.check(sql, dict.fromkeys((who.id for who in self._players), self.cause), self.wall_ms)
        index.add(sql, self.state, creation_key, self.wall_ms)
        bodies = (encode_row(entry, self.state.match) for entry in self.entries)
        insert_rows(sql, [(self.code, seq, self.wall_ms, body) for seq, body in enumerate(bodies)])

    @property
    def _players(self) -> list[Occupant]:
        """Those without whom it has no game. A race can start without some that it awaits."""
        head = self.state.head
        needed = head.created.reserved if len(head.created.reserved) == 2 else head.seats
        return [who for who in needed if who and not who.level]


def check_game(game: str) -> None:
    if game not in GAMES:
        raise Refusal("malformed", f"{quoted(game)} is no game: use {' or '.join(GAMES)}")


def spec_from(request: Create, player: Player) -> RoomSpec:
    """Work out the room that a `create` asks for, or raise Refusal."""
    check_game(request.game)
    mode = MODES.get((request.game, request.mode))
    if mode is None:
        known = ", ".join(name for game, name in MODES if game == request.game)
        raise Refusal("malformed", f"{quoted(request.mode)} is no mode of this game: use {known}")
    public = request.public and not mode.facts.daily
    seats = _seats(mode, request.seats, Occupant.of(player))
    spec = RoomSpec(mode, checked_options(mode, request.options, public), seats, player.id, public)
    return spec._replace(strangers=public and mode.facts.abort_turn > 0 and not spec.has_ai)


def quick_match_spec(game: str, players: list[Player]) -> RoomSpec:
    mode = _match_mode(game)
    seats = tuple(map(Occupant.of, players))
    rated = len({player.bot for player in players}) == 1
    return RoomSpec(
        mode, checked_options(mode, None, True), seats, None, True, rated, strangers=True
    )


async def within_daily_limit(context: Context, spec: RoomSpec) -> RoomSpec:
    """Make a room unrated if its players have had their rated games today.

    They then know it from the start.
    """
    if not spec.rated:
        return spec
    ids, wall_ms = [seat.id for seat in spec.seats if seat], context.clock.wall_ms()
    rated = await context.store.read(lambda sql: ratings.may_rate(sql, ids, wall_ms))
    return spec if rated else spec._replace(rated=False, unrated="daily_limit")


def challenge_spec(request: Challenge, player: Player, other: Player) -> RoomSpec:
    """Specify a challenge's room, which is private but has a public room's clock unless it is slow.

    Raises Refusal.
    """
    check_game(request.game)
    mode, both = _match_mode(request.game), (Occupant.of(player), Occupant.of(other))
    checked = checked_options(mode, request.options, public=not request.slow)
    return RoomSpec(
        mode,
        checked,
        (both[0], None),
        player.id,
        False,
        reserved=both,
        challenge=True,
        slow=request.slow,
    )


def rematch_spec(head: Head, asker: str) -> RoomSpec:
    """Specify the room of a rematch.

    The asker and the AI sit down at once. The other seats wait for those who had them.
    """
    created = head.created
    reserved = created.reserved if head.closed and created.reserved else head.seats
    seats = tuple(who if who and (who.level or who.id == asker) else None for who in reserved)
    mode = MODES[created.game, created.mode]  # A new game is played under the newest rules.
    spec = RoomSpec(mode, created.options, seats, asker, created.public, reserved=reserved)
    if isinstance(head.mode, HasFirstSeat):
        first = head.mode.first_seat(created.deal)
        spec = spec._replace(first=first if head.closed else 1 - first)
    return spec._replace(strangers=created.strangers)


def deal_room(
    spec: RoomSpec, rng: Random, daily_secret: str, wall_ms: int, dealer: Random | None = None
) -> NewRoom:
    facts = spec.mode.facts
    day = utc_day(wall_ms) if facts.daily else None
    if day and not dealer:
        dealer = Random(hmac.digest(daily_secret.encode(), day.encode(), "sha256"))
    deal = spec.mode.deal(dealer or rng, spec.options)
    if spec.first is not None and isinstance(spec.mode, HasFirstSeat):
        deal = spec.mode.begun_by(deal, spec.first)
    created = Created(
        game=facts.game,
        mode=facts.mode,
        rules=facts.rules,
        options=spec.options,
        deal=deal,
        salt=rng.randbytes(16).hex(),
        seats=spec.seats,
        creator=spec.creator,
        public=spec.public,
        rated=spec.rated,
        unrated=spec.unrated,
        day=day,
        reserved=spec.reserved,
        tournament=spec.tournament,
        strangers=spec.strangers,
        all_must_act=spec.rated,
        challenge=spec.challenge,
        slow=not all(spec.seats) and not _has_clock(spec.mode, spec.options, deal, len(spec.seats)),
    )
    if spec.slow and not created.slow:
        raise Refusal("malformed", "this game would have a clock: a slow one is a duel with none")
    state = RoomState.open(new_code(rng), created)
    if not all(spec.seats):
        return NewRoom(state, [created], wall_ms, spec.cause)
    return NewRoom(state.fold(Started())[0], [created, Started()], wall_ms, spec.cause)


def _has_clock(mode: AnyMode, options: Options, deal: object, seats: int) -> bool:
    return mode.deadline(mode.start(deal, Setup(options, (None,) * seats))) is not None


def _match_mode(game: str) -> AnyMode:
    return next(m for m in MODES.values() if m.facts.game == game and m.facts.quick_match)


def checked_options(
    mode: AnyMode, asked: Plain | None, public: bool, bots: bool = False
) -> Options:
    """Check a room's options, and fill in the defaults, also for those that are nil.

    Raises Refusal.
    """
    given = {name: value for name, value in (asked or {}).items() if value is not None}
    try:
        return dict(mode.options(given, public, bots))
    except BadOptions as problem:
        raise Refusal("malformed", f"bad options: {problem}") from None


def _seats(mode: AnyMode, words: list[str] | None, me: Occupant) -> tuple[Occupant | None, ...]:
    allowed = mode.facts.seats
    if allowed[-1] == 1:
        if words not in (None, ["me"]):
            raise Refusal("malformed", 'this mode is for one player: use seats ["me"]')
        return (me,)
    words = ["me", "open"] if words is None else words
    if len(words) not in allowed:
        count = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
        raise Refusal("malformed", f"this mode needs {count} seats")
    choices: dict[str, Occupant | None] = {"me": me, "open": None}
    choices |= {AI_PREFIX + level: Occupant(AI_PREFIX + level, "ai") for level in mode.facts.levels}
    if words.count("me") > 1 or not set(words) <= set(choices):
        raise Refusal("malformed", f"each seat is one of {', '.join(choices)}; `me` at most once")
    return tuple(choices[word] for word in words)
