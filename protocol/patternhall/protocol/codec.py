"""Bytes to requests, and messages to bytes.

msgpack reads what strangers send, because it can bound what it allocates. msgspec checks the shape
of the result, and writes everything. It also reads a well-formed `act` alone, which is nearly all
traffic: every field of that has a bounded type.
"""

from collections.abc import Iterable
from typing import get_args

import msgpack
import msgspec

from patternhall.protocol.catalogue import Action
from patternhall.protocol.errors import Refusal, quoted
from patternhall.protocol.exchanges import REQUESTS
from patternhall.protocol.replies import Code
from patternhall.protocol.requests import Act, Leave, Request
from patternhall.protocol.values import MAX_INTEGER

USUAL_ITEMS = 64
"""In one array or map. A header that claims more is believed only once the items are seen."""
MAX_DEPTH = 16
"""Of arrays and maps within each other, the request's own map included."""

encode = msgspec.msgpack.Encoder().encode

_BY_TYPE = {request.__struct_config__.tag: request for request in REQUESTS}
_ACTION_TYPES = ", ".join(action.__struct_config__.tag for action in get_args(Action))
_SCALARS = frozenset({type(None), bool, int, float, str})


class _Skimmed(msgspec.Struct):
    id: int | None = None


_skim = msgspec.msgpack.Decoder(_Skimmed).decode
_decode_usual = msgspec.msgpack.Decoder(Act | Leave).decode  # Only a union insists on `type`.
_UNREADABLE = (ValueError, TypeError, msgpack.UnpackException)


def decode_request(frame: bytes) -> Request:
    """Decode and check a request.

    Raises Refusal, whose error has the request's id if that could be read.
    """
    try:
        usual: Request = _decode_usual(frame)
    except (ValueError, RecursionError):
        return _decode_any(frame)
    # One that is longer than its fields has unknown ones, which msgspec skips unchecked.
    return usual if type(usual) is Act and len(encode(usual)) == len(frame) else _decode_any(frame)


def _decode_any(frame: bytes) -> Request:
    fields = _unpack(frame)
    kind = fields.get("type")
    if not _is_plain(fields, MAX_DEPTH):
        advice = (
            "send no binary or extension values (pack text as msgpack str, not bin), "
            f"and nest at most {MAX_DEPTH} deep"
        )
        raise _refusal(fields, "malformed", advice)
    if not isinstance(kind, str):
        raise _refusal(fields, "malformed", "a request needs a string `type`")
    shape = _BY_TYPE.get(kind)
    if shape is None:
        advice = f"{quoted(kind)} is no request: /protocol.json lists them all"
        raise _refusal(fields, "unknown_type", advice)
    if None in fields.values():
        fields = {name: value for name, value in fields.items() if value is not None}
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as problem:
        cause = str(problem)[:200]
        if cause.endswith("`$.action.type`"):
            cause += f": use one of {_ACTION_TYPES}"
        raise _refusal(fields, "malformed", f"bad {kind}: {cause}") from None


def _unpack(frame: bytes) -> dict[str, object]:
    try:
        fields = msgpack.unpackb(
            frame, max_array_len=USUAL_ITEMS, max_map_len=USUAL_ITEMS, max_ext_len=0
        )
    except _UNREADABLE:
        fields = _unpack_unusual(frame)
    if not isinstance(fields, dict):
        raise Refusal("malformed", "a request is a msgpack map with a `type`")
    return fields


def _unpack_unusual(frame: bytes) -> object:
    """Unpack a frame that the usual decoder refused.

    Skimming for the id builds nothing, and proves that no header claims more than is there.
    """
    request_id = None
    try:
        request_id = _skim(frame).id
        return msgpack.unpackb(frame, max_ext_len=0)
    except (*_UNREADABLE, msgspec.DecodeError, RecursionError):
        advice = "send one msgpack map (not JSON) with string keys and no extension types"
        raise _refusal({"id": request_id}, "malformed", advice) from None


def _is_plain(value: object, depth: int) -> bool:
    """Whether a value is no stranger than JSON.

    `options` reach the rules untyped, so nothing stranger than JSON may get past here.
    """
    items: Iterable[object]
    if type(value) is dict and bytes not in map(type, value):
        items = value.values()
    elif type(value) is list:
        items = value
    else:
        return False
    return depth > 0 and all(type(item) in _SCALARS or _is_plain(item, depth - 1) for item in items)


def _refusal(fields: dict[str, object], code: Code, message: str) -> Refusal:
    request_id = fields.get("id")
    usable = type(request_id) is int and abs(request_id) <= MAX_INTEGER
    return Refusal(code, message, id=request_id if usable else None)
