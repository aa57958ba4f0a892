"""Write the protocol's JSON Schema and its TypeScript types. Run by `make generate`.

With --release, the schema also becomes the baseline that later changes must stay compatible with.
"""

import argparse
import json
import textwrap
from pathlib import Path

from patternhall.protocol.schema import Schema, protocol_schema

ROOT = Path(__file__).resolve().parent.parent
SCHEMA = ROOT / "docs/protocol.json"
TYPES = ROOT / "server/patternhall/server/web/protocol.d.ts"
BASELINE = ROOT / "tests/protocol/released.json"

WIDTH = 100
SCALARS = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def expression(shape: Schema) -> str:
    """The TypeScript for a shape that is not a Struct."""
    if "$ref" in shape:
        return str(shape["$ref"]).rpartition("/")[2]
    if "anyOf" in shape:
        return " | ".join(map(expression, shape["anyOf"]))
    if "const" in shape:
        return json.dumps(shape["const"])
    if "enum" in shape:
        return " | ".join(map(json.dumps, shape["enum"]))
    match shape.get("type"):
        case None:
            return "unknown"
        case "null":
            return "null"
        case "array" if "prefixItems" in shape:
            return f"[{', '.join(map(expression, shape['prefixItems']))}]"
        case "array" if "maxItems" in shape and shape["maxItems"] == shape.get("minItems"):
            return f"[{', '.join([expression(shape['items'])] * shape['maxItems'])}]"
        case "array":
            item = expression(shape.get("items", {}))
            return f"({item})[]" if " | " in item else f"{item}[]"
        case "object":
            return f"Record<string, {expression(shape.get('additionalProperties', {}))}>"
        case scalar:
            return SCALARS[scalar]


def declaration(name: str, shape: Schema) -> str:
    paragraphs = shape.get("description", "").splitlines()
    lines = [line for text in paragraphs for line in textwrap.wrap(text, WIDTH - 7)]
    comment = "/** " + "\n * ".join(lines) + " */\n" if lines else ""
    if "properties" not in shape:
        body = expression(shape)
        if len(f"export type {name} = {body};") > WIDTH:
            body = "".join(f"\n  | {option}" for option in body.split(" | "))
            return f"{comment}export type {name} ={body};\n"
        return f"{comment}export type {name} = {body};\n"
    fields = "".join(
        f"  {field}{'' if field in shape['required'] else '?'}: {expression(value)};\n"
        for field, value in shape["properties"].items()
    )
    return f"{comment}export interface {name} {{\n{fields}}}\n"


def typescript(schema: Schema) -> str:
    shapes = schema["$defs"]
    requests = {
        shape["properties"]["type"]["const"]: name
        for name, shape in shapes.items()
        if "x-reply" in shape
    }
    replies = {tag: shapes[name]["x-reply"] for tag, name in requests.items()}
    return "\n".join(
        [
            "// Made from the protocol's JSON Schema by `make generate`. Do not edit.\n",
            table("Requests", "Each request, by its `type`.", requests),
            table("Replies", "The `ok` of each request, by the request's `type`.", replies),
            *(declaration(name, shape) for name, shape in shapes.items()),
        ]
    )


def table(name: str, description: str, entries: dict[str, str]) -> str:
    fields = {key: {"$ref": value} for key, value in entries.items()}
    return declaration(name, {"description": description, "properties": fields, "required": fields})


def generated() -> dict[Path, str]:
    schema = protocol_schema()
    return {SCHEMA: json.dumps(schema, indent=1) + "\n", TYPES: typescript(schema)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", action="store_true", help="also replace the baseline")
    release = parser.parse_args().release
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
    if release:
        BASELINE.write_text(json.dumps(protocol_schema(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
