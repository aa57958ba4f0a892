"""What the soak and `certify` must be told about a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from patternhall.protocol.catalogue import Action
from patternhall.protocol.pushes import Update
from patternhall.tools.replay import Replay
from patternhall.tools.traffic import Message

Scores = list[int | None]
Secrets = list[tuple[str, bytes]]
"""The name of each, and how it would look on the wire."""
SecretsAt = Callable[[int, int | None], Secrets]
"""What is secret at a step of the replay from a seat, or with None from a spectator."""


class ClockProbe(NamedTuple):
    """A solo mode whose view tells the game time left, which gives away a server's time scale."""

    mode: str
    game_ms_left: Callable[[Message], int]


@dataclass(frozen=True)
class Kit:
    mix: Mapping[str, int]
    """How often a soak plays each mode. A mode's name must be unique over all games."""
    illegal: Message
    """An action that is well formed, and against the rules in any position."""
    recount: Callable[[Replay], Scores]
    """The final scores, by rules that share no code with the engine."""
    secrets: Callable[[Replay], SecretsAt]
    short_secrets: Callable[[Message, int | None], Iterator[str]]
    """Names the secrets, too short to search bytes for, that an update in play tells a seat."""
    quick_actions: Callable[[Update[Any, Any]], Sequence[Action]]
    """For `certify`'s opponent: legal, and varied enough to show most kinds of event."""

    costly_levels: tuple[str, ...] = ()
    """They take seconds of CPU a game, so a soak plays them only when asked to by name."""
    options: Mapping[str, Mapping[str, Sequence[str | int | None]]] = field(default_factory=dict)
    """By mode and room option: the values that a soak picks from."""
    clock_option: Mapping[str, str] = field(default_factory=dict)
    """By mode, where a turn has no clock unless asked for: the option that gives its seconds."""
    scripted_action: Callable[[Message, Sequence[str], Random], Message | None] = lambda *_: None
    """From a view and its prompt's actions: what a soak's bot does without asking the AI."""
    stopwatch: Callable[[Message], str | None] = lambda view: None
    """The field of this view that counts up between moves, if one does."""
    turn: Callable[[Message], int | None] = lambda view: None
    """The seat that this view waits for, in a mode that can be played without a clock."""
    clock_probe: ClockProbe | None = None
