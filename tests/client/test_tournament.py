import asyncio

from patternhall.client import connect
from patternhall.protocol.tournaments import TournamentChanged
from patternhall.tools.harness.private_server import PrivateServer
from tests.client.tools import in_a_loop, simple


@in_a_loop
async def test_bots_play_a_tournament_through_a_crash(tmp_path):
    notices = []
    with PrivateServer(tmp_path, ["--workers", "0", "--unlimited"]) as server:
        async with (
            connect(server.url, on_notice=notices.append) as ada,
            connect(server.url) as bo,
            connect(server.url) as cy,
        ):
            cup = await ada.create_tournament("Cup", "pattern-king", "round-robin", listed=True)
            await cup.enter()
            others = [await each.enter(cup.code.lower()) for each in (bo, cy)]
            waiting = asyncio.create_task(bo.quick_match("pattern-king"))
            await cup.start()
            playing = asyncio.gather(*(each.play(simple) for each in others))
            rooms = []
            async for room in cup.games():
                if not rooms:
                    await asyncio.to_thread(server.kill)
                    await asyncio.to_thread(server.start)
                rooms.append(await room.play(simple))
            page, _ = await playing
            assert not waiting.done(), "a tournament's game is no quick match"
            waiting.cancel()

    assert [(last.tournament, last.result.reason) for last in rooms] == [(cup.code, "finished")] * 2
    assert (page.status, len(page.rooms)) == ("over", 3)
    assert sum(row.points for row in page.standings) == 3
    assert isinstance(notices[-1], TournamentChanged)
