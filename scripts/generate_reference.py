"""Write the reference that ends each page of the protocol's manual. Run by `make generate`.

Its words come from the docstrings of the wire types and of their fields.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import get_args

import msgspec
from msgspec import Struct, inspect

from patternhall.protocol import (
    account,
    agenda,
    challenges,
    events,
    hidden_patterns,
    moderation,
    pattern_king,
    presence,
    pushes,
    replies,
    requests,
    tournaments,
    values,
    web_push,
)
from patternhall.protocol.catalogue import Action
from patternhall.protocol.descriptions import field_notes, summary
from patternhall.protocol.exchanges import PUSHES, REPLIES

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARKER = "<!-- `make generate` writes the rest. -->\n"
WIDTH = 100
INLINE_GROUPS = 4
"""More groups of fields than this make a list, and fewer make a sentence."""

PAGES: dict[str, list[ModuleType | type[Struct]]] = {
    "protocol-games.md": [
        *(pushes.Update, values.Seat, values.Prompt, values.Result),
        *(events, hidden_patterns, pattern_king),
    ],
    "protocol-accounts.md": [
        *(requests.Hello, requests.Rename, requests.Link, requests.ReplaceToken),
        *(requests.DeletePlayer, account, pushes.Linked, pushes.PlayerRenamed, values.Player),
    ],
    "protocol-limits.md": [replies.Error],
    "protocol-presence.md": [requests.Queue, requests.Unqueue, presence],
    "protocol-requests.md": [requests, pushes, values, replies],
    "protocol-challenges.md": [challenges],
    "protocol-agenda.md": [agenda, web_push],
    "protocol-moderation.md": [moderation],
    "protocol-tournaments.md": [tournaments],
}
"""What each page describes. A type that two pages name belongs to the first."""

SCALARS = {
    inspect.StrType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "float",
    inspect.BoolType: "boolean",
    inspect.NoneType: "nil",
    inspect.DictType: "map",
    inspect.AnyType: "map",
}


def structs_in(source: ModuleType | type[Struct]) -> list[type[Struct]]:
    if not isinstance(source, ModuleType):
        return [source]
    kinds = (kind for kind in vars(source).values() if isinstance(kind, msgspec.StructMeta))
    return [kind for kind in kinds if kind.__module__ == source.__name__]  # type: ignore[misc]


def homes() -> dict[type[Struct], str]:
    """Find the page of each type, in the order in which the pages show them."""
    found: dict[type[Struct], str] = {}
    for page, sources in PAGES.items():
        for source in sources:
            for kind in structs_in(source):
                found.setdefault(kind, page)
    return found


HOMES = homes()


def section_of(kind: type[Struct]) -> str | None:
    """Name the section that lists a type. Base classes and replies have no entry of their own."""
    if kind in REPLIES:
        return "Requests"
    if kind in (*PUSHES, pushes.Update, replies.Error):
        return "Messages"
    if kind in get_args(Action):
        return "Actions"
    if issubclass(kind, (requests.Request, replies.Ok, pushes.Update)) or kind is values.Tagged:
        return None
    return "Events" if issubclass(kind, values.Tagged) else "Shapes"


def type_name(shape: inspect.Type, page: str) -> str:
    match shape:
        case inspect.Metadata(type=inner):
            return type_name(inner, page)
        case inspect.StructType(cls=kind) if kind in get_args(Action):
            return "[action](protocol-games.md#actions)"
        case inspect.StructType(cls=kind):
            home = "" if HOMES[kind] == page else HOMES[kind]
            return f"[{kind.__name__}]({home}#{kind.__name__.lower()})"
        case inspect.UnionType(types=options):
            return "/".join(dict.fromkeys(type_name(option, page) for option in options))
        case inspect.LiteralType(values=words):
            return "/".join(f"`{word}`" for word in words)
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            name = type_name(item, page)
            return f"({name})[]" if "/" in name and not name.endswith("[]") else f"{name}[]"
        case inspect.TupleType(item_types=(item, *_)):
            return f"{type_name(item, page)}[]"
        case inspect.IntType(ge=int(least), le=int(most)) if most < values.MAX_INTEGER:
            return f"{least}–{most}"
    return SCALARS[type(shape)]


def field_groups(kind: type[Struct], page: str) -> list[str]:
    """Describe a type's fields. Those that have the same type and no docstring share one item."""
    shape, notes = inspect.type_info(kind), field_notes(kind)
    assert isinstance(shape, inspect.StructType)
    groups: dict[tuple[str, str], list[str]] = {}
    for field in shape.fields:
        if field.name == "id" and issubclass(kind, requests.Request | replies.Ok):
            continue
        optional = not field.required and kind.__struct_config__.omit_defaults
        name = type_name(field.type, page).removesuffix("/nil" if optional else "")
        if optional and field.default:
            name += f", default {msgspec.json.encode(field.default).decode()}"
        group = groups.setdefault((name, notes.get(field.name, "")), [])
        group.append(f"`{field.name}`{'?' if optional else ''}")
    return [
        ", ".join(names) + ("" if name == "string" else f" ({name})") + (note and f": {note}")
        for (name, note), names in groups.items()
    ]


def wrapped(text: str) -> str:
    indent = "  " if text.startswith("- ") else ""
    return textwrap.fill(
        text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def field_list(label: str, kind: type[Struct], page: str) -> Iterator[str]:
    groups = field_groups(kind, page)
    if field_notes(kind) or len(groups) > INLINE_GROUPS:
        yield f"{label}:"
        yield "\n".join(wrapped(f"- {group}") for group in groups)
    elif groups:
        yield wrapped(f"{label}: {'; '.join(groups)}.")


def repeats_a_reply(kind: type[Struct]) -> bool:
    """Say whether a push has just the fields of the reply to the request of the same type."""
    return kind in PUSHES and any(
        request.__struct_config__.tag == kind.__struct_config__.tag
        and set(reply.__struct_fields__) == {"id", *kind.__struct_fields__}
        for request, reply in REPLIES.items()
    )


def entry(kind: type[Struct], page: str) -> Iterator[str]:
    """Write the paragraphs about one request, message or shape."""
    tag = kind.__struct_config__.tag
    yield f"### {tag if kind in REPLIES else f'{tag} message' if tag else kind.__name__}"
    yield wrapped(re.sub(r" Reply: \w+\.$", "", summary(kind)))
    if repeats_a_reply(kind):
        yield f"It has the fields of the reply to `{tag}`."
        return
    yield from field_list("Fields", kind, page)
    if issubclass(kind, requests.Request):
        yield from field_list("Reply", REPLIES[kind], page)


def row(kind: type[Struct], page: str) -> str:
    """Write the table row of one action or event."""
    fields = "; ".join(field_groups(kind, page))
    return f"| `{kind.__struct_config__.tag}` | {fields} | {summary(kind)} |"


def reference(page: str) -> Iterator[str]:
    for section in ("Requests", "Messages", "Shapes", "Actions", "Events"):
        kinds = [kind for kind in HOMES if HOMES[kind] == page and section_of(kind) == section]
        if not kinds:
            continue
        yield f"## {section}"
        if section in ("Actions", "Events"):
            rows = (row(kind, page) for kind in kinds)
            yield "\n".join(["| `type` | fields | meaning |", "|---|---|---|", *rows])
        else:
            for kind in kinds:
                yield from entry(kind, page)


def generated() -> dict[Path, str]:
    texts = {}
    for page in PAGES:
        start, _ = (DOCS / page).read_text("utf-8").split(MARKER)
        rest = "\n\n".join(filter(None, reference(page)))
        texts[DOCS / page] = f"{start}{MARKER}\n{rest}\n"
    return texts


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
