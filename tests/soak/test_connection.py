"""The raw connection, against a server that misbehaves."""

import asyncio

import pytest
from websockets.asyncio.server import serve

from patternhall.tools.soak import connection
from patternhall.tools.soak.connection import Dropped, Identity, RawConnection
from patternhall.tools.soak.transcript import Transcript, encode
from patternhall.tools.soak.violation import Halt


def say_hello_to(answer):
    async def attend(socket):
        await socket.recv()
        await answer(socket)

    async def scenario():
        async with serve(attend, "127.0.0.1", 0) as server:
            port = server.sockets[0].getsockname()[1]
            connection = await RawConnection.open(f"ws://127.0.0.1:{port}", Transcript("bot"))
            try:
                await connection.hello(Identity())
            finally:
                connection.abort()

    asyncio.run(scenario())


@pytest.mark.parametrize(
    ("code", "slow_s", "raised"), [(1012, 600, Dropped), (1008, 600, Halt), (1008, 0, Dropped)]
)
def test_a_close_that_blames_us_counts_unless_hello_really_was_slow(
    monkeypatch, code, slow_s, raised
):
    monkeypatch.setattr(connection, "SLOW_HELLO_S", slow_s)
    with pytest.raises(raised):
        say_hello_to(lambda socket: socket.close(code))


@pytest.mark.parametrize(
    ("frame", "objection"),
    [
        (b"\xc1", "no msgpack map"),
        (encode({"type": "ok", "id": 9}), "no request was waiting"),
        (encode({"type": "error", "id": 1, "code": "malformed", "message": ""}), "refused as"),
    ],
)
def test_a_wrong_answer_halts_the_game(frame, objection):
    with pytest.raises(Halt, match=objection):
        say_hello_to(lambda socket: socket.send(frame))


def test_a_cut_lets_a_new_guest_learn_their_token_first():
    identity, opened = Identity(), []

    async def attend(socket):
        await socket.recv()
        opened[0].cut()
        await socket.send(encode({"type": "ok", "id": 1, "token": "T", "player": {"id": "P"}}))
        await socket.wait_closed()

    async def scenario():
        async with serve(attend, "127.0.0.1", 0) as server:
            url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            opened.append(await RawConnection.open(url, Transcript("bot")))
            await opened[0].hello(identity)
            with pytest.raises(Dropped):
                await opened[0].receive()

    asyncio.run(scenario())
    assert identity.token == "T"
