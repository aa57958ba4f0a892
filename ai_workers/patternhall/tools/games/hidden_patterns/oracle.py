"""Follows a game of Find Hidden Patterns without the engine, to know its secrets and result."""

from collections.abc import Iterator, Sequence

from msgspec.msgpack import encode

from patternhall.tools.games.oracle import (
    WAITING,
    Dealt,
    Oracle,
    Shown,
    named_endings,
    winners_on_points,
)
from patternhall.tools.harness.naive import arrow_matches
from patternhall.tools.traffic import Message

TARGETS = 3


def oracle_for(dealt: Dealt) -> Oracle:
    return _Show(dealt) if dealt.mode == "show" else _Runs(dealt)


class _Targets:
    """A deal's targets, in the order in which they come into play."""

    def __init__(self, sheets: Sequence[Message]) -> None:
        self.arrows = [list(target) for sheet in sheets for target in sheet["targets"]]
        self._boards = [sheet["board"] for sheet in sheets for _ in sheet["targets"]]
        self._looks: list[tuple[int, str, bytes]] = []
        for index, (board, arrows) in enumerate(zip(self._boards, self.arrows, strict=True)):
            # By chance a later board may repeat an earlier one's row, or one of its targets.
            earlier_rows = {row for earlier in self._boards[:index] for row in earlier}
            if row := next((row for row in board if row not in earlier_rows), None):
                self._looks.append((index, "board", row.encode()))
            if arrows not in self.arrows[:index]:
                self._looks.append((index, "arrows", encode(arrows)))

    def matches(self, index: int) -> set[str]:
        if index >= len(self.arrows):
            return set()
        return set(arrow_matches(self._boards[index], self.arrows[index]))

    def leaks(self, shown: Shown, begun: int) -> Iterator[str]:
        """Names what the frame holds of the targets after the first `begun`."""
        for index, what, look in self._looks:
            if index >= begun and look in shown.data:
                yield f"the {what} of target {index + 1}, not yet in play"


def _is_right(action: Message, hidden: set[str]) -> bool:
    """Judges an answer or an End, and takes a find out of `hidden`."""
    if action["type"] == "end":
        return not hidden
    square = "".join(action["square"].split()).upper()
    right = square in hidden
    hidden.discard(square)
    return right


class _Show:
    def __init__(self, dealt: Dealt) -> None:
        self._targets = _Targets(dealt.deal["sheets"])
        self._points = [0, 0]
        self._out: list[int] = []
        self._last_move: Message = {}
        self._round = self._passes = self._turns = 0
        self._in_play = self._bonus = False
        self._hidden: set[str] = set()
        self._steps = [(0, False)]
        """At each step: the round, and whether it is in play."""

    def play(self, move: Message) -> None:
        self._last_move = move
        if move["type"] == "forfeit":
            self._out, self._in_play = move["seats"], False
        elif move["type"] == "expire" and not self._in_play:
            self._next_round()
        elif move["type"] == "act" and move["action"]["type"] != "pass":
            self._score(move["seat"], move["action"])
        elif move["type"] != "resume":
            self._passes += not self._bonus
            self._hand_over()
        self._steps.append((self._round, self._in_play))

    def leaks(self, shown: Shown) -> Iterator[str]:
        number, in_play = self._steps[max(shown.step, 0)]
        yield from self._targets.leaks(shown, number)
        if view := shown.view:
            if view["matches"] is not None and (in_play or not number):
                yield "the matches of a round in play"
            if view["target"] and view["target"] != self._targets.arrows[number - 1]:
                yield "another round's target"

    def scores(self) -> list[int]:
        return self._points

    def winners(self) -> list[int]:
        return winners_on_points(self._points, self._out)

    def endings(self) -> list[str] | None:
        return named_endings(self._last_move, 2)

    def _next_round(self) -> None:
        if self._round < len(self._targets.arrows):
            self._hidden = self._targets.matches(self._round)
            self._round += 1
            self._in_play, self._bonus, self._passes, self._turns = True, False, 0, 0

    def _score(self, seat: int, action: Message) -> None:
        right = _is_right(action, self._hidden)
        self._points[seat] += {"answer": (-1, 1), "end": (-2, 3)}[action["type"]][right]
        self._passes, self._bonus = 0, True
        if not right:
            self._hand_over()
        elif action["type"] == "end":
            self._in_play = False

    def _hand_over(self) -> None:
        self._turns += 1
        self._bonus, self._in_play = False, self._passes < 6 and self._turns < 100


class _Runs:
    def __init__(self, dealt: Dealt) -> None:
        self._targets, seats = _Targets([dealt.deal]), range(dealt.seats)
        self._race = dealt.mode == "race"
        self._began_ms: int | None = None
        self._running, self._voided = set(seats), False
        self._endings, self._lists_endings = ["timeout" for _ in seats], self._race
        self._hidden = [self._targets.matches(0) for _ in seats]
        self._cleared, self._penalty_ms = [0 for _ in seats], [0 for _ in seats]
        self._times: list[int | None] = [None for _ in seats]
        self._steps: list[dict[int | None, int]] = [{}]
        """At each step: how many targets each seat may know of, and with None a spectator."""

    def play(self, move: Message) -> None:
        if move["type"] == "expire" and self._began_ms is None:
            self._began_ms = move["at_ms"]
        elif move["type"] == "expire":
            self._running.clear()
        elif move["type"] == "forfeit":
            self._running -= set(move["seats"])
            self._voided |= move["reason"] == "voided"
            self._lists_endings |= "endings" in move
            plain = "stopped" if move["reason"] in ("closed", "voided") else "gave_up"
            for index, seat in enumerate(move["seats"]):
                self._endings[seat] = move["endings"][index] if "endings" in move else plain
        elif move["type"] == "act":
            self._act(move["seat"], move["action"], move["at_ms"] - move.get("early_ms", 0))
        self._steps.append(self._begun())

    def leaks(self, shown: Shown) -> Iterator[str]:
        begun = 0 if shown.step == WAITING else self._steps[shown.step].get(shown.seat, 0)
        yield from self._targets.leaks(shown, begun)
        if not (view := shown.view) or (not self._running and shown.step == len(self._steps) - 1):
            return
        if view["matches"] and len(view["matches"]) >= begun:
            yield "the matches of a target in play"
        if self._race:
            if shown.seat is None and (view["found"] or view["matches"]):
                yield "a racer's finds"
            for event in shown.message["events"]:
                if event["type"] in ("answered", "called_end") and event["seat"] != shown.seat:
                    yield "a rival's answer"

    def scores(self) -> list[int | None]:
        return self._times

    def winners(self) -> list[int]:
        best = min((time for time in self._times if time is not None), default=-1)
        return [seat for seat, time in enumerate(self._times) if time == best and not self._voided]

    def endings(self) -> list[str] | None:
        return self._endings if self._lists_endings else None

    def _act(self, seat: int, action: Message, at_ms: int) -> None:
        if action["type"] == "give_up":
            self._endings[seat] = "gave_up"
            self._running.discard(seat)
        elif not _is_right(action, self._hidden[seat]):
            self._penalty_ms[seat] += 20_000 if action["type"] == "end" else 10_000
        elif action["type"] == "end":
            self._cleared[seat] += 1
            self._hidden[seat] = self._targets.matches(self._cleared[seat])
            if self._cleared[seat] == TARGETS:
                self._endings[seat] = "finished"
                self._times[seat] = at_ms - (self._began_ms or 0) + self._penalty_ms[seat]
                self._running.discard(seat)

    def _begun(self) -> dict[int | None, int]:
        if not self._running:
            return dict.fromkeys([None, *range(len(self._cleared))], TARGETS)
        if self._began_ms is None:
            return {}
        begun: dict[int | None, int] = {s: cleared + 1 for s, cleared in enumerate(self._cleared)}
        begun[None] = min(begun[seat] for seat in self._running)
        return begun
