"""How a part tells the parts above it of a change, without knowing them."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Ts = TypeVarTuple("Ts")


class Signal(Generic[*Ts]):
    """Listeners are called at once, in the order in which they were added."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Ts], object]] = []

    def listen(self, listener: Callable[[*Ts], object]) -> None:
        self._listeners.append(listener)

    def emit(self, *values: *Ts) -> None:
        for listener in self._listeners:
            listener(*values)
