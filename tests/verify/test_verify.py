"""`patternhall verify`, on records that a real server gave out (format-1/), whole and changed."""

import codecs
import io
import json
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patternhall.cli import main
from patternhall.engine.catalogue import MODES, VERSIONS
from patternhall.engine.hidden_patterns.show import Show
from patternhall.protocol.record import Record, checksum, deal_hash
from patternhall.tools.verify import MAX_BYTES, BadRecord, verify

FILES = sorted(Path(__file__).with_name("format-1").glob("*.json"))
ENDINGS = sorted(Path(__file__).with_name("format-1-endings").glob("*.json"))
TEXTS = {file.stem: file.read_text() for file in FILES}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-2, 20) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def changed(name, path, value, reseal=False):
    """With `reseal`, by a forger who knows how to work out both hashes."""
    record = json.loads(TEXTS[name])
    owner = reduce(getitem, path[:-1], record)
    owner[path[-1]] = value(owner[path[-1]]) if callable(value) else value
    if reseal:
        record["deal_hash"] = deal_hash(record["deal"], record["salt"])
        record["checksum"] = checksum(msgspec.convert(record, Record))
    return json.dumps(record).encode()


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


PATHS = {name: list(paths(json.loads(text))) for name, text in TEXTS.items()}


@pytest.fixture
def command(tmp_path, capsys):
    def run(data, *flags):
        (tmp_path / "record.json").write_bytes(data)
        status = main(["verify", str(tmp_path / "record.json"), *flags])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", ["show", "race", "duel", "high-score"])
def test_a_format_1_record_verifies(command, name):
    record = json.loads(TEXTS[name])
    status, said = command(TEXTS[name].encode())
    assert status == 0
    assert said.startswith(f"verified: {record['game']} {name} in room {record['room']}")
    assert record["deal_hash"] in said


@pytest.mark.parametrize("file", ENDINGS, ids=lambda file: file.stem)
def test_so_does_one_of_a_game_that_was_cut_short(command, file):
    assert command(file.read_bytes())[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_record_verifies_however_an_editor_saved_it(encoding):
    text = json.dumps(json.loads(TEXTS["duel"]), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert verify(f"{text}\r\n".encode(encoding)) == verify(TEXTS["duel"].encode())


def test_a_record_can_come_on_stdin(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXTS["show"].encode())))
    assert main(["verify", "-"]) == 0


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        (
            "duel",
            ("deal", "tiles"),
            lambda tiles: tiles[::-1],
            "do not give the record's deal_hash",
        ),
        ("show", ("salt",), "00", "do not give the record's deal_hash"),
        ("duel", ("moves", 2, "seat"), lambda seat: 1 - seat, "move 3 .* nothing to decide"),
        ("show", ("moves", 0, "at_ms"), 1, "move 1 .* the clock has not run out"),
        ("show", ("moves",), lambda moves: moves[:-1], "stop before the game is over"),
        ("show", ("moves",), lambda moves: moves + moves[-1:], "the game is over"),
        ("show", ("result", "scores", 0), 99, r"the moves lead to .*, not to .*\[99"),
        ("duel", ("seats", 0, "name"), "Somebody else", "the checksum shows"),
        ("race", ("assisted",), True, "the checksum shows"),
        ("race", ("comment",), "", "fields that were added"),
        ("race", ("moves", 1, "comment"), "", "fields that were added"),
        ("show", ("format",), 2, "format 2, and this version reads 1"),
        ("show", ("rules",), 7, "played by rules 7"),
        ("show", ("game",), "chess", "no game 'chess'"),
        ("show", ("seats",), [], "not played with 0 seats"),
        ("duel", ("options", "center"), "middle", "options are wrong: center"),
        ("duel", ("moves", 0, "at_ms"), "soon", r"not a whole record.*moves\[0\].at_ms"),
    ],
)
def test_a_changed_record_fails_with_the_most_telling_reason(name, path, value, reason):
    with pytest.raises(BadRecord, match=reason):
        verify(changed(name, path, value))


def test_a_record_replays_under_the_rules_that_it_names(monkeypatch):
    class NobodyWins(Show):
        facts = replace(Show.facts, rules=2)

        def result(self, state):
            return state.result and {**state.result, "winners": [], "reason": "rules 2"}

    monkeypatch.setitem(VERSIONS, ("hidden-patterns", "show", 2), NobodyWins())
    monkeypatch.setitem(MODES, ("hidden-patterns", "show"), NobodyWins())
    assert verify(TEXTS["show"].encode()).rules == 1
    with pytest.raises(BadRecord, match=r"the moves lead to .*rules 2"):
        verify(changed("show", ("rules",), 2, reseal=True))


def test_only_the_hash_seen_in_play_exposes_a_resealed_deal(command):
    seen = json.loads(TEXTS["duel"])["deal_hash"]
    forged = changed("duel", ("deal", "tiles", -1), lambda tile: tile % 4095 + 1, reseal=True)
    assert command(TEXTS["duel"].encode(), "--deal-hash", seen.upper())[0] == 0
    assert command(forged)[0] == 0
    status, said = command(forged, "--deal-hash", seen)
    assert (status, "not the one seen in play" in said) == (1, True)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8, "not JSON"),
        (b"<html>404</html>", "not JSON"),
        (b"\xff\xd8\xff\xe0", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 5_000, "not JSON"),
        (b"[]", "not a game's record"),
        (b'{"format": 1}', "missing required field `room`"),
        (b'{"format": 1, "format": 1}', "same key twice"),
        (b" " * (MAX_BYTES + 1), "over 32 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_record_gets_one_line(command, data, reason):
    status, said = command(data)
    assert (status, said.count("\n")) == (1, 1)
    assert reason in said


@pytest.mark.parametrize(("name", "reason"), [("absent", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_read_gets_one_line(tmp_path, capsys, name, reason):
    assert main(["verify", str(tmp_path / name)]) == 1
    assert reason in capsys.readouterr().err


def test_a_name_cannot_steer_the_terminal(command):
    status, said = command(changed("show", ("seats", 0, "name"), "\x1b[2J\n小明", reseal=True))
    assert (status, r"\x1b[2J\n小明" in said) == (0, True)


@settings(max_examples=300)
@given(st.data())
def test_fuzz_any_changed_value_is_refused(data):
    name = data.draw(st.sampled_from(sorted(TEXTS)))
    path, value = data.draw(st.sampled_from(PATHS[name])), data.draw(JSON)
    if json.dumps(value) != json.dumps(reduce(getitem, path, json.loads(TEXTS[name]))):
        with pytest.raises(BadRecord) as refusal:
            verify(changed(name, path, value))
        assert str(refusal.value).isprintable()


@settings(max_examples=300)
@given(st.data())
def test_fuzz_a_resealed_deal_verifies_or_is_refused_and_nothing_else(data):
    name = data.draw(st.sampled_from(sorted(TEXTS)))
    path = data.draw(st.sampled_from([path for path in PATHS[name] if path[0] == "deal"]))
    try:
        record = verify(changed(name, path, data.draw(JSON), reseal=True))
    except BadRecord as refusal:
        assert "checksum" not in str(refusal)
    else:
        assert record.result == verify(TEXTS[name].encode()).result


@given(st.data())
def test_fuzz_damaged_bytes_are_refused_or_mean_the_same(data):
    whole = TEXTS[data.draw(st.sampled_from(sorted(TEXTS)))].encode()
    start = data.draw(st.integers(0, len(whole)))
    damaged = whole[:start] + data.draw(st.binary()) + whole[start + data.draw(st.integers(0, 9)) :]
    try:
        assert verify(damaged) == verify(whole)
    except BadRecord as refusal:
        assert str(refusal).isprintable()


def test_the_manuals_recipe_for_the_hashes_works(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text()
    recipe = page.split("```python")[1].split("```")[0]
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_bytes(changed("duel", ("seats", 0, "name"), "小明", reseal=True))
    exec(recipe, {})
    Path("game.json").write_bytes(changed("duel", ("seats", 0, "name"), "小明"))
    with pytest.raises(AssertionError):
        exec(recipe, {})
