"""A level of the server's AI in an arena game."""

from dataclasses import dataclass
from random import Random

from patternhall.ai.strategies import STRATEGIES
from patternhall.engine.match import Match, Move
from patternhall.engine.mode import Event
from patternhall.protocol.jobs import Turn


@dataclass(frozen=True)
class AiSeat:
    """Plays a seat at one of the AI's levels.

    It counts its work instead of its time, and its human-like delay passes as game time.
    """

    seat: int
    level: str
    rng: Random

    def move(self, match: Match) -> Move:
        facts, seat, now_ms = match.mode.facts, self.seat, match.at_ms
        clock_ms = None if match.deadline is None else match.deadline - now_ms
        view = match.view(seat, now_ms)
        turn = Turn(facts.game, facts.mode, self.level, seat, view, match.prompt(seat), clock_ms)
        choice = STRATEGIES[facts.game].choose(turn, self.rng.getrandbits(53), None)
        at_ms = now_ms + choice.delay_ms
        return {"type": "act", "at_ms": at_ms, "seat": seat, "action": choice.action}

    def begin(self) -> None:
        pass

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        pass

    def finish(self) -> None:
        pass

    def close(self) -> str:
        return ""
