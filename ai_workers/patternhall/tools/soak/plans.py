"""What a soak is asked to do, and the plan of each game, which follows from seed and number."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import AnyMode, Options
from patternhall.tools.games.catalogue import KITS

MIX = {mode: weight for kit in KITS.values() for mode, weight in kit.mix.items()}
MODE_NAMED = {mode.facts.mode: mode for mode in MODES.values()}
SEAT_COUNTS = (2, 2, 2, 3, 3, 3, 4, 4, 5, 8)
"""To pick from, where a mode leaves the number of seats open."""


@dataclass(frozen=True)
class Settings:
    games: int | None
    seconds: float | None
    concurrency: int
    seed: int
    mix: Mapping[str, int]
    """The weight of each mode."""
    faults: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    player: tuple[str, ...] = ()
    """A command to seat in every game."""
    first: int = 1
    patience_s: float = 90
    """How long a game may stand still, beyond its clock, before it counts as stuck."""


class Contender(NamedTuple):
    kind: Literal["ai", "bot", "program"]
    """The server's AI, the same AI on a socket of ours, or the user's command."""
    level: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.level}" if self.level else self.kind


class Plan(NamedTuple):
    number: int
    mode: AnyMode
    options: Options
    seats: tuple[Contender, ...]
    spare_seat: bool
    """One more seat stays open, so that the creator has to `start`."""
    spectator: bool


def levels_for(mode: AnyMode, asked: tuple[str, ...]) -> list[str]:
    """A solo mode seats no AI, so its bots take their levels from the rest of the game."""
    game = mode.facts.game
    costly = KITS[game].costly_levels
    known = dict.fromkeys(
        level
        for other in MODES.values()
        if other.facts.game == game
        for level in other.facts.levels
    )
    return [name for name in known if (name in asked if asked else name not in costly)]


def plan_game(settings: Settings, number: int) -> Plan:
    rng = Random(f"plan {settings.seed} {number}")
    (name,) = rng.choices(list(settings.mix), list(settings.mix.values()))
    mode = MODE_NAMED[name]
    sizes, levels = mode.facts.seats, levels_for(mode, settings.levels)
    size = sizes[0] if len(sizes) == 1 else rng.choice([n for n in SEAT_COUNTS if n in sizes])
    seats = [
        Contender("ai" if mode.facts.levels and rng.random() < 0.4 else "bot", rng.choice(levels))
        for _ in range(size)
    ]
    if settings.player:
        seats[rng.randrange(size)] = Contender("program")
    choices = KITS[mode.facts.game].options.get(name, {})
    options = {option: rng.choice(values) for option, values in choices.items()}
    bots = any(seat.kind == "bot" for seat in seats)
    spare_seat = bots and size + 1 in sizes and rng.random() < 0.3
    spectator = not bots or (not mode.facts.daily and rng.random() < 0.4)
    return Plan(number, mode, options, tuple(seats), spare_seat, spectator)
