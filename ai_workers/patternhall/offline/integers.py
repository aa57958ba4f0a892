"""Numbers from a caller, who in training code often has numpy's integers in place of Python's."""

import operator
from random import Random


def whole(name: str, number: int) -> int:
    """Turn any kind of integer into an `int`, or raise ValueError."""
    try:
        return operator.index(number)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {number!r}") from None


def seeded(seed: int | str | None) -> Random:
    return Random(seed if seed is None or isinstance(seed, str) else whole("seed", seed))
