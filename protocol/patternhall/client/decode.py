"""The server's maps as typed values, leaving out what a later server may add."""

from typing import Any, get_args

import msgspec

from patternhall.client.errors import Refused
from patternhall.protocol.catalogue import FAMILIES
from patternhall.protocol.pushes import Announcement, LobbyChanged, Update

Fields = dict[str, Any]
AnyUpdate = Update[Any, Any]
Notice = Announcement | LobbyChanged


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
    """In a mode that this version does not know, the view and events stay plain dicts."""
    known = _MODES.get((fields["game"], fields["mode"]))
    if known is None:
        return msgspec.convert(fields, Update)
    shape, tags = known
    events = [event for event in fields["events"] if event["type"] in tags]
    return msgspec.convert(fields | {"events": events}, shape)


def read_push(fields: Fields) -> AnyUpdate | Notice | None:
    match fields["type"]:
        case "update":
            return read_update(fields)
        case "lobby":
            return msgspec.convert(fields, LobbyChanged)
        case "announcement":
            return msgspec.convert(fields, Announcement)
    return None


def read_error(fields: Fields) -> Refused:
    details = {name: fields[name] for name in ("retry_ms", "limit", "applied") if name in fields}
    return Refused(fields["code"], fields["message"], **details)
