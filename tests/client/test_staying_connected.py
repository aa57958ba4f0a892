import asyncio
import socket
import stat

import pytest

from patternhall.client import ClientError, Disconnected, DrawGoal, Refused, connect, reconnect
from patternhall.client.reconnect import LONGEST_WAIT_SECONDS, backoff
from patternhall.protocol import requests
from patternhall.tools.harness.private_server import PrivateServer
from tests.client.tools import DUEL, SOLO, in_a_loop, meddling, simple, until

pytestmark = pytest.mark.xdist_group("client")


@in_a_loop
async def test_a_lost_reply_repeats_nothing(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        line.lose_reply("create")
        room = await client.create(*SOLO)
        assert [each.room for each in (await client.request(requests.Profile())).rooms] == [
            room.code
        ]
        line.lose_reply("act")
        assert await room.act(DrawGoal()) is True
        line.lose_reply("resign")
        await room.resign()
        await until(lambda: room.update.status == "over")
        assert len(room.update.view.goals[0]) == 1
        assert [line.count(kind) for kind in ("hello", "create", "act", "resign")] == [4, 2, 2, 2]


@in_a_loop
async def test_a_request_that_is_unsafe_to_repeat_is_not(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        line.lose("client", lambda message: message["type"] == "delete_player")
        with pytest.raises(Disconnected, match="before the answer"):
            await client.request(requests.DeletePlayer())
        await client.request(requests.Ping())
        assert line.count("delete_player") == 1


@in_a_loop
async def test_resigning_without_a_seat_is_refused_but_a_lost_reply_is_not(hall):
    async with connect(hall.url) as ada, meddling(hall.url) as line, connect(line.url) as bo:
        race = await ada.create("hidden-patterns", "race", ["me", "open", "open"])
        with pytest.raises(Refused, match="not_seated"):
            await (await bo.watch(race.code)).resign()
        seated = await bo.join(race.code)
        line.lose_reply("resign")
        await seated.resign()
        assert line.count("resign") == 3
        await until(lambda: race.update.seats[1] is None)


@pytest.mark.parametrize("matched", [False, True])
@in_a_loop
async def test_a_quick_match_survives_a_drop(hall, matched):
    async with meddling(hall.url) as line, connect(line.url) as ada, connect(hall.url) as bo:
        if matched:
            line.lose("server", lambda message: message["type"] == "update")
        else:
            line.lose_reply("queue")
        waiting = asyncio.create_task(ada.quick_match("pattern-king"))
        await until(lambda: line.count("queue") == (1 if matched else 2))
        room = await bo.quick_match("pattern-king")
        assert (await waiting).code == room.code
        assert line.count("hello") == 2
        await room.resign()


@in_a_loop
async def test_the_lobby_is_followed_across_a_drop(hall):
    pages = []
    async with meddling(hall.url) as line, connect(line.url, on_notice=pages.append) as client:
        await client.request(requests.Lobby(mode="duel", status="waiting"))
        line.links[0].cut()
        room = await client.create(*DUEL, public=True)
        await until(lambda: pages and room.code in [each.room for each in pages[-1].rooms])


@in_a_loop
async def test_patience_runs_out_for_all_who_wait(hall):
    async with meddling(hall.url) as line, connect(line.url, patience=0.5) as client:
        room = await client.create(*DUEL)
        line.down = True
        line.links[0].cut()
        for waiting in (room.play(simple), client.request(requests.Ping())):
            with pytest.raises(Disconnected, match="gave up"):
                await waiting


@pytest.mark.parametrize(("room", "starting_s"), [("ANY", 0), ("", 1000)])
@in_a_loop
async def test_a_first_connection_is_tried_again(hall, monkeypatch, room, starting_s):
    refusals, open_socket = [ConnectionRefusedError()] * 2, reconnect.open_socket

    def not_up_yet(url):
        if refusals:
            raise refusals.pop()
        return open_socket(url)

    monkeypatch.setenv("PATTERNHALL_ROOM", room)
    monkeypatch.setattr(reconnect, "STARTING_SECONDS", starting_s)
    monkeypatch.setattr(reconnect, "open_socket", not_up_yet)
    async with connect(hall.url) as client:
        assert (refusals, client.player.bot) == ([], True)


@in_a_loop
async def test_a_wrong_address_fails_without_using_up_patience(hall, monkeypatch):
    monkeypatch.setattr(reconnect, "STARTING_SECONDS", 0.1)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        closed = f"ws://127.0.0.1:{unheard.getsockname()[1]}/ws"
        for url in (closed, hall.url + "x", hall.http_url):
            with pytest.raises(Disconnected, match=url):
                async with connect(url, patience=1000):
                    pass


@in_a_loop
async def test_a_token_file_keeps_the_player_for_its_own_server_only(hall, tmp_path):
    file = tmp_path / "new" / "tokens"
    async with connect(hall.url, token_file=file) as first:
        room = await first.create(*SOLO)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    async with meddling(hall.url) as line, connect(line.url, token_file=file) as elsewhere:
        assert elsewhere.player != first.player
    async with connect(hall.url, token_file=file) as again:
        assert (again.player, again.unfinished) == (first.player, [room.code])


@in_a_loop
async def test_a_replaced_token_is_saved_and_the_old_one_is_sent_away(hall, tmp_path):
    file = tmp_path / "tokens"
    async with connect(hall.url, token_file=file) as ada, connect(hall.url, token=ada.token) as old:
        room = await old.create(*DUEL)
        await ada.request(requests.ReplaceToken())
        with pytest.raises(Disconnected) as ending:
            await room.play(simple)
        assert ending.value.close_code == 4001
    assert file.read_text() == f"{hall.url} {ada.token}\n" and ada.token != old.token


@in_a_loop
async def test_a_bad_token_file_is_named_and_left_alone(hall, tmp_path):
    file = tmp_path / "tokens"
    for text in (f"{hall.url} wrong\n", "one two three\n"):
        file.write_text(text)
        with pytest.raises(ClientError, match=str(file)):
            async with connect(hall.url, token_file=file):
                pass
        assert file.read_text() == text


@in_a_loop
async def test_a_tools_server_adds_no_token(hall, tmp_path, monkeypatch):
    monkeypatch.setenv("PATTERNHALL_ROOM", "ANY")
    async with connect(hall.url, token_file=tmp_path / "tokens"):
        assert list(tmp_path.iterdir()) == []


@in_a_loop
async def test_many_rooms_outlive_a_kill_and_keep_to_the_rate(tmp_path):
    flags = ["--workers", "0", "--messages-per-second", "40", "--rooms-per-player", "8"]
    with PrivateServer(tmp_path, flags) as server:
        async with connect(server.url) as client:
            rooms = [await client.create(*SOLO) for _ in range(8)]
            async with connect(server.url, token=client.token, patience=1) as hasty:
                with pytest.raises(Refused) as refusal:
                    await hasty.create(*SOLO)
            assert (refusal.value.limit, refusal.value.retry_ms > 0) == ("rooms_per_player", True)
            server.kill()
            games = asyncio.gather(*(room.play(simple) for room in rooms))
            await asyncio.to_thread(server.start)
            assert {last.result.reason for last in await games} == {"finished"}


@in_a_loop
async def test_a_burst_far_over_the_rate_is_not_taken_for_a_flood(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        await asyncio.gather(*(client.request(requests.Ping()) for _ in range(650)))
        refused = sum(message["type"] == "error" for message in line.received)
        assert line.count("hello") == 1
        assert line.count("ping") == 650 + refused and refused <= 200


def test_waits_double_to_a_ceiling():
    waits = [wait for wait, _ in zip(backoff(), range(20), strict=False)]
    assert waits[0] <= 0.1 and waits[3] >= 0.4
    assert LONGEST_WAIT_SECONDS / 2 <= waits[-1] <= LONGEST_WAIT_SECONDS
