"""Immutable records for what is made, or read, on every move."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def value(fields: type[T]) -> type[T]:
    """Make a class a dataclass that mypy holds to be frozen.

    One that is frozen at run time takes several times as long to make, and a NamedTuple is slower
    both to make and to read.
    """
    return dataclass(slots=True)(fields)
