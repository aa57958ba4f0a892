"""The player is never lost with the request, the reply or the process."""

import asyncio

import pytest

from patternhall.client import connect
from patternhall.protocol import requests
from tests.client.tools import in_a_loop, meddling, until


@pytest.mark.parametrize("lost", ["request", "reply"])
@in_a_loop
async def test_a_cut_connection_is_survived(hall, tmp_path, lost):
    file = tmp_path / "tokens"
    async with meddling(hall.url) as line, connect(line.url, token_file=file) as ada:
        player, old = ada.player, ada.token
        if lost == "reply":
            line.lose_reply("replace_token")
        else:
            line.lose("client", lambda message: message["type"] == "replace_token")
        new = (await ada.request(requests.ReplaceToken())).token
        assert line.count("replace_token") == 2
        assert (ada.player, ada.token) == (player, new) and new != old
    assert file.read_text() == f"{line.url} {new}\n"


@in_a_loop
async def test_a_program_that_ends_without_the_reply_is_the_same_player_next_time(hall, tmp_path):
    file = tmp_path / "tokens"
    async with meddling(hall.url) as line:
        async with connect(line.url, token_file=file) as ada:
            line.lose_reply("replace_token")
            line.down = True
            replacing = asyncio.create_task(ada.request(requests.ReplaceToken()))
            await until(lambda: len(line.received) == 2)
            replacing.cancel()
        line.down = False
        async with connect(line.url, token_file=file) as again:
            assert again.player == ada.player and again.token != ada.token
    assert file.read_text() == f"{line.url} {again.token}\n"


@in_a_loop
async def test_a_rename_reaches_another_client_of_the_player(hall):
    async with connect(hall.url) as one, connect(hall.url, token=one.token) as other:
        await one.request(requests.Rename("Ada"))
        await other.request(requests.Ping())
        assert other.player.name == "Ada"
