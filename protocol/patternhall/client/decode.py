"""The server's maps as typed values, leaving out what a later server may add."""

import operator
from typing import Any, get_args

import msgspec

from patternhall.client.errors import Refused
from patternhall.protocol.catalogue import FAMILIES, Action
from patternhall.protocol.exchanges import PUSHES
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Tagged

Fields = dict[str, Any]
AnyUpdate = Update[Any, Any]
Notice = Tagged
"""Any push but an update."""

_NOTICES = {push.__struct_config__.tag: push for push in PUSHES}


def _known_modes() -> dict[tuple[str, str], tuple[type[AnyUpdate], set[str]]]:
    known = {}
    for family in FAMILIES:
        types = {field.name: field.type for field in msgspec.structs.fields(family.update)}
        (event,) = get_args(types["events"])
        tags = {shape.__struct_config__.tag for shape in get_args(event)}
        (game,) = get_args(types["game"])
        for mode in get_args(types["mode"]):
            known[game, mode] = family.update, tags
    return known


_MODES = _known_modes()


def read_update(fields: Fields) -> AnyUpdate:
    """Turn an update's map into typed values.

    In a mode that this version does not know, the view and events stay plain dicts.
    """
    known = _MODES.get((fields["game"], fields["mode"]))
    if known is None:
        return msgspec.convert(fields, Update)
    shape, tags = known
    events = [event for event in fields["events"] if event["type"] in tags]
    return msgspec.convert(fields | {"events": events}, shape)


def read_push(fields: Fields) -> AnyUpdate | Notice | None:
    if fields["type"] == "update":
        return read_update(fields)
    shape = _NOTICES.get(fields["type"])
    return msgspec.convert(fields, shape) if shape else None


def checked_action(action: object) -> Action:
    """Make a checked action from what a bot made, numpy's integers included.

    Raises ValidationError or TypeError.
    """
    checked: Action = msgspec.convert(msgspec.to_builtins(action, enc_hook=operator.index), Action)
    return checked


def read_error(fields: Fields) -> Refused:
    details = {name: fields[name] for name in ("retry_ms", "limit", "applied") if name in fields}
    return Refused(fields["code"], fields["message"], **details)
