"""How a game describes its modes to the schema and to the client."""

from typing import Any, NamedTuple

from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Tagged


class Family(NamedTuple):
    """Modes that share a view, events and actions, whose names in the schema start with `name`."""

    name: str
    update: type[Update[Any, Any]]
    actions: tuple[type[Tagged], ...]
