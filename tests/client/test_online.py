"""`stay_online`, in a process of its own, against players who use the plain client."""

import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path

import pytest

from patternhall.client import Pass, Refused, connect
from patternhall.protocol.presence import Online
from patternhall.protocol.tournaments import RemoveEntrant
from patternhall.tools.harness.private_server import PrivateServer
from tests.client.tools import in_a_loop, simple, until

pytestmark = pytest.mark.xdist_group("online")

KING = "pattern-king"
ROOT = Path(__file__).parents[2]
SCRIPT = """
import sys, time
from patternhall.client import online_bot, stay_online
from tests.client.tools import simple
def stuck(update):
    print('stuck', file=sys.stderr, flush=True)
    time.sleep(600)
async def stuck_in_the_loop(update):
    stuck(update)
online_bot.START_SECONDS = {start_seconds}
stay_online({bot}, {game!r}, token_file="tokens", {arguments})
"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    flags = ["--workers", "0", "--unlimited"]
    with PrivateServer(tmp_path_factory.mktemp("hall"), flags) as running:
        yield running


class Running:
    def __init__(self, process):
        self.process, self.log = process, ""

    async def says(self, words):
        """Reads on to the next line with these words."""
        while True:
            line = (await self.process.stderr.readline()).decode()
            self.log += line
            assert line, self.log
            if words in line:
                return line

    async def online(self):
        return (await self.says("online as")).split()[-1]


@pytest.fixture
def start(hall, tmp_path):
    @contextlib.asynccontextmanager
    async def running(arguments="", bot="simple", game=KING, start_seconds=30, words=None):
        script = SCRIPT.format(**locals())
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            *(words or ["-c", script]),
            cwd=tmp_path,
            env=os.environ | {"PATTERNHALL_URL": hall.url, "PYTHONPATH": str(ROOT)},
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            yield Running(process)
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    return running


async def reason(room):
    return (await room.play(simple)).result.reason


async def started(room):
    await until(lambda: room.update.status != "waiting")
    assert room.update.status == "playing"
    return room


async def queued(client, bots):
    while (await client.request(Online())).queued_bots.get(KING, 0) != bots:
        await asyncio.sleep(0.02)


@in_a_loop
async def test_its_rule_judges_challenges_and_rematches(hall, start):
    rule = "accept=lambda o: 60 // (o.options['turn_seconds'] - 10) and o.rematches + o.games < 2"
    async with start(rule) as bot, connect(hall.url) as ada:
        me = await bot.online()
        assert await reason(await ada.challenge(me, "hidden-patterns")) == "closed"
        for seconds in (600, 10):  # The rule says no to one, and fails on the other.
            room = await ada.challenge(me, KING, options={"turn_seconds": seconds})
            assert await reason(room) == "closed"
        await bot.says("ZeroDivisionError")
        first = await started(await ada.challenge(me, KING))
        second = await started(await ada.challenge(me, KING))
        assert await reason(await ada.challenge(me, KING)) == "closed"
        assert [await reason(first), await reason(second)] == ["finished"] * 2
        again = await first.rematch()
        assert await reason(again) == "finished"
        unwanted = await again.rematch()
        await bot.says("declining the rematch")
        assert unwanted.update.status == "waiting"


@in_a_loop
async def test_offers_wait_for_a_place_and_go_before_the_queue(hall, start):
    async with start("at_once=1, queue=True") as bot, connect(hall.url) as ada:
        me = await bot.online()
        await queued(ada, 1)
        first = await started(await ada.challenge(me, KING))
        await queued(ada, 0)
        withdrawn = await ada.challenge(me, KING)
        # The bot reads in order, and never hears of a challenge that ends before it is read.
        assert await reason(await ada.challenge(me, "hidden-patterns")) == "closed"
        await withdrawn.resign()
        await bot.says(f"{withdrawn.code}: declining")
        second = await ada.challenge(me, KING)

        def alone(update):
            assert second.update.status == "waiting"
            return simple(update)

        await first.play(alone)
        await started(second)
        await (await first.rematch()).resign()
        renewed = await first.rematch()
        assert [await reason(second), await reason(renewed)] == ["finished"] * 2
        for _ in range(2):
            assert await reason(await ada.quick_match(KING)) == "finished"


@in_a_loop
async def test_a_challenger_who_goes_away_does_not_keep_the_place(hall, start):
    async with start("at_once=1", start_seconds=0.5) as bot, connect(hall.url) as ada:
        me = await bot.online()
        first = await started(await ada.challenge(me, KING))
        await (await ada.challenge(me, KING)).leave()
        await first.resign()
        await bot.says("did not come")
        assert await reason(await ada.challenge(me, KING, options={"center": "wild"})) == "finished"


@in_a_loop
async def test_a_slow_game_takes_no_place_and_does_not_delay_a_stop(hall, start):
    async with start("at_once=1") as bot, connect(hall.url) as ada:
        me = await bot.online()
        slow = await started(await ada.challenge(me, KING, slow=True))
        assert await reason(await ada.challenge(me, KING)) == "finished"
        with pytest.raises(Refused, match="14 days"):
            await slow.end_game()
        bot.process.terminate()
        assert await bot.process.wait() == 0
        assert (slow.update.status, slow.update.clock_ms) == ("playing", None)


@in_a_loop
async def test_it_returns_after_a_restart_of_either_side(hall, start):
    async with connect(hall.url) as ada:
        async with start() as bot:
            me = await bot.online()
            room = await started(await ada.challenge(me, KING))
            bot.process.send_signal(signal.SIGINT)
            await bot.says("stopping once")
            bot.process.send_signal(signal.SIGINT)
            assert await bot.process.wait() == 0
        async with start() as bot:
            await bot.online()
        while_away = await ada.challenge(me, KING)
        async with start("queue=True") as bot:
            assert await bot.online() == me
            assert await reason(while_away) == "finished"
            await queued(ada, 1)
            await asyncio.to_thread(hall.kill)
            await asyncio.to_thread(hall.start)
            assert await reason(room) == "finished"
            assert await reason(await ada.quick_match(KING)) == "finished"
            assert await reason(await ada.challenge(me, KING)) == "finished"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@in_a_loop
async def test_a_signal_lets_it_finish_its_games_and_take_no_more(hall, start, stop):
    async with start("at_once=2") as bot, connect(hall.url) as ada:
        me = await bot.online()
        rooms = [await started(await ada.challenge(me, KING)) for _ in range(2)]
        waiting = await ada.challenge(me, KING)
        bot.process.send_signal(stop)
        assert await reason(waiting) == "closed"
        with pytest.raises(Refused, match="forbidden"):
            while True:
                assert await reason(await ada.challenge(me, KING)) == "closed"
        assert [await reason(room) for room in rooms] == ["finished"] * 2
        assert await bot.process.wait() == 0


@in_a_loop
async def test_a_bot_that_fails_resigns_and_stops_at_the_third_time(hall, start):
    async with start(bot="lambda update: 1 / 0") as bot, connect(hall.url) as ada:
        me = await bot.online()
        for _ in range(3):
            assert await reason(await ada.challenge(me, KING)) == "resigned"
            await bot.says("ZeroDivisionError")
        await bot.says("patternhall: the bot failed in 3 games in a row")
        assert await bot.process.wait() == 1


@in_a_loop
async def test_the_example_plays_a_tournament_and_starts_again_after_it(hall, start):
    async with connect(hall.url) as ada, connect(hall.url) as bo:
        cup = await ada.create_tournament("Cup", KING, "round-robin")
        words = [ROOT / "examples/online_bot.py", cup.code]
        async with start(words=words) as bot:
            await bot.online()
            await cup.enter()
            other = await bo.enter(cup.code)
            await cup.start()
            page, _ = await asyncio.gather(cup.play(simple), other.play(simple))
            assert len(page.rooms) == 3
            for _ in range(2):
                await bot.says("reason='finished'")
        async with start(words=words) as bot:
            await bot.online()


@pytest.mark.parametrize("function", ["stuck", "stuck_in_the_loop"])
@in_a_loop
async def test_the_second_signal_stops_a_bot_that_is_stuck(hall, start, function):
    async with start(bot=function) as bot, connect(hall.url) as ada:
        room = await started(await ada.challenge(await bot.online(), KING))
        await room.act(simple(room.update))
        await bot.says("stuck")
        bot.process.send_signal(signal.SIGINT)
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.process.wait() == 0


@in_a_loop
async def test_a_game_ends_and_is_logged_though_the_bot_is_stuck(hall, start):
    async with start(bot="stuck") as bot, connect(hall.url) as ada:
        room = await started(await ada.challenge(await bot.online(), KING))
        await room.act(simple(room.update))
        await bot.says("stuck")
        await room.resign()
        await bot.says(f"{room.code}: over, won")
        bot.process.send_signal(signal.SIGINT)
        assert await bot.process.wait() == 0


@in_a_loop
async def test_it_leaves_its_tournament_as_it_stops_and_starts_though_removed(hall, start):
    async with connect(hall.url) as ada:
        cup = await ada.create_tournament("Cup", KING, "swiss")
        async with start(f"tournament={cup.code!r}") as bot:
            await bot.online()
            assert (await cup.page()).about.entrants == 1
            bot.process.send_signal(signal.SIGINT)
            assert await bot.process.wait() == 0
        assert (await cup.page()).about.entrants == 0
        async with start(f"tournament={cup.code!r}") as bot:
            await ada.request(RemoveEntrant(cup.code, await bot.online()))
        async with start(f"tournament={cup.code!r}") as bot:
            await bot.says("has removed you")
            await bot.online()


@in_a_loop
async def test_the_bridge_stays_online_and_outlives_a_game_that_its_program_declines(hall, start):
    words = ["-m", "patternhall.cli", "bridge", "--", "perl", ROOT / "examples/line_bot.pl"]
    async with start(words=words) as bot, connect(hall.url) as ada:
        me = await bot.online()
        rooms = [await started(await ada.challenge(me, KING)) for _ in range(2)]
        show = await ada.challenge(me, "hidden-patterns")
        assert await asyncio.gather(*map(reason, rooms)) == ["finished"] * 2
        await show.play(lambda update: Pass())
        await bot.says("does not play show")
        assert await reason(await rooms[0].rematch()) == "finished"
        assert "Traceback" not in bot.log


@pytest.mark.parametrize(
    ("mistake", "named"),
    [({"game": "chess"}, "chess"), ({"arguments": "tournament='2222222222'"}, "no_room")],
)
@in_a_loop
async def test_a_mistake_gets_one_line(start, mistake, named):
    async with start(**mistake) as bot:
        (line,) = (await bot.process.stderr.read()).decode().splitlines()
        assert line.startswith("patternhall: ") and named in line
        assert await bot.process.wait() == 1


@in_a_loop
async def test_a_tool_can_hand_it_one_room(hall, start, monkeypatch):
    async with connect(hall.url) as ada:
        room = await ada.create(KING, "duel", ["me", "open"])
        monkeypatch.setenv("PATTERNHALL_ROOM", room.code)
        async with start() as bot:
            assert (await reason(room), await bot.process.wait()) == ("finished", 0)
