"""The server's own AI, as a bot function."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import msgspec

from patternhall.ai.strategies import STRATEGIES, answer
from patternhall.client.decode import AnyUpdate
from patternhall.offline.header import check_update
from patternhall.offline.integers import seeded
from patternhall.protocol.catalogue import Action
from patternhall.protocol.jobs import Choice, Turn

LEVELS = tuple(dict.fromkeys(level for each in STRATEGIES.values() for level in each.levels))


def player(level: str | int, seed: int | None = None) -> Callable[[AnyUpdate], Action]:
    """Make a bot function that plays at one of the AI's levels.

    It counts its work instead of its time, so the same seed and updates give the same play.
    """
    if str(level) not in LEVELS:
        raise ValueError(f"there is no level {level!r}: use {', '.join(LEVELS)}")
    return _Player(str(level), seeded(seed))


@dataclass(frozen=True)
class _Player:
    """An object and no closure, so that pickle and deepcopy take its randomness along."""

    level: str
    rng: Random

    def __call__(self, update: AnyUpdate) -> Action:
        check_update(update)
        if update.prompt is None or update.seat is None:
            raise ValueError("this update asks for no action")
        view, prompt = msgspec.to_builtins(update.view), update.prompt.actions
        seat, clock_ms = update.seat, update.clock_ms
        turn = Turn(update.game, update.mode, self.level, seat, view, prompt, clock_ms)
        choice = answer(turn, self.rng.getrandbits(53), None)
        assert isinstance(choice, Choice)
        action: Action = msgspec.convert(choice.action, Action)
        return action
