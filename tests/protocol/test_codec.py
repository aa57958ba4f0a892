import tracemalloc

import msgpack
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from patternhall.protocol import codec
from patternhall.protocol.codec import MAX_DEPTH, decode_request, encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.exchanges import REQUESTS
from patternhall.protocol.requests import Hello, Ping, Request
from patternhall.protocol.schema import protocol_schema
from patternhall.protocol.values import MAX_INTEGER

SHAPES = protocol_schema()["$defs"]
ACTIONS = ["answer", "pass", "place", "burn", "dance"]

json_scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(0, 20),
    st.integers(-(2**63), 2**64 - 1),
    st.text(max_size=5),
    st.sampled_from(["waiting", "x" * 129, 0.5]),
)
scalars = json_scalars | st.floats() | st.binary(max_size=3) | st.just(msgpack.Timestamp(0))


def values(leaves, keys):
    actions = st.fixed_dictionaries(
        {"type": st.sampled_from(ACTIONS)},
        optional=dict.fromkeys(["square", "slot", "cell"], leaves),
    )
    return (
        leaves | actions | st.lists(leaves, max_size=3) | st.dictionaries(keys, leaves, max_size=2)
    )


def near_requests(value):
    def of(shape):
        tag = {"type": st.just(shape.__struct_config__.tag)}
        return st.fixed_dictionaries(tag, optional=dict.fromkeys(shape.__struct_fields__, value))

    return st.one_of(map(of, REQUESTS))


def outcome(frame):
    """A Request or an Error, either of which can be sent on."""
    try:
        result = decode_request(frame)
        assert isinstance(result, Request)
    except Refusal as refusal:
        result = refusal.error
        assert result.code in ("malformed", "unknown_type")
        assert len(result.message) < 500 and result.message.isprintable()
    encode(result)
    return result


def outcome_of(fields):
    return outcome(msgpack.packb(fields))


@settings(max_examples=300)
@given(st.binary(max_size=60))
def test_any_bytes_give_a_request_or_a_refusal(frame):
    outcome(frame)


@settings(max_examples=250)
@given(near_requests(values(scalars, scalars)))
def test_any_fields_give_a_request_or_a_refusal(fields):
    outcome_of(fields)


@pytest.mark.parametrize(
    "action", [{"type": "answer", "square": "C7"}, {"type": "place", "cell": 3, "slot": None}]
)
def test_the_short_way_for_an_act_agrees_with_the_long_one(action, monkeypatch):
    def decline(frame):
        raise ValueError

    good = {"type": "act", "id": 1, "room": "ABCDEFGHJK", "prompt": 2, "action": action}
    odd = [None, True, 1, -1, 19, 1.0, 2**53 + 1, "1", "x" * 129, b"C7", [], {}, "leave", "pass"]
    odd += [msgpack.Timestamp(0), msgpack.ExtType(1, b"x"), list(action.values())]

    def varied(fields):
        for name in fields:
            yield {key: value for key, value in fields.items() if key != name}
            yield from ({**fields, name: value} for value in odd)
        for value in [*odd, {1: 1}, [1, {"a": None}]]:
            yield {**fields, "unknown": value}
        yield {**fields, 1: 1}
        yield dict(reversed(fields.items()))

    requests = [*varied(good), *({**good, "action": each} for each in varied(action))]
    whole = msgpack.packb(good)
    frames = [*map(msgpack.packb, requests), whole, whole[:-1], whole + b"\0"]
    short = list(map(outcome, frames))
    monkeypatch.setattr(codec, "_decode_usual", decline)
    assert short == list(map(outcome, frames))
    assert sum(isinstance(each, Request) for each in short) > 5


def test_every_change_of_one_byte_gives_a_request_or_a_refusal():
    action = {"type": "place", "cell": 3}
    frame = msgpack.packb({"type": "act", "id": 1, "room": "R", "prompt": 1, "action": action})
    assert isinstance(outcome(frame), Request)
    for at in range(len(frame)):
        assert outcome(frame[:at]).code == "malformed"
        for byte in range(256):
            outcome(frame[:at] + bytes([byte]) + frame[at + 1 :])


@settings(max_examples=250)
@given(near_requests(values(json_scalars, st.text(max_size=3))))
def test_the_schema_and_the_decoder_accept_the_same_requests(fields):
    name = next(r.__name__ for r in REQUESTS if r.__struct_config__.tag == fields["type"])
    schema = Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SHAPES})
    assert schema.is_valid(fields) == isinstance(outcome_of(fields), Request)


def test_nil_is_absent_and_unknown_fields_are_ignored():
    assert outcome_of({"type": "hello", "bot": None, "id": None, "new": [{}]}) == Hello()


@pytest.mark.parametrize(
    "full", [lambda n: [0] * n, lambda n: dict.fromkeys(map(str, range(n)))], ids=["array", "map"]
)
def test_an_unknown_field_is_ignored_however_many_items_it_has(full):
    assert outcome_of({"type": "ping", "x": full(500)}) == Ping()


@pytest.mark.parametrize("value", [{1: 2}, msgpack.ExtType(1, b"x")])
def test_a_request_that_cannot_be_unpacked_is_still_answered_by_its_id(value):
    error = outcome_of({"type": "ping", "x": value, "id": 7})
    assert (error.code, error.id) == ("malformed", 7)


@pytest.mark.parametrize("header", [b"\x91", b"\xdc\x00\x40", b"\xdd\xff\xff\xff\xff", b"\x81\xa0"])
def test_deep_or_huge_headers_cost_little_memory(header):
    frame = header * (4096 // len(header))
    tracemalloc.start()
    error = outcome(frame)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert error.code == "malformed"
    assert peak < 1 << 20


def test_nesting_is_allowed_up_to_its_limit():
    value = 0
    for _ in range(MAX_DEPTH - 1):
        value = [value]
    assert outcome_of({"type": "ping", "x": value}) == Ping()
    assert str(MAX_DEPTH) in outcome_of({"type": "ping", "x": [value]}).message


@pytest.mark.parametrize("depth", [40, 900, 4000])
@pytest.mark.parametrize("field", ["x", "options", "seats", "type", "id"])
def test_deep_nesting_is_refused(field, depth):
    fields = {"type": "create", "game": "g", "mode": "m", field: "HOLE"}
    deep = b"\x81\xa1k" + b"\x91" * depth + b"\x00"
    assert outcome(msgpack.packb(fields).replace(b"\xa4HOLE", deep)).code == "malformed"


@pytest.mark.parametrize(
    "value", [msgpack.ExtType(1, b""), msgpack.ExtType(1, b"x"), msgpack.Timestamp(0), {b"k": 1}]
)
def test_what_is_not_a_protocol_value_is_refused(value):
    fields = {"type": "create", "game": "g", "mode": "m", "options": {"center": value}}
    assert outcome_of(fields).code == "malformed"


@pytest.mark.parametrize(
    ("given_id", "echoed"),
    [(7, 7), (-MAX_INTEGER, -MAX_INTEGER), (MAX_INTEGER + 1, None), (True, None), ("7", None)],
)
def test_a_refusal_has_the_id_if_that_is_usable(given_id, echoed):
    for kind in ("join", "dance"):
        assert outcome_of({"type": kind, "id": given_id}).id == echoed


def test_a_refusal_does_not_repeat_wild_text():
    wild = "\x1b[2J\n" * 100
    action = {"type": "act", "room": "R", "prompt": 1, "action": {"type": wild}}
    for fields in ({"type": wild}, action, {"type": "lobby", "status": wild}):
        assert "\x1b" not in outcome_of(fields).message


def test_what_is_encoded_is_decoded():
    hello = Hello("Ада", bot=True, id=3)
    assert decode_request(encode(hello)) == hello
    assert msgspec.msgpack.decode(encode(Ping())) == {"type": "ping"}
