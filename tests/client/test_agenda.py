import asyncio

from patternhall.client import connect
from tests.client.tools import DUEL, in_a_loop, meddling
from tests.integration.server import Server


@in_a_loop
async def test_agendas_follow_games_and_news_across_a_dropped_socket(tmp_path):
    async def first(wanted):
        async with asyncio.timeout(60):
            return await anext(agenda async for agenda in agendas if wanted(agenda))

    with Server(tmp_path, "--workers 0 --unlimited") as server:
        url = server.url
        async with meddling(url) as line, connect(line.url, bot=False) as ada, connect(url) as bo:
            agendas = ada.agendas()
            assert (await anext(agendas)).games == []
            dare = await bo.challenge(ada.player.id, DUEL[0])
            assert (await first(lambda agenda: agenda.offers)).offers[0].player == bo.player
            line.lose("server", lambda message: message["type"] == "agenda")
            await dare.resign()
            (item,) = (await first(lambda agenda: agenda.news)).news
            await ada.dismiss(item.id)
            await first(lambda agenda: not agenda.news)
            solo = await ada.create("pattern-king", "high-score")
            (game,) = (await ada.agenda()).games
            assert (game.room, game.your_turn) == (solo.code, True)
