"""All that decides a run's games, and the order in which they are played.

Pairs are numbered from 0, deal by deal, so a run that stops early has treated all pairings alike.
Pair n is games 2n + 1 and 2n + 2, unless a folder that has grown numbers them as they come.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Literal

from msgspec import Struct

from patternhall.ai.strategies import STRATEGIES
from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import AnyMode, BadOptions
from patternhall.protocol.values import Options
from patternhall.tools.arena.entrants import BadPlan, Entrant
from patternhall.tools.arena.strength import MAX_ELO


class Plan(Struct, frozen=True):
    game: str
    players: tuple[Entrant, ...]
    deals: int
    seed: int = 0
    options: Options = {}
    gauntlet: bool = False
    sprt: tuple[float, float] | None = None
    move_ms: int | None = None
    on_crash: Literal["stop", "loss"] = "stop"
    replay: int | None = None
    """The number of a game whose pair is the only one to play."""
    contest: bool = False
    """Every game has a deal of its own, which no seed gives."""
    wrap: str | None = None
    """The words that go before each player's command."""

    @property
    def mode(self) -> AnyMode:
        return next(m for m in MODES.values() if m.facts.game == self.game and m.facts.quick_match)

    @property
    def pairings(self) -> list[tuple[int, int]]:
        return _pairings(len(self.players), self.gauntlet)

    @property
    def pairs(self) -> range:
        every = range(self.deals * len(self.pairings))
        return every if self.replay is None else every[(self.replay - 1) // 2 :][:1]

    def pair(self, number: int) -> tuple[int, int, int]:
        """A pair's deal, and its players in the seats of its first game."""
        pairings = self.pairings
        deal, pairing = divmod(number, len(pairings))
        return deal, *pairings[pairing]

    def check(self) -> None:
        """Raise BadPlan if the plan cannot be played."""
        try:
            self.mode.options(self.options, False, bots=True)
        except BadOptions as problem:
            raise BadPlan(f"--option does not suit {self.game}: {problem}") from None
        if self.sprt and len(self.players) > 2:
            raise BadPlan("--sprt compares two players, and there are more")
        if self.sprt and not -MAX_ELO <= self.sprt[0] < self.sprt[1] <= MAX_ELO:
            within = f"both within ±{MAX_ELO:.0f}"
            raise BadPlan(f"--sprt needs ELO0 below ELO1, {within}: try --sprt 0 50")
        if self.contest and self.replay:
            raise BadPlan("a contest's deals cannot be dealt again: use `patternhall view`")
        if not self.pairs:
            games = 2 * self.deals * len(self.pairings)
            raise BadPlan(f"there is no game {self.replay} to replay: this run has {games}")


@cache
def _pairings(players: int, gauntlet: bool) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(players), 2) if a == 0 or not gauntlet]


def choose_game(players: Sequence[Entrant], wanted: str | None) -> str:
    """Choose the game that these players will play. Raises BadPlan."""
    games = [wanted] if wanted else list(STRATEGIES)
    levels = dict.fromkeys(player.text for player in players if player.kind == "level")
    fitting = [game for game in games if set(levels) <= set(STRATEGIES[game].levels)]
    if not fitting:
        known = "; ".join(f"{game} has {', '.join(STRATEGIES[game].levels)}" for game in games)
        raise BadPlan(f"no game has {' and '.join(map(repr, levels))}: {known}")
    if len(fitting) > 1 and any(player.kind != "level" for player in players):
        raise BadPlan(f"say which game to play: --game {' or --game '.join(fitting)}")
    return fitting[0]
