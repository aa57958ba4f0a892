import asyncio
import subprocess
import sys
import threading

import numpy as np
import pytest

from patternhall import client as package
from patternhall.client import (
    ClientError,
    DrawGoal,
    KingUpdate,
    Pass,
    PickGoal,
    Refused,
    connect,
    run,
)
from patternhall.client.client import FINISHED_KEPT
from patternhall.client.decode import read_update
from patternhall.client.room import BACKLOG, Feed
from patternhall.protocol import requests
from patternhall.protocol.events import GameOver, Started
from patternhall.protocol.pattern_king import KingView, Placed
from tests.client.tools import DUEL, SOLO, in_a_loop, meddling, simple, until
from tests.protocol.test_schema import update as sample_update

pytestmark = pytest.mark.xdist_group("client")


async def simple_async(update):
    return simple(update)


@pytest.mark.parametrize("bot", [simple, simple_async, lambda update: simple_async(update)])
@in_a_loop
async def test_a_bot_is_one_function_and_every_update_is_typed(hall, bot):
    seen = []
    async with connect(hall.url) as client:
        last = await (await client.create(*SOLO)).play(bot, seen.append)
    assert isinstance(last, KingUpdate) and isinstance(last.view, KingView)
    assert last.result.reason == "finished"
    events = [event for update in seen for event in update.events]
    assert sum(isinstance(event, Placed) for event in events) == 19
    assert events[-1] == GameOver()


@in_a_loop
async def test_an_action_may_hold_numpys_integers(hall):
    async with connect(hall.url) as client:
        room = await client.create(*SOLO)
        assert await room.act(PickGoal(slot=np.int64(2)))


@in_a_loop
async def test_a_slow_bot_holds_up_neither_its_connection_nor_other_rooms(hall):
    thinking, go_on = [], threading.Event()

    def slow(update):
        thinking.append(update.room)
        go_on.wait(60)
        return simple(update)

    async with connect(hall.url) as client:
        rooms = [await client.create(*SOLO) for _ in range(40)]
        stuck = [asyncio.create_task(room.play(slow)) for room in rooms]
        try:
            await until(lambda: len(thinking) == len(rooms))
            assert (await (await client.create(*SOLO)).play(simple)).status == "over"
        finally:
            go_on.set()
            for task in stuck:
                task.cancel()


@in_a_loop
async def test_an_answer_to_a_lapsed_prompt_is_dropped(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        room = await client.create(*SOLO)

        async def too_late(update):
            await room.resign()
            await until(lambda: room.update.status == "over")
            return DrawGoal()

        assert (await room.play(too_late)).result.reason == "resigned"
        assert line.count("act") == 0
        assert await room.act(DrawGoal(), prompt=1) is False
        assert await room.act(DrawGoal()) is False


@pytest.mark.parametrize(
    ("bot", "raised", "text"),
    [
        (lambda update: Pass(), Refused, "illegal"),
        (lambda update: None, TypeError, "returns an action"),
        (lambda update: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
@in_a_loop
async def test_a_bots_mistake_is_raised_and_the_game_can_go_on(hall, bot, raised, text):
    async with connect(hall.url) as client:
        room = await client.create(*SOLO)
        with pytest.raises(raised, match=text):
            await room.play(bot)
        assert (await room.play(simple)).result.reason == "finished"


@in_a_loop
async def test_quick_match_and_rematch(hall):
    async def two_games(client):
        first = await client.quick_match("pattern-king")
        await first.play(simple)
        second = await first.rematch()
        return first.update, await second.play(simple)

    async with connect(hall.url) as ada, connect(hall.url) as bo:
        (a1, a2), (b1, b2) = await asyncio.gather(two_games(ada), two_games(bo))
    assert a1.room == b1.room != a2.room == b2.room
    assert a1.rated and {a2.seat, b2.seat} == {0, 1} and a2.result == b2.result


@in_a_loop
async def test_cancelling_a_quick_match_leaves_the_queue(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        waiting = asyncio.create_task(client.quick_match("hidden-patterns"))
        await until(lambda: line.count("queue"))
        waiting.cancel()
        await until(lambda: line.count("unqueue"))


@in_a_loop
async def test_a_spectator_reads_updates_until_it_leaves(hall):
    async with connect(hall.url) as ada, connect(hall.url) as bo, connect(hall.url) as cy:
        room = await ada.create(*DUEL)
        watched = await cy.watch(room.code.lower())
        await bo.join(room.code)
        async for update in watched.updates():
            if Started() in update.events:
                break
        assert (watched.update.seat, watched.update.status) == (None, "playing")
        await watched.leave()
        with pytest.raises(ClientError, match="left"):
            async for _ in watched.updates():
                pass


@in_a_loop
async def test_the_creator_starts_a_race(hall):
    async with connect(hall.url) as ada, connect(hall.url) as bo:
        room = await ada.create("hidden-patterns", "race", ["me", "open", "open"])
        with pytest.raises(Refused, match="illegal"):
            await room.start()
        await bo.join(room.code)
        await room.start()
        await until(lambda: room.update.status == "playing")
        await room.start()


@in_a_loop
async def test_any_request_gets_its_typed_reply_or_a_refusal(hall):
    async with connect(hall.url, name="Ada") as client:
        assert (await client.request(requests.Rename("Bo"))).player == client.player
        assert (client.player.name, client.player.bot) == ("Bo", True)
        with pytest.raises(Refused) as refusal:
            await client.join("NOWHERE")
        assert refusal.value.code == "no_room"
        with pytest.raises(ValueError, match="4096"):
            await client.request(requests.Rename("x" * 5000))
        assert (await client.request(requests.Profile())).rooms == []


@in_a_loop
async def test_finished_rooms_and_unread_updates_are_bounded(hall):
    async with meddling(hall.url) as line, connect(line.url) as client:
        for _ in range(FINISHED_KEPT + 2):
            await (await client.create(*SOLO)).resign()
        await until(lambda: len(client._feeds) == FINISHED_KEPT and line.count("leave") >= 2)
    feed = Feed()
    for number in range(BACKLOG + 1):
        feed.put(number)
    assert (feed.unread[0], feed.unread[-1]) == (1, BACKLOG)


def test_what_a_later_server_adds_is_left_out_or_left_plain():
    events = [{"type": "fanfare"}, {"type": "started"}]
    assert read_update(sample_update(*DUEL, events=events, new=1)).events == [Started()]
    unknown = read_update(sample_update(*DUEL, events=events, view={"x": 1}) | {"game": "go"})
    assert (unknown.view, unknown.events) == ({"x": 1}, events)


def test_run_plays_one_game_and_exits_with_one_line(hall, monkeypatch):
    monkeypatch.setenv("PATTERNHALL_URL", hall.url)
    assert run(simple, *SOLO).result.reason == "finished"
    with pytest.raises(SystemExit, match="malformed: 'chess' is no game"):
        run(simple, "chess", "blitz")


def test_importing_it_loads_neither_twisted_nor_numpy():
    script = f"import sys, {package.__name__}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "websockets" in loaded and not {"twisted", "numpy", "autobahn"} & set(loaded)
