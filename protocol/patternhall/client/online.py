"""A bot that stays online: where its games come from, and how it starts and stops."""

import asyncio
import contextlib
import itertools
import logging
import math
import os
import signal
from collections.abc import Iterator

from patternhall.client.blocking import run
from patternhall.client.client import Client
from patternhall.client.connecting import connect
from patternhall.client.decode import Notice
from patternhall.client.errors import ClientError, Refused
from patternhall.client.online_bot import MAX_FAILURES, OnlineBot, Play, Rule
from patternhall.client.places import Places
from patternhall.client.queue_keeper import QueueKeeper
from patternhall.client.reconnect import log
from patternhall.client.room import Bot, Observer
from patternhall.client.tournament import Tournament
from patternhall.protocol import tournaments
from patternhall.protocol.challenges import AllowChallenges, ChallengeEnded
from patternhall.protocol.requests import Leaderboard, Profile, Queue, Unqueue

FAREWELL_SECONDS = 2.0
"""How long a bot that stops tries to tell a server that may be down."""


def stay_online(
    bot: Bot,
    game: str,
    *,
    token_file: str | os.PathLike[str],
    name: str | None = None,
    url: str | None = None,
    accept: Rule | None = lambda offer: True,
    queue: bool = False,
    mixed: bool = False,
    tournament: str | None = None,
    at_once: int = 4,
    on_update: Observer | None = None,
) -> None:
    """Play `game` until Ctrl-C or SIGTERM, then finish the games under way and return.

    A second signal leaves them for the next run. On a ClientError the program exits with one line.
    """
    if at_once < 1:
        raise ValueError(f"at_once must be 1 or more, not {at_once}")
    if os.environ.get("PATTERNHALL_ROOM"):
        run(bot, game, "", name=name, on_update=on_update)
        return
    serve_games(
        lambda room: room.play(bot, on_update),
        game,
        token_file=token_file,
        name=name,
        url=url,
        accept=accept,
        queue=queue,
        mixed=mixed,
        tournament=tournament,
        at_once=at_once,
    )


def serve_games(
    play_room: Play,
    game: str | None,
    *,
    token_file: str | os.PathLike[str],
    name: str | None,
    url: str | None,
    accept: Rule | None,
    queue: bool,
    mixed: bool,
    tournament: str | None,
    at_once: int,
) -> None:
    """Stay online as `stay_online` does, with a function that plays whole rooms.

    With no `game` it plays any, and cannot queue.
    """
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    places = Places(at_once)
    keeper = QueueKeeper(places, Queue(game or "", mixed))

    def hear(notice: Notice) -> None:
        keeper.hear(notice)
        if isinstance(notice, ChallengeEnded):
            places.withdraw(notice.room)

    async def play(client: Client, tasks: asyncio.TaskGroup) -> None:
        games = OnlineBot(client, tasks, places, play_room, game, accept)

        def seated(codes: list[str]) -> None:
            for code in codes:
                games.seated(code)
            keeper.renew()

        if game is not None:
            await client.request(Leaderboard(game))  # Refused if there is no such game.
        client._on_rooms = seated
        seated([each.room for each in (await client.request(Profile())).rooms])
        entered = await _enter(client, tournament, game) if tournament else None
        if entered:
            tasks.create_task(_follow_pairings(entered, games))
        await client.request(AllowChallenges(accept is not None))
        tasks.create_task(_hear_challenges(client, games))
        if queue:
            tasks.create_task(keeper.run(client))
        with _stopping_on_signals(places):
            log.info("online as %r, id %s", client.player.name, client.player.id)
            await _finish(client, places, entered)
        if games.gave_up:
            raise ClientError(f"the bot failed in {MAX_FAILURES} games in a row")
        raise _Finished

    async def stay() -> None:
        async with (
            connect(
                url, name=name, token_file=token_file, patience=math.inf, on_notice=hear
            ) as client,
            asyncio.TaskGroup() as tasks,
        ):
            try:
                await play(client, tasks)
            finally:
                client._on_rooms = lambda codes: None

    try:
        with contextlib.suppress(asyncio.CancelledError, KeyboardInterrupt):
            asyncio.run(stay())
    except* _Finished:
        pass
    except* ClientError as problems:
        raise SystemExit(f"patternhall: {problems.exceptions[0]}") from None


class _Finished(Exception):
    """Ends the tasks that only wait for more games."""


async def _enter(client: Client, code: str, game: str | None) -> Tournament | None:
    about = (await client.request(tournaments.Tournament(code))).about
    if game not in (None, about.game):
        raise ClientError(f"tournament {code} is of {about.game}, and this bot plays {game}")
    try:
        entered = await client.enter(code)
    except Refused as refusal:
        if refusal.code not in ("illegal", "forbidden", "room_full"):
            raise
        # The same command must go on starting the bot once the tournament will not have it.
        log.warning("not entered in the tournament %r: %s", about.title, refusal.message)
        return None
    log.info("entered the tournament %r", about.title)
    return entered


async def _follow_pairings(tournament: Tournament, games: OnlineBot) -> None:
    """Take up each game that a tournament pairs the bot for.

    Its games also arrive unasked, but an outage within a cluster can lose that word.
    """
    try:
        async for room in tournament.games():
            games.seated(room.code)
    except Refused as refusal:
        log.warning("tournament %s: %s", tournament.code, refusal)
    else:
        log.info("tournament %s is over", tournament.code)


async def _hear_challenges(client: Client, games: OnlineBot) -> None:
    while True:
        games.challenged(await client._challenges.next())


async def _finish(client: Client, places: Places, entered: Tournament | None) -> None:
    await places.until(lambda: places.closed)
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(FAREWELL_SECONDS):
            if entered:  # Or each round would wait for it. The next run enters it again.
                with contextlib.suppress(Refused):
                    await entered.withdraw()
            await client.request(Unqueue())
            await client.request(AllowChallenges(False))
    await places.until(lambda: not places.taken)


@contextlib.contextmanager
def _stopping_on_signals(places: Places) -> Iterator[None]:
    """Stop the bot on a signal.

    It uses `signal`, since Windows has no `loop.add_signal_handler`.
    """
    loop, main = asyncio.get_running_loop(), asyncio.current_task()

    signals = itertools.count()

    def stop() -> None:
        if places.closed and main:
            main.cancel()
        else:
            log.info("stopping once the games are over; Ctrl-C again leaves them")
            places.close()

    def signalled(*_: object) -> None:
        if next(signals) and asyncio.current_task(loop):
            raise KeyboardInterrupt  # An async bot that is stuck would never let `stop` run.
        loop.call_soon_threadsafe(stop)

    before = {
        number: signal.signal(number, signalled) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
