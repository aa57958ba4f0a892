"""The protocol as a JSON Schema, made from the types that the server uses.

msgspec describes each Struct. This module adds what no single Struct can say: the unions, that nil
means absent in a request, and how to tell the shapes of `ok` apart. It also words the shapes so
that code generators make good types of them.
"""

from collections.abc import Iterator
from typing import Any, get_args

import msgspec
import msgspec.inspect

from patternhall.protocol import replies
from patternhall.protocol.catalogue import FAMILIES
from patternhall.protocol.descriptions import field_notes, summary
from patternhall.protocol.exchanges import PUSHES, REQUESTS, reply_to
from patternhall.protocol.family import Family
from patternhall.protocol.values import SUBPROTOCOL, Status

Schema = dict[str, Any]

_NULL = {"type": "null"}


def protocol_schema() -> Schema:
    """Build the JSON Schema of the protocol.

    The root accepts any one message. `ClientMessage` and `ServerMessage` accept one side's.
    """
    oks = list(dict.fromkeys(map(reply_to, REQUESTS)))
    others: list[type] = [replies.Error, *PUSHES]
    messages = [*REQUESTS, *oks, *others, *(family.update for family in FAMILIES)]
    _, shapes = msgspec.json.schema_components(messages, ref_template="#/$defs/{name}")
    shapes = _plain(shapes)
    for kind in set(_structs(msgspec.inspect.multi_type_info(messages))):
        notes = (f"- `{name}`: {note}" for name, note in field_notes(kind).items())
        if description := "\n".join([summary(kind), *notes]).strip():
            shapes[kind.__name__]["description"] = description
    for request in REQUESTS:
        _allow_nil(shapes[request.__name__])
        shapes[request.__name__]["x-reply"] = reply_to(request).__name__
    for ok in oks:
        shapes[ok.__name__]["properties"]["id"] = {"type": "integer"}
        shapes[ok.__name__]["required"].append("id")
    for family in FAMILIES:
        _add_family(shapes, family)
    shapes = _named(shapes, "Action", shapes["Act"]["properties"]["action"])
    shapes = _named(shapes, "ErrorCode", shapes["Error"]["properties"]["code"])
    shapes = _named(shapes, "Status", {"enum": sorted(get_args(Status))})
    shapes = _name_enums(shapes)
    shapes["ReplayStep"] = _union(*(f"{family.name}Step" for family in FAMILIES))
    shapes["Update"] = _union(*(family.update.__name__ for family in FAMILIES))
    shapes["Reply"] = _any_ok({ok.__name__: shapes[ok.__name__] for ok in oks})
    shapes["ClientMessage"] = _union(*(request.__name__ for request in REQUESTS))
    shapes["ServerMessage"] = _union("Reply", "Update", *(other.__name__ for other in others))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": SUBPROTOCOL,
        "description": "One message, in either direction. Ignore fields that you do not know.",
        **_union("ClientMessage", "ServerMessage"),
        "$defs": dict(sorted(shapes.items())),
    }


def _structs(node: object) -> Iterator[type]:
    """Find every Struct in what `msgspec.inspect` says of some types."""
    if isinstance(node, msgspec.inspect.StructType):
        yield node.cls
    if isinstance(node, msgspec.Struct):
        node = msgspec.structs.astuple(node)
    if isinstance(node, tuple):
        for part in node:
            yield from _structs(part)


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _union(*names: str) -> Schema:
    return {"anyOf": [_ref(name) for name in names]}


def _plain(node: Any) -> Any:
    """Rewrite a schema in the words that most tools know, with the same meaning."""
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if not isinstance(node, dict):
        return node
    # `discriminator` is OpenAPI's, and no part of JSON Schema.
    plain = {key: _plain(value) for key, value in node.items() if key != "discriminator"}
    match plain:
        case {"enum": [_]}:
            plain["const"] = plain.pop("enum")[0]
        case {"prefixItems": [first, *rest]} if all(item == first for item in rest):
            plain["items"] = plain.pop("prefixItems")[0]  # `maxItems` still ends the tuple.
    return plain


def _name_enums(shapes: Schema) -> Schema:
    """Name each choice of words after a field that has it, or generators would number it."""
    for owner in sorted(shapes, key=lambda name: (len(name), name)):
        for field in shapes[owner].get("properties", ()):
            shape = shapes[owner]["properties"][field]
            for part in (shape, shape.get("items", {}), *shape.get("anyOf", ())):
                if "enum" in part:
                    name = owner + field.title().replace("_", "")
                    assert name not in shapes, name
                    shapes = _named(shapes, name, part)
    return shapes


def _replaced(node: Any, old: Schema, new: Schema) -> Any:
    if node == old:
        return new
    if isinstance(node, list):
        return [_replaced(item, old, new) for item in node]
    if isinstance(node, dict):
        return {key: _replaced(value, old, new) for key, value in node.items()}
    return node


def _allow_nil(request: Schema) -> None:
    fields = request["properties"]
    for name, field in fields.items():
        if name not in request["required"] and _NULL not in field.get("anyOf", ()):
            default = field.pop("default")
            fields[name] = {"anyOf": [field, _NULL], "default": default}


def _named(shapes: Schema, name: str, shape: Schema) -> Schema:
    """Write `shape` once under `name`, and refer to it everywhere else."""
    return {**_replaced(shapes, shape, _ref(name)), name: shape}


def _narrowed(shape: Schema, title: str, **fields: Schema) -> Schema:
    return shape | {"title": title, "properties": shape["properties"] | fields}


def _add_family(shapes: Schema, family: Family) -> None:
    """Names a family's events, actions, prompt and replay step."""
    name, fields = family.name, shapes[family.update.__name__]["properties"]
    (view,) = (option for option in fields["view"]["anyOf"] if option != _NULL)
    kinds = {"enum": [action.__struct_config__.tag for action in family.actions]}
    shapes[f"{name}Event"] = fields["events"]["items"]
    shapes[f"{name}Action"] = _union(*(action.__name__ for action in family.actions))
    actions = {"type": "array", "items": kinds}
    shapes[f"{name}Prompt"] = _narrowed(shapes["Prompt"], f"{name}Prompt", actions=actions)
    fields["events"]["items"] = _ref(f"{name}Event")
    fields["prompt"] = {"anyOf": [_ref(f"{name}Prompt"), _NULL]}
    shapes[f"{name}Step"] = _narrowed(
        shapes["ReplayStep"], f"{name}Step", view=view, events=fields["events"]
    )


def _any_ok(oks: Schema) -> Schema:
    """Build the schema of any `ok`.

    A plain union would accept anything, since the bare `ok` allows unknown fields.
    """
    owners: dict[str, list[str]] = {}
    for name, shape in oks.items():
        for field in shape["properties"]:
            if field not in oks["Ok"]["properties"]:
                owners.setdefault(field, []).append(name)
    return {
        "description": "Any `ok`. With a field of some reply, it is the whole of such a reply.",
        **_union(*oks),
        "dependentSchemas": {field: _union(*names) for field, names in sorted(owners.items())},
    }
