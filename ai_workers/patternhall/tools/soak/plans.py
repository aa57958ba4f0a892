"""What a soak is asked to do, and the plan of each game, which follows from seed and number."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import AnyMode, Options
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.soak.violation import Feature

MIX = {mode: weight for kit in KITS.values() for mode, weight in kit.mix.items()}
MODE_NAMED = {mode.facts.mode: mode for mode in MODES.values()}
SEAT_COUNTS = (2, 2, 2, 3, 3, 3, 4, 4, 5, 8)
"""To pick from, where a mode leaves the number of seats open."""
FEATURE_CHANCE = 0.5
HINT_WEIGHT = 0.25
"""Against 1 for each other feature. The costliest AI answers a hint."""
_PUBLIC_CLOCK = ("lobby", "quick-match", "challenge", "tournament")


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
    features: tuple[Feature, ...] = ()
    plain_games: bool = True
    """Whether some games go through no feature, though one would fit."""
    visiting: bool = False
    """The server is someone else's, and must be left as it was found."""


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
    feature: Feature | None = None

    def room_options(self) -> Options:
        """Gives the room's options, with the defaults that the server should fill in."""
        return self.mode.options(self.options, self.feature in _PUBLIC_CLOCK)


def levels_for(mode: AnyMode, asked: tuple[str, ...]) -> list[str]:
    """Lists the levels that a mode's seats may have.

    A solo mode seats no AI, so its bots take their levels from the rest of the game.
    """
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
    elif settings.visiting and all(seat.kind == "ai" for seat in seats):
        seats[0] = Contender("bot", seats[0].level)  # So that the game is deleted with its players.
    choices = KITS[mode.facts.game].options.get(name, {})
    options = {option: rng.choice(values) for option, values in choices.items()}
    bots = any(seat.kind == "bot" for seat in seats)
    spare_seat = bots and size + 1 in sizes and rng.random() < 0.3
    spectator = not bots or (not mode.facts.daily and rng.random() < 0.4)
    plan = Plan(number, mode, options, tuple(seats), spare_seat, spectator)
    fitting = [feature for feature in settings.features if fits(feature, mode)]
    weights = [HINT_WEIGHT if feature == "hint" else 1 for feature in fitting]
    if not fitting or (
        settings.plain_games and rng.random() > FEATURE_CHANCE * min(1, sum(weights))
    ):
        return plan
    return _through(rng.choices(fitting, weights)[0], plan)


def fits(feature: Feature, mode: AnyMode) -> bool:
    facts = mode.facts
    match feature:
        case "lobby" | "tournament":
            return facts.seats[0] > 1
        case "quick-match" | "challenge":
            return facts.quick_match
        case "rematch":
            return not facts.daily
        case "hint":
            return "hint" in facts.aids


def _through(feature: Feature, plan: Plan) -> Plan:
    """Fits a plan to the seats and options that the feature allows."""
    bots = {"rematch": 1, "hint": 1, "lobby": 2}.get(feature, len(plan.seats))
    seats = [Contender("bot", seat.level) for seat in plan.seats[:bots]]
    for seat in plan.seats[bots:]:
        seats.append(Contender("ai", seat.level) if feature == "hint" else seat)
    options = {name: value for name, value in plan.options.items() if value is not None}
    return plan._replace(
        feature=feature,
        seats=tuple(seats),
        options={} if feature == "quick-match" else options,
        spare_seat=plan.spare_seat and feature == "lobby",
    )
