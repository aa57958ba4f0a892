"""Finds the changes between two schemas that would break a client written to the older one."""

import itertools
import math

OPEN_ENUMS = {"ErrorCode"}
LOWER_BOUNDS = ("minimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")


def breaks(old, new):
    found = [f"{name}: removed" for name in old["$defs"] if name not in new["$defs"]]
    if found:
        return found
    sent, received = Comparison(old, new, sent=True), Comparison(old, new, sent=False)
    found += sent.named("ClientMessage", "ClientMessage")
    for name in ("Error", "Update", "LobbyChanged", "Announcement"):
        found += received.named(name, name)
    for name, shape in old["$defs"].items():
        if "x-reply" in shape:
            found += received.named(shape["x-reply"], new["$defs"][name]["x-reply"])
    return sorted(set(found))


def choices(schema, node):
    """Each kind of value that a node allows, under a key that is the same in any version."""
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        found = choices(schema, schema["$defs"][name])
        return {key: shape | {"open": name in OPEN_ENUMS} for key, shape in found.items()}
    if "anyOf" in node:
        return {k: v for option in node["anyOf"] for k, v in choices(schema, option).items()}
    if "enum" in node or "const" in node:
        return {repr(value): {"value": value} for value in values(schema, node)}
    fields = node.get("properties", {})
    if "type" not in fields:
        return {node.get("type", "anything"): node}
    (tag,) = values(schema, fields["type"])
    if tag != "update":
        return {tag: node}
    names = {"game": {}, "mode": {}}
    return {mode: node | {"properties": fields | names} for mode in values(schema, fields["mode"])}


def values(schema, node):
    if "$ref" in node:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]]
    return node["enum"] if "enum" in node else [node["const"]]


def covers(wide, key, shape):
    text = isinstance(shape.get("value"), str)
    return key in wide or "anything" in wide or (text and "string" in wide)


class Comparison:
    """What a client `sent` may only widen. What it receives may only gain what it can ignore."""

    def __init__(self, old, new, sent):
        self.old, self.new, self.sent = old, new, sent

    def named(self, old, new):
        return self.nodes({"$ref": f"#/$defs/{old}"}, {"$ref": f"#/$defs/{new}"}, old)

    def nodes(self, old, new, path):
        before, after = choices(self.old, old), choices(self.new, new)
        if old.get("default") != new.get("default"):
            yield f"{path}: another default"
        for key, shape in before.items():
            if key in after:
                yield from self.shapes(shape, after[key], f"{path}<{key}>")
            elif (self.sent or _tagged(shape)) and not covers(after, key, shape):
                yield f"{path}: no longer {key}"
        for key, shape in after.items():
            ignorable = _tagged(shape) or shape.get("open")
            if not (self.sent or ignorable or covers(before, key, shape)):
                yield f"{path}: may now be {key}"

    def shapes(self, old, new, path):
        narrow, wide = (old, new) if self.sent else (new, old)
        for bound in LOWER_BOUNDS:
            if wide.get(bound, -math.inf) > narrow.get(bound, -math.inf):
                yield f"{path}: another {bound}"
        for bound in UPPER_BOUNDS:
            if wide.get(bound, math.inf) < narrow.get(bound, math.inf):
                yield f"{path}: another {bound}"
        if self.sent and new.get("pattern") not in (None, old.get("pattern")):
            yield f"{path}: another pattern"
        for field in set(wide.get("required", ())) - set(narrow.get("required", ())):
            yield f"{path}.{field}: {'now required' if self.sent else 'may now be missing'}"
        for field, shape in old.get("properties", {}).items():
            if field in new.get("properties", {}):
                yield from self.nodes(shape, new["properties"][field], f"{path}.{field}")
            else:
                yield f"{path}.{field}: removed"
        if "prefixItems" in old or "prefixItems" in new:
            for place, (was, now) in enumerate(zip(_places(old), _places(new), strict=False)):
                yield from self.nodes(was, now, f"{path}[{place}]")
            return
        for part in ("items", "additionalProperties"):
            if isinstance(old.get(part), dict) or isinstance(new.get(part), dict):
                yield from self.nodes(old.get(part) or {}, new.get(part) or {}, f"{path}[]")


def _places(array):
    """A tuple whose places are alike may be written either way."""
    return array.get("prefixItems") or itertools.repeat(array.get("items", {}))


def _tagged(shape):
    return "type" in shape.get("properties", {})
