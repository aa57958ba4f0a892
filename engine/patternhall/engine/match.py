"""A game in progress, in any mode: its moves, and the one function that folds them.

Live play, recovery, replay and verification all go through `Match.fold`.
"""

from dataclasses import replace
from typing import Any, Literal, NotRequired, TypedDict, cast

from patternhall.engine.mode import (
    AnyMode,
    Event,
    Illegal,
    Plain,
    Restorable,
    Result,
    Setup,
    Step,
    Timed,
)
from patternhall.engine.value import value


class Acted(TypedDict):
    type: Literal["act"]
    at_ms: int
    seat: int
    action: Plain
    early_ms: NotRequired[int]
    """A racer's action arrived this long before `at_ms`, but was served after a rival's."""


class Expired(TypedDict):
    type: Literal["expire"]
    at_ms: int


class Resumed(TypedDict):
    type: Literal["resume"]
    at_ms: int


class Forfeited(TypedDict):
    type: Literal["forfeit"]
    at_ms: int
    seats: list[int]
    reason: str
    endings: NotRequired[list[str]]
    """The true cause for each of `seats`, where `reason` does not say it (R8)."""


Move = Acted | Expired | Resumed | Forfeited


class Checkpoint(TypedDict):
    """A match at one moment, so that loading it need not fold the moves before."""

    state: Plain
    at_ms: int
    seq: int
    numbers: list[int]
    acted: list[int]


STARTED = Event({"type": "started"})
RESUMED = Event({"type": "resumed"})
GAME_OVER = Event({"type": "game_over"})


@value
class Match:
    mode: AnyMode
    state: Any
    at_ms: int
    """The time of the last move."""
    seq: int
    """Counts the changes that everyone can see."""
    numbers: tuple[int, ...]
    """Per seat: the number of its open prompt, or else of its next."""
    acted: tuple[int, ...]
    """Per seat: the number of the prompt that its last action answered, or 0."""
    deadline: int | None
    result: Result | None
    endings: tuple[tuple[int, str], ...] = ()
    """The seats and endings that forfeits have named."""

    @staticmethod
    def start(mode: AnyMode, deal: object, setup: Setup) -> "Match":
        seats = len(setup.levels)
        state = mode.start(deal, setup)
        return Match(mode, state, 0, 1, (1,) * seats, (0,) * seats, mode.deadline(state), None)

    @staticmethod
    def restore(mode: AnyMode, deal: object, setup: Setup, saved: Checkpoint) -> "Match":
        assert isinstance(mode, Restorable)
        state = mode.restore(deal, setup, saved["state"])
        numbers, acted = tuple(saved["numbers"]), tuple(saved["acted"])
        at_ms, seq = saved["at_ms"], saved["seq"]
        return Match(mode, state, at_ms, seq, numbers, acted, mode.deadline(state), None)

    def checkpoint(self, state: Plain) -> Checkpoint:
        return {
            "state": state,
            "at_ms": self.at_ms,
            "seq": self.seq,
            "numbers": list(self.numbers),
            "acted": list(self.acted),
        }

    def prompt(self, seat: int) -> tuple[str, ...]:
        return self.mode.prompt(self.state, seat)

    def view(self, seat: int | None, now_ms: int) -> Plain:
        return self.mode.view(self.state, seat, now_ms)

    def ending(self, seat: int) -> str | None:
        """How the game has ended for a seat. None while it plays, or if `reason` says it."""
        if named := dict(self.endings).get(seat):
            return named
        return cast(Timed, self.mode).ending(self.state, seat) if self.mode.facts.timed else None

    def fold(self, move: Move) -> tuple["Match", Step]:
        """The match after one more move, and that move's step. Raises Illegal."""
        mode, state, at_ms = self.mode, self.state, move["at_ms"]
        if self.result is not None:
            raise Illegal("the game is over")
        if at_ms < self.at_ms:
            raise Illegal("time runs backwards")

        seq, numbers, acted = self.seq, [*self.numbers], [*self.acted]
        endings = self.endings
        if move["type"] == "act":
            seat, action = move["seat"], move["action"]
            offered = mode.prompt(state, seat) if 0 <= seat < len(numbers) else ()
            if action["type"] not in offered:
                raise _not_offered(action, offered)
            if self.deadline is not None and at_ms > self.deadline:
                raise Illegal("the clock has run out")
            step = mode.apply(
                state, seat, action, self._arrival(move) if "early_ms" in move else at_ms
            )
            acted[seat] = numbers[seat]
            numbers[seat] += 1
        elif move["type"] == "expire":
            if self.deadline is None or at_ms < self.deadline:
                raise Illegal("the clock has not run out")
            step = mode.expire(state, at_ms)
            numbers = [n + bool(self.prompt(seat)) for seat, n in enumerate(numbers)]
        elif move["type"] == "resume":
            step = Step(mode.resume(state, at_ms), (RESUMED,))
        else:
            step = self._forfeit(tuple(move["seats"]), move["reason"], at_ms)
            endings += _named_endings(move)

        state = step.state
        result = mode.result(state)
        if result is not None:
            step = Step(state, (*step.events, GAME_OVER))
        for event in step.events:
            if event.only is None:
                seq += 1
                break
        deadline = mode.deadline(state)
        after = Match(
            mode, state, at_ms, seq, tuple(numbers), tuple(acted), deadline, result, endings
        )
        if result is not None and (endings or mode.facts.lists_endings):
            listed = [after.ending(seat) or "finished" for seat in range(len(numbers))]
            after = replace(after, result={**result, "endings": listed})
        return after, step

    def _arrival(self, move: Acted) -> int:
        arrived_ms, timed = move["at_ms"] - move["early_ms"], cast(Timed, self.mode)
        if not self.mode.facts.timed or arrived_ms < timed.acted_ms(self.state, move["seat"]):
            raise Illegal("time runs backwards")
        return arrived_ms

    def _forfeit(self, seats: tuple[int, ...], reason: str, at_ms: int) -> Step:
        if not seats or not set(seats) <= set(self.in_play()):
            raise Illegal("only a seat that is still playing can give up")
        return self.mode.forfeit(self.state, seats, reason, at_ms)

    def in_play(self) -> list[int]:
        """The seats that still have a game to lose."""
        return [seat for seat in range(len(self.numbers)) if self.mode.in_play(self.state, seat)]


def seen_by(events: tuple[Event, ...], seat: int | None) -> list[Plain]:
    return [event.body for event in events if event.only is None or event.only == seat]


def _named_endings(move: Forfeited) -> tuple[tuple[int, str], ...]:
    if "endings" not in move:
        return ()
    if len(move["endings"]) != len(move["seats"]):
        raise Illegal("a forfeit needs one ending for each of its seats")
    return tuple(zip(move["seats"], move["endings"], strict=True))


def _not_offered(action: Plain, offered: tuple[str, ...]) -> Illegal:
    if not offered:
        return Illegal("this seat has nothing to decide now")
    return Illegal(f"{action['type']} is not open to you now: choose from {', '.join(offered)}")
