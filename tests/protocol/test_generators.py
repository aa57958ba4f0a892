"""The usual generators, with their default options, make good types of the schema."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from patternhall.protocol.schema import protocol_schema
from tests.protocol.transcripts import PAGES, frames_in

NODE_TOOLS = Path(__file__).parents[2] / "node_modules/.bin"
FRAMES = [f for page in PAGES for block in frames_in(page.read_text("utf-8")) for f in block]
USE = """
import type { ClientMessage, ServerMessage } from "./protocol.js";

export function symbol(message: ServerMessage): number | undefined {
  if (message.type !== "update" || message.game !== "pattern-king") return;
  const hex: [number, number, number] | undefined = message.view?.goal_row[0].hexes[0];
  return hex?.[2];
}
export const good: ClientMessage = { type: "act", room: "R", prompt: 1, action: { type: "pass" } };
// @ts-expect-error: a place needs its cell
export const bad: ClientMessage = { type: "act", room: "R", prompt: 1, action: { type: "place" } };
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "protocol.json").write_text(json.dumps(protocol_schema()))

    def in_folder(*command):
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr

    return in_folder


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.process
def test_json_schema_to_typescript(run, tmp_path):
    run(NODE_TOOLS / "json2ts", "protocol.json", "protocol.ts")
    types = (tmp_path / "protocol.ts").read_text()
    assert re.findall(r"\bnever[\[;]", types) == []
    assert re.findall(r"^export \w+ (\w+\d) ", types, re.MULTILINE) == ["PatternhallV1"]
    (tmp_path / "use.ts").write_text(USE)
    run(NODE_TOOLS / "tsc", "--strict", "--noEmit", "use.ts")


@pytest.mark.process
def test_datamodel_code_generator(run, tmp_path, monkeypatch):
    flags = "--input protocol.json --input-file-type jsonschema --output models.py"
    run(sys.executable, "-m", "datamodel_code_generator", *flags.split(), "--formatters", "builtin")
    file = tmp_path / "models.py"
    assert re.findall(r"^class (\w+\d)\(", file.read_text(), re.MULTILINE) == ["PatternhallV1"]

    spec = importlib.util.spec_from_file_location("models", file)
    models = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "models", models)
    spec.loader.exec_module(models)
    assert len(FRAMES) > 20
    for frame in FRAMES:
        side = models.ClientMessage if frame.arrow == "→" else models.ServerMessage
        model = side.model_validate(frame.message).model_dump(exclude_unset=True)
        assert model["type"] == frame.message["type"]
    with pytest.raises(ValidationError):
        models.ClientMessage.model_validate({"type": "join"})
