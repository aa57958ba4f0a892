"""One position of a game, with the moves that led to it."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from patternhall.client.decode import AnyUpdate, checked_action
from patternhall.engine.catalogue import LOOKAHEADS, MODES, VERSIONS
from patternhall.engine.lookahead import Seen
from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import AnyMode, BadOptions, Event, Illegal, Plain
from patternhall.engine.pattern_king.duel import DuelState
from patternhall.offline.duel_playouts import play_duels
from patternhall.offline.header import Header, check_update, seat_named, setup_of, typed_actions
from patternhall.offline.integers import seeded, whole
from patternhall.protocol.catalogue import Action
from patternhall.protocol.record import Record
from patternhall.protocol.values import Options, Result, Seat

BATCH = 4_096
"""The most duels that are played out at once, which bounds the memory."""

_encode = msgspec.msgpack.Encoder(order="deterministic").encode


class Game:
    """An immutable position of a game. Make one with `new`, `from_update` or `from_record`.

    Games are equal if all that is seen and hidden is, whatever moves led there.
    """

    __slots__ = ("_events", "_header", "_match", "_moves", "_position", "_recorded", "to_act")

    to_act: tuple[int, ...]
    """The seats that have a decision. Empty only when the game is over."""

    def __init__(
        self,
        header: Header,
        match: Match,
        moves: tuple[Move, ...] = (),
        events: tuple[Event, ...] = (STARTED,),
        recorded: tuple[Move, ...] = (),
    ) -> None:
        seats = range(len(match.numbers))
        while not (to_act := tuple(filter(match.prompt, seats))) and match.deadline is not None:
            expiry: Move = {"type": "expire", "at_ms": max(match.deadline, match.at_ms)}
            match, step = match.fold(expiry)
            moves, events = (*moves, expiry), events + step.events
        self._header, self._match, self.to_act = header, match, to_act
        self._moves, self._events, self._recorded = moves, events, recorded
        self._position: bytes | None = None

    def __eq__(self, other: object) -> bool:
        return self._encoded() == other._encoded() if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._encoded())

    @staticmethod
    def new(
        game: str,
        mode: str,
        seed: int | str | None = None,
        options: Options | None = None,
        seats: int | Sequence[str] | None = None,
    ) -> "Game":
        """Deal a new game.

        `seats` is their number, or their names for the record. Raises ValueError.
        """
        rules = _mode(game, mode)
        allowed = rules.facts.seats
        if not isinstance(seats, Sequence):
            count = allowed[0] if seats is None else whole("seats", seats)
            seats = [f"Seat {seat}" for seat in range(count)]
        if isinstance(seats, str) or not all(isinstance(name, str) for name in seats):
            raise ValueError(f"seats must be a number or a list of names, not {seats!r}")
        if not isinstance(options or {}, Mapping):
            raise ValueError(f"options must be a dict, not {options!r}")
        if len(seats) not in allowed:
            raise ValueError(f"{mode} cannot be played with {len(seats)} seats")
        try:
            checked = dict(rules.options(options or {}, False))
        except BadOptions as problem:
            raise ValueError(f"bad options: {problem}") from None
        rng, seated = seeded(seed), [seat_named(*seat) for seat in enumerate(seats)]
        deal = rules.deal(rng, checked)
        header = Header.dealt(rules, deal, checked, seated, rng.randbytes(16).hex())
        return Game(header, header.start)

    @staticmethod
    def from_update(update: AnyUpdate, seed: int | str | None = None) -> "Game":
        """A game that fits the update, with all that it hides drawn at random."""
        check_update(update)
        if update.view is None:
            raise ValueError("this room's game has not started")
        rules, seated = _mode(update.game, update.mode), list(filter(None, update.seats))
        view, result = msgspec.to_builtins((update.view, update.result))
        seen = Seen(view, update.seat, setup_of(update.options, seated), result)
        state, now_ms = LOOKAHEADS[update.mode].sample(seen, seeded(seed))
        numbers = (update.prompt.number if update.prompt else 1,) * len(seated)
        acted, deadline = (0,) * len(seated), rules.deadline(state)
        match = Match(rules, state, now_ms, update.seq, numbers, acted, deadline, result)
        return Game(Header(match, update.options, seated, room=update.room), match, events=())

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> "Game":
        """The game of a record, at its start.

        Raises ValueError. Only `patternhall verify` checks the moves.
        """
        read = msgspec.convert(record, Record)
        rules = VERSIONS.get((read.game, read.mode, read.rules))
        if rules is None:
            raise ValueError(f"this version has no {read.game} {read.mode} of rules {read.rules}")
        seated = [Seat(seat.id, seat.name, seat.kind, True, seat.level) for seat in read.seats]
        deal = msgspec.convert(read.deal, rules.deal_type)
        header = Header.dealt(rules, deal, read.options, seated, read.salt, read.room)
        return Game(header, header.start, recorded=tuple(msgspec.to_builtins(read.moves)))

    @property
    def result(self) -> Result | None:
        result = self._match.result
        return msgspec.convert(result, Result) if result else None

    @property
    def all_actions(self) -> tuple[Action, ...]:
        """Every action that this mode can allow, in a fixed order: an action space."""
        return self._header.actions

    def legal_actions(self, seat: int) -> list[Action]:
        if whole("seat", seat) not in self.to_act:
            return []
        match, actions = self._match, self._header.actions
        legal = LOOKAHEADS[match.mode.facts.mode].legal(match.state, match.prompt(seat))
        return [actions[number] for number in legal]

    def update(self, seat: int | None) -> AnyUpdate:
        """What a server would show the seat, or with None a spectator."""
        return self._header.update(self._match, self._viewer(seat), self._events, self._match.at_ms)

    def key(self, seat: int | None) -> bytes:
        """Name what a seat sees: positions that it cannot tell apart have the same key."""
        match, seat = self._match, self._viewer(seat)
        return _encode((match.mode.facts.mode, seat, match.view(seat, match.at_ms), self.result))

    def playouts(
        self, count: int, seed: int | str | None = None, seat: int | None = None
    ) -> NDArray[Any]:
        """Finish the game `count` times with uniformly random actions, and give the scores.

        The array is [playout, seat]. With a `seat`, each playout draws afresh what that seat cannot
        see. Against the clock the scores are floats, with NaN for a run that was not finished.
        """
        if (count := whole("count", count)) < 0:
            raise ValueError(f"count must be 0 or more, not {count}")
        match, seat, rng = self._match, self._viewer(seat), seeded(seed)
        scores = np.empty((count, len(match.numbers)), float if match.mode.facts.timed else int)
        if match.result:
            scores[:] = match.result["scores"]
        elif isinstance(match.state, DuelState):
            generator = np.random.default_rng(rng.getrandbits(128))
            for first in range(0, count, BATCH):
                batch = scores[first : first + BATCH]
                batch[:] = play_duels(match.state, len(batch), seat, generator)
        else:
            seen = None if seat is None else self.update(seat)
            for row in scores:
                start = Game.from_update(seen, rng.getrandbits(64)) if seen else self
                row[:] = start._played_out(rng).scores
        return scores

    def apply(self, seat: int, action: Action, after_ms: int = 0) -> "Game":
        """The game after this action, which takes so much game time. Raises Illegal."""
        try:
            plain = typed_actions(self._match.mode.facts.mode)[action]
        except (KeyError, TypeError):
            plain = _respelt(action)
        seat, at_ms = whole("seat", seat), self._match.at_ms + whole("after_ms", after_ms)
        return self._after({"type": "act", "at_ms": at_ms, "seat": seat, "action": plain})

    def time_out(self) -> "Game":
        """The game after its clock has run out. Raises Illegal if it has none."""
        if self._match.deadline is None:
            raise Illegal("this game has no clock")
        return self._after({"type": "expire", "at_ms": self._match.deadline})

    def resign(self, seat: int) -> "Game":
        seat, at_ms = whole("seat", seat), self._match.at_ms
        return self._after(
            {"type": "forfeit", "at_ms": at_ms, "seats": [seat], "reason": "resigned"}
        )

    def history(self) -> Iterator[tuple[AnyUpdate, Action]]:
        """Each decision so far, with the update that asked for it. Of a record: all of them."""
        match = self._header.start
        events: tuple[Event, ...] = (STARTED,)
        for move in self._recorded or self._moves:
            if move["type"] == "act":
                update = self._header.update(match, move["seat"], events, match.at_ms)
                yield update, msgspec.convert(move["action"], Action)
                events = ()
            match, step = match.fold(move)
            events += step.events

    def record(self) -> dict[str, Any]:
        """The record of a finished game, fit for JSON. Raises ValueError."""
        result = self.result
        if result is None:
            raise ValueError("only a finished game has a record")
        if self._header.deal is None:
            raise ValueError("a game from `from_update` has no record: its first moves are unknown")
        fields: dict[str, Any] = msgspec.json.decode(
            msgspec.json.encode(self._header.record(self._moves, result))
        )
        return fields

    def _viewer(self, seat: int | None) -> int | None:
        if seat is not None and not 0 <= (seat := whole("seat", seat)) < len(self._header.seats):
            raise ValueError(f"this game has no seat {seat}")
        return seat

    def _encoded(self) -> bytes:
        if self._position is None:
            match, facts = self._match, self._match.mode.facts
            self._position = _encode((facts.mode, facts.rules, match.state, match.at_ms))
        return self._position

    def _played_out(self, rng: Random) -> Result:
        game = self
        while (result := game.result) is None:
            seat = rng.choice(game.to_act)
            game = game.apply(seat, rng.choice(game.legal_actions(seat)))
        return result

    def _after(self, move: Move) -> "Game":
        match, step = self._match.fold(move)
        return Game(self._header, match, (*self._moves, move), step.events)


def _mode(game: str, mode: str) -> AnyMode:
    if (game, mode) not in MODES:
        known = ", ".join(" ".join(key) for key in MODES)
        raise ValueError(f"there is no game {game!r} with a mode {mode!r}: there are {known}")
    return MODES[game, mode]


def _respelt(action: Action) -> Plain:
    """Give the server's own check to an action in no table, such as an answer in lower case."""
    try:
        plain: Plain = msgspec.to_builtins(checked_action(action))
    except (msgspec.ValidationError, TypeError) as problem:
        raise Illegal(f"that is no action: {problem}") from None
    return plain
