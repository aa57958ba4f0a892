"""Which fields of a message are secret, as their types say. Whatever shows traffic hides these."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec import inspect

from patternhall.protocol.exchanges import PUSHES, REPLIES
from patternhall.protocol.replies import Error
from patternhall.protocol.values import SECRET, Tagged


class Field(NamedTuple):
    name: str
    secret: bool


def secret_fields(tag: object) -> frozenset[str]:
    """The names to hide, at any depth, in a message of this `type`.

    A name that is secret anywhere is hidden everywhere, so that a mistyped message leaks nothing.
    The exception is a type whose own field of that name is plain, such as an error's `code`.
    """
    by_tag = _secrets_by_tag()
    return by_tag.get(tag if isinstance(tag, str) else None, by_tag[None])


@cache
def _secrets_by_tag() -> dict[object, frozenset[str]]:
    fields: dict[object, set[Field]] = {}
    messages: list[type[Tagged]] = [*REPLIES, *REPLIES.values(), *PUSHES, Error]
    for message in messages:
        tag = message.__struct_config__.tag
        fields.setdefault(tag, set()).update(_fields(inspect.type_info(message)))
    secrets = frozenset(name for found in fields.values() for name, secret in found if secret)
    return {None: secrets} | {
        tag: secrets - {name for name, _ in found if Field(name, True) not in found}
        for tag, found in fields.items()
    }


def _fields(kind: inspect.Type) -> Iterator[Field]:
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield Field(field.encode_name, _is_secret(field.type))
            yield from _fields(field.type)
    for part in _parts(kind):
        yield from _fields(part)


def _is_secret(kind: inspect.Type) -> bool:
    marked = isinstance(kind, inspect.Metadata) and kind.extra == SECRET.extra
    return marked or any(map(_is_secret, _parts(kind)))


def _parts(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    match kind:
        case inspect.UnionType(types=types):
            return types
        case (
            inspect.Metadata(type=inner)
            | inspect.CollectionType(item_type=inner)
            | inspect.DictType(value_type=inner)
        ):
            return (inner,)
    return ()
