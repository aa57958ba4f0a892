"""The deadline of a search, from its budget."""

import math
import time

USABLE = 0.8
"""The rest of a budget covers the step that is under way, and the way back to the server."""


class Deadline:
    """The time at which a search must end. With None for a budget, only counted work ends it."""

    def __init__(self, budget_ms: float | None) -> None:
        self._at = math.inf if budget_ms is None else time.monotonic() + USABLE * budget_ms / 1000

    def passed(self) -> bool:
        return time.monotonic() >= self._at
