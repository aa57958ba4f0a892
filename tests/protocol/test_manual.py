import os
import re
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from patternhall import client
from patternhall.cli.certify import CASES
from patternhall.engine.catalogue import MODES
from patternhall.protocol import codec
from patternhall.protocol.catalogue import FAMILIES
from patternhall.protocol.replies import Close
from patternhall.protocol.schema import protocol_schema
from patternhall.server.config.settings import LIMITS
from patternhall.tools.harness.private_server import PrivateServer
from scripts.generate_reference import generated
from tests.protocol.transcripts import DOCS, PAGES, agrees, frames_in, perform

SHAPES = protocol_schema()["$defs"]
TEXTS = {page.stem: page.read_text("utf-8") for page in PAGES}
MANUAL = "\n".join(TEXTS.values())
WITH_FRAMES = [page for page in PAGES if frames_in(TEXTS[page.stem])]
VALIDATORS = {
    arrow: Draft202012Validator({"$ref": f"#/$defs/{side}Message", "$defs": SHAPES})
    for arrow, side in (("→", "Client"), ("←", "Server"))
}


def words(text):
    """What stands in backticks, outside the examples."""
    return set(re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL)))


def members(union):
    return [SHAPES[option["$ref"].rpartition("/")[2]] for option in SHAPES[union]["anyOf"]]


def tag(shape):
    return shape["properties"]["type"]["const"]


def fields(shape):
    return shape.get("properties", {}).keys() - {"type", "id"}


@pytest.mark.parametrize("page", WITH_FRAMES, ids=lambda page: page.name)
@pytest.mark.process
def test_the_examples_are_what_a_real_server_says(page, tmp_path):
    text = page.read_text("utf-8")
    with PrivateServer(tmp_path, ["--workers", "1", "--time-scale", "4"]) as server:
        real = perform(text, server.url)
    frames = [frame for block in (*frames_in(text), *real) for frame in block]
    assert frames
    for frame in frames:
        assert VALIDATORS[frame.arrow].is_valid(frame.message), str(frame)


def test_an_example_that_is_wrong_is_noticed():
    names = {}
    assert agrees({"room": "A", "turn": 0}, {"room": "B", "turn": 1, "new": 1}, names)
    for shown in ({"room": "A"}, {"seq": 2}, {"turn": None}, {"gone": 1}, {"seats": []}):
        assert not agrees(shown, {"room": "C", "seq": 1, "turn": 1, "seats": [1]}, names)


@pytest.mark.parametrize("shape", members("ClientMessage"), ids=tag)
def test_each_request_has_a_section_with_its_fields_and_its_reply(shape):
    section = MANUAL.partition(f"\n### {tag(shape)}\n")[2].partition("\n#")[0]
    assert section
    assert fields(shape) | fields(SHAPES[shape["x-reply"]]) <= words(section)


@pytest.mark.parametrize("family", [family.name for family in FAMILIES])
def test_each_action_and_event_has_a_row(family):
    for shape in members(f"{family}Action") + members(f"{family}Event"):
        rows = re.findall(rf"^\| `{tag(shape)}` \|([^|]*)\|", MANUAL, re.MULTILINE)
        assert any(fields(shape) <= words(row) for row in rows), tag(shape)


def test_each_message_error_code_close_code_and_limit_is_described():
    pushes = [tag(shape) for shape in members("ServerMessage") if "properties" in shape]
    assert [push for push in pushes if f"### {push} message" not in MANUAL] == []
    page = TEXTS["protocol-limits"]
    assert [code for code in SHAPES["ErrorCode"]["enum"] if f"`{code}`" not in page] == []
    assert {str(code.value) for code in Close} <= set(re.findall(r"\d+", page))
    assert f"most {codec.MAX_DEPTH} deep" in page
    settings = (DOCS / "settings.md").read_text("utf-8").replace("-", "_")
    assert [limit for limit in LIMITS if limit not in settings] == []


def test_the_generated_reference_is_current():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run `make generate`"


def test_a_fields_docstring_reaches_the_manual_and_the_schema():
    note = "No better score exists."
    assert note in MANUAL
    assert note in SHAPES["ParFound"]["description"]


def test_every_field_value_mode_and_level_is_named():
    named = {word for key, mode in MODES.items() for word in (*key, *mode.facts.levels)}
    for shape in SHAPES.values():
        for name, field in shape.get("properties", {}).items():
            choice = SHAPES.get(field.get("$ref", "").rpartition("/")[2], field)
            named |= {name, field.get("const", name), *choice.get("enum", ())}
    headings = set(re.findall(r"^### (\w+)", MANUAL, re.MULTILINE))
    assert named - words(MANUAL) - headings == set()


def test_the_guides_list_the_clients_api_and_certifys_cases():
    guide = set(re.findall(r"\w+", " ".join(words((DOCS / "python-client.md").read_text("utf-8")))))
    methods = {name for kind in (client.Client, client.Room) for name in vars(kind)}
    assert {name for name in {*client.__all__, *methods} if name[0] != "_"} - guide == set()
    assert set(CASES) <= words((DOCS / "bots.md").read_text("utf-8"))


@pytest.mark.process
def test_the_python_guides_examples_run(tmp_path):
    guide = (DOCS / "python-client.md").read_text("utf-8")
    script = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL))
    with PrivateServer(tmp_path, ["--workers", "0"]) as server:
        settings = os.environ | {"PATTERNHALL_URL": server.url, "PATTERNHALL_ROOM": ""}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=settings, cwd=tmp_path, text=True, timeout=120
        )
    assert printed.count("reason='finished'") == 5
    assert "'Ada'" in printed.splitlines()[-1]
