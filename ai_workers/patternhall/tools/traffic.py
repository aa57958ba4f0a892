"""Frames as lines of JSON that are safe to show: no secrets, and nothing that moves a terminal."""

import json
import math
from typing import Any

import msgpack

from patternhall.protocol.secret_fields import secret_fields

MAX_DEPTH = 32

Message = dict[str, Any]


def read_frame(data: bytes | str) -> Message | None:
    """Decode a frame, or give None if it is not one msgpack map."""
    if isinstance(data, str):
        return None
    try:
        message = msgpack.unpackb(data)
    except (ValueError, TypeError, msgpack.UnpackException):
        return None
    return message if isinstance(message, dict) else None


def describe(data: bytes | str, secrets: bool = False) -> Message:
    """A frame, as the fields of a line. An unreadable one could hold a token anywhere."""
    if (message := read_frame(data)) is not None:
        hidden = frozenset[str]() if secrets else secret_fields(message.get("type"))
        return {"message": _shown(message, hidden, MAX_DEPTH)}
    start = data if secrets else data[:8]
    if isinstance(start, str):
        return {"unreadable": f"a text frame of {len(data)} characters", "start": start}
    return {"unreadable": f"{len(data)} bytes that are no msgpack map", "start": start.hex()}


def json_line(fields: object) -> str:
    text = json.dumps(fields, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def _shown(value: object, hidden: frozenset[str], depth: int) -> object:
    match value:
        case dict() | list() if depth == 0:
            return "(too deep)"
        case dict():
            return {
                str(key): "(hidden)"
                if key in hidden and item is not None
                else _shown(item, hidden, depth - 1)
                for key, item in value.items()
            }
        case list():
            return [_shown(item, hidden, depth - 1) for item in value]
        case None | int() | str():
            return value
        case float() if math.isfinite(value):
            return value
    return f"({value!r})"
