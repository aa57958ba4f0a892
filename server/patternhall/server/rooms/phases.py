"""The phases of a room in memory, and every way from one to another.

They say how the room stands to its log, and nothing about its game.

    new ⇄ loading → ready ⇄ committing
                    ↑   ↓         ↓
            reloading ⇄ stale ← committing_stale

`unload` leads from any of them to `gone`, by way of `leaving` if the store has work of the room's.
"""

from typing import Literal

Phase = Literal[
    "new",  # It has no state yet.
    "loading",
    "ready",  # Its state is what the log says. Only now does it serve calls and keep time.
    "committing",  # Calls wait in the inbox, and nobody has seen the change.
    "committing_stale",
    "stale",  # The log may say more than its state, so it must load again.
    "reloading",
    "leaving",  # Out of the registry. Its last commit is still to be answered.
    "gone",
]

Trigger = Literal[
    "begin",  # It is given the state that was just stored.
    "load",
    "loaded",
    "load_failed",
    "commit",
    "commit_ended",
    "doubt",  # A commit failed, players were cut off, or there was a bug.
    "unload",
]

TRANSITIONS: dict[Phase, dict[Trigger, Phase]] = {
    "new": {"begin": "ready", "load": "loading", "doubt": "new", "unload": "gone"},
    "loading": {"loaded": "ready", "load_failed": "new", "doubt": "loading", "unload": "leaving"},
    "ready": {"commit": "committing", "doubt": "stale", "unload": "gone"},
    "committing": {"commit_ended": "ready", "doubt": "committing_stale", "unload": "leaving"},
    "committing_stale": {"commit_ended": "stale", "doubt": "committing_stale", "unload": "leaving"},
    "stale": {"load": "reloading", "doubt": "stale", "unload": "gone"},
    "reloading": {
        "loaded": "ready",
        "load_failed": "stale",
        "doubt": "reloading",
        "unload": "leaving",
    },
    "leaving": {"load_failed": "gone", "commit_ended": "gone", "doubt": "leaving"},
    "gone": {"doubt": "gone"},
}

FREE: frozenset[Phase] = frozenset({"new", "ready", "stale"})
"""It waits for nothing, and may take its next step."""
WITHOUT_STATE: frozenset[Phase] = frozenset({"new", "loading"})
UNLOADED: frozenset[Phase] = frozenset({"leaving", "gone"})
