import asyncio

import pytest

from patternhall.client import ClientError, connect
from patternhall.protocol.presence import Online, OnlineChanged, Queued
from patternhall.protocol.requests import Link, Unqueue
from tests.client.tools import in_a_loop, meddling, simple, until

KING = "pattern-king"


@in_a_loop
async def test_a_bot_declines_one_challenge_and_plays_the_next_through_a_lost_reply(hall):
    url = hall.url
    async with connect(url) as bot, meddling(url) as line, connect(line.url) as ada:

        async def answer():
            challenges = bot.challenges()
            await bot.decline((await anext(challenges)).room)
            return await (await bot.join((await anext(challenges)).room)).play(simple)

        answering = asyncio.create_task(answer())
        while bot.player not in (await ada.request(Online())).players:
            await asyncio.sleep(0.05)
        declined = await ada.challenge(bot.player.id, KING)
        assert (await declined.play(simple)).result.reason == "closed"
        line.lose_reply("challenge")
        room = await ada.challenge(bot.player.id, KING)
        last = await room.play(simple)
        assert (last.result.reason, (await answering).room) == ("finished", room.code)


@in_a_loop
async def test_online_is_followed_again_and_a_search_ends_from_another_connection(hall):
    url, heard = hall.url, []
    async with meddling(url) as line, connect(line.url, on_notice=heard.append) as ada:
        await ada.request(Online(follow=True))
        line.lose_reply("unqueue")
        await ada.request(Unqueue())
        searching = asyncio.create_task(ada.quick_match(KING))
        await until(lambda: any(isinstance(it, Queued) for it in heard))
        await until(lambda: any(isinstance(it, OnlineChanged) and it.queued[KING] for it in heard))
        async with connect(url, token=ada.token) as twin:
            await twin.request(Unqueue())
        with pytest.raises(ClientError, match="left"):
            await searching


@in_a_loop
async def test_a_link_survives_a_lost_reply_and_players_find_each_other(hall):
    async with connect(hall.url, name="Wanted Ada", bot=False) as ada, connect(hall.url) as bo:
        await (await bo.join((await ada.create(KING, "duel")).code)).resign()
        assert await bo.find_players("wanted") == await bo.recent_opponents() == [ada.player]
        link = (await ada.request(Link())).link
        async with meddling(hall.url) as line:
            line.lose_reply("hello")
            async with connect(line.url, link=link) as phone:
                assert phone.player == ada.player
