import random
from typing import get_args

import msgspec
import pytest
from jsonschema import Draft202012Validator

from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import Setup
from patternhall.protocol import replies
from patternhall.protocol.exchanges import REQUESTS, reply_to
from patternhall.protocol.schema import protocol_schema

SCHEMA = protocol_schema()
valid = Draft202012Validator(SCHEMA).is_valid


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def first_view(game, mode):
    rules = MODES[game, mode]
    options = rules.options({}, False)
    setup = Setup(options, (None,) * rules.facts.seats[0])
    return plain(rules.view(rules.start(rules.deal(random.Random(1), options), setup), 0, 0))


def update(game, mode, **changes):
    seat = {"id": "a", "name": "Ada", "kind": "bot", "connected": True}
    return {
        "type": "update",
        "room": "R",
        "game": game,
        "mode": mode,
        "options": {},
        "seq": 1,
        "status": "playing",
        "seat": 0,
        "seats": [seat, None],
        "clock_ms": None,
        "view": first_view(game, mode),
        "events": [{"type": "started"}],
        "deal_hash": "00",
        "prompt": None,
        "result": None,
        **changes,
    }


def test_it_is_a_json_schema():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(("game", "mode"), MODES)
def test_each_mode_has_its_own_view_events_and_actions(game, mode):
    view = first_view(game, mode)
    assert valid(update(game, mode))
    assert valid(update(game, mode, view=view | {"new": 1}, new=1))
    assert not valid(update(game, mode, view=view | {"phase": "nap"}))
    assert not valid(update(game, mode, events=[{"type": "forfeited", "seat": "0"}]))
    for name in view:
        assert not valid(update(game, mode, view={k: v for k, v in view.items() if k != name}))
    for other in MODES:
        if first_view(*other).keys() != view.keys():
            assert not valid(update(game, mode, view=first_view(*other)))
    own, foreign = ("end", "place") if game == "hidden-patterns" else ("place", "end")
    assert valid(update(game, mode, prompt={"number": 1, "actions": [own]}))
    assert not valid(update(game, mode, prompt={"number": 1, "actions": [foreign]}))


@pytest.mark.parametrize("wrong", [[0, 0], [0, 0, 1, 1], [0, 0, "1"], []], ids=str)
def test_a_goals_hex_is_three_integers(wrong):
    view = first_view("pattern-king", "duel")
    view["goal_row"][0]["hexes"][0] = wrong
    assert not valid(update("pattern-king", "duel", view=view))


def test_a_replay_step_is_typed():
    view = first_view("hidden-patterns", "show")
    page = {"type": "ok", "id": 1, "total": 1}
    assert valid(page | {"steps": [{"at_ms": 0, "view": view, "events": []}]})
    assert not valid(page | {"steps": [{"at_ms": 0, "view": view | {"round": "1"}, "events": []}]})
    assert not valid(page | {"steps": [{"at_ms": 0, "view": view, "events": [{"type": "nap"}]}]})


@pytest.mark.parametrize(
    "message",
    [
        {"type": "hello"},
        {"type": "hello", "id": None, "name": None, "bot": None, "new": [1]},
        {"type": "history", "limit": None},
        {"type": "act", "room": "R", "prompt": 1, "action": {"type": "place", "cell": 0}},
        {"type": "ok", "id": 1},
        {"type": "ok", "id": 1, "new": 1},
        {"type": "ok", "id": 1, "room": "R", "seat": None},
        {"type": "error", "code": "limit", "message": "", "retry_ms": 5},
        {"type": "lobby", "rooms": [], "total": 0},
    ],
    ids=str,
)
def test_accepts(message):
    assert valid(message)


@pytest.mark.parametrize(
    "message",
    [
        {},
        {"type": "dance"},
        {"type": "join"},
        {"type": "join", "room": None},
        {"type": "hello", "id": "1"},
        {"type": "act", "room": "R", "prompt": 1, "action": {"type": "place", "cell": 19}},
        {"type": "act", "room": "R", "prompt": 1, "action": {"type": "dance"}},
        {"type": "ok"},
        {"type": "ok", "id": 1, "room": 7},
        {"type": "ok", "id": 1, "room": "R", "seat": "0"},
        {"type": "ok", "id": 1, "player": {"id": "a"}, "token": "t", "rooms": []},
        {"type": "error", "code": "oops", "message": ""},
    ],
    ids=str,
)
def test_refuses(message):
    assert not valid(message)


@pytest.mark.parametrize("request_type", REQUESTS)
def test_a_request_is_answered_as_its_docstring_says(request_type):
    assert f"Reply: {reply_to(request_type).__name__}" in " ".join(request_type.__doc__.split())


def test_every_reply_and_error_code_is_in_the_schema():
    assert {ok.__name__ for ok in replies.Ok.__subclasses__()} <= SCHEMA["$defs"].keys()
    assert set(SCHEMA["$defs"]["ErrorCode"]["enum"]) == set(get_args(replies.Code))
