import json

import pytest

from patternhall.protocol.schema import protocol_schema
from scripts.generate_protocol import BASELINE, generated
from tests.protocol.compatibility import breaks

SCHEMA = json.dumps(protocol_schema())
TEXT = {"type": "string"}
NEW_TYPE = {"type": "object", "properties": {"type": {"enum": ["new"]}}, "required": ["type"]}


def test_the_committed_schema_and_types_are_fresh():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run `make generate`"


def test_no_change_breaks_a_client_of_the_released_schema():
    assert breaks(json.loads(BASELINE.read_text()), protocol_schema()) == []


def after(change):
    new = json.loads(SCHEMA)
    change(new["$defs"])
    return breaks(json.loads(SCHEMA), new)


def field(name, **changes):
    return lambda shapes: shapes[name]["properties"].update(changes)


BREAKING = {
    "no longer ping": lambda s: s["ClientMessage"]["anyOf"].remove({"$ref": "#/$defs/Ping"}),
    "no longer pass": lambda s: s["Action"]["anyOf"].remove({"$ref": "#/$defs/Pass"}),
    "no longer passed": lambda s: s["ShowEvent"]["anyOf"].remove({"$ref": "#/$defs/Passed"}),
    "no longer race": lambda s: s["RunUpdateMode"]["enum"].remove("race"),
    "name: now required": lambda s: s["Hello"]["required"].append("name"),
    "dice: removed": lambda s: s["ShowView"]["properties"].pop("dice"),
    "token: may now be missing": lambda s: s["Welcome"]["required"].remove("token"),
    "points: may now be string": field("Goal", points=TEXT),
    "round: may now be null": field("ShowView", round={"anyOf": [{"type": "null"}]}),
    "may now be 'nap'": lambda s: s["KingViewPhase"]["enum"].append("nap"),
    "another maxLength": field("Join", room=TEXT | {"maxLength": 8}),
    "another default": lambda s: s["Hello"]["properties"]["bot"].update(default=True),
    "room: removed": lambda s: s["Create"].update({"x-reply": "Ok"}),
    "Goal: removed": lambda s: s.pop("Goal"),
}

HARMLESS = {
    "a request": lambda s: s["ClientMessage"]["anyOf"].append(NEW_TYPE),
    "an event": lambda s: s["KingEvent"]["anyOf"].append(NEW_TYPE),
    "an error code": lambda s: s["ErrorCode"]["enum"].append("new"),
    "a mode": lambda s: s["RunUpdateMode"]["enum"].append("relay"),
    "an optional field in a request": field("Hello", colour=TEXT),
    "a field in a view": field("ShowView", colour=TEXT),
    "a looser bound": field("Join", room=TEXT),
    "more in a bare ok": lambda s: s["Ping"].update({"x-reply": "Created"}),
}


@pytest.mark.parametrize("finding", BREAKING)
def test_a_breaking_change_is_found(finding):
    assert any(line.endswith(finding) for line in after(BREAKING[finding]))


@pytest.mark.parametrize("addition", HARMLESS)
def test_an_addition_is_allowed(addition):
    assert after(HARMLESS[addition]) == []
