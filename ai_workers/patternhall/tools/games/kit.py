"""What the soak, the load test, the simulator and `certify` must be told about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, Protocol

from patternhall.protocol.catalogue import Action
from patternhall.protocol.pushes import Update
from patternhall.tools.games.oracle import Dealt, Oracle
from patternhall.tools.traffic import Message


class ClockProbe(NamedTuple):
    """A solo mode whose view tells the game time left, which gives away a server's time scale."""

    mode: str
    game_ms_left: Callable[[Message], int]


class LoadPlayers(Protocol):
    """Plays both seats of a two-seat mode for the load generator."""

    @property
    def game(self) -> str: ...

    @property
    def mode(self) -> str: ...

    @property
    def typical_moves(self) -> int:
        """The number of moves in a typical whole game."""

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Message: ...


@dataclass(frozen=True)
class Kit:
    mix: Mapping[str, int]
    """How often a soak plays each mode. A mode's name must be unique over all games."""
    illegal: Message
    """An action that is well formed, and against the rules in any position."""
    oracle: Callable[[Dealt], Oracle]
    """Makes the second opinion on one game's secrets and result."""
    quick_actions: Callable[[Update[Any, Any]], Sequence[Action]]
    """Lists moves for `certify`'s opponent: legal, and varied enough to show most events."""
    load_players: LoadPlayers

    costly_levels: tuple[str, ...] = ()
    """The AI levels that take much CPU, which a soak plays only when asked to."""
    options: Mapping[str, Mapping[str, Sequence[str | int | None]]] = field(default_factory=dict)
    """The values that a soak picks from, by mode and room option."""
    clock_option: Mapping[str, str] = field(default_factory=dict)
    """The option that gives a turn its seconds, for each mode that has no clock by default."""
    scripted_action: Callable[[Message, Sequence[str], Random], Message | None] = lambda *_: None
    """Picks what a soak's bot does without asking the AI, from a view and its prompt's actions."""
    stopwatch: Callable[[Message], str | None] = lambda view: None
    """The field of this view that counts up between moves, if one does."""
    turn: Callable[[Message], int | None] = lambda view: None
    """The seat that this view waits for, in a mode that can be played without a clock."""
    clock_probe: ClockProbe | None = None
