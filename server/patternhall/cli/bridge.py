"""`patternhall bridge -- COMMAND…`: connect a program that only reads and writes lines."""

import argparse
import asyncio
import contextlib
import os
import re
import sys

from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer, positive_number
from patternhall.client import ClientError, connect
from patternhall.client.blocking import DECLINED
from patternhall.client.errors import BotFailed
from patternhall.client.online import FAREWELL_SECONDS, serve_games
from patternhall.engine.catalogue import MODES
from patternhall.tools.bridge import Bridge, Declined
from patternhall.tools.harness.bot_process import ProgramFailed, checked


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "COMMAND is run once a game. It reads an update a line, as JSON, and answers each that has "
        "a prompt with an action on one line. The bridge plays the room in PATTERNHALL_ROOM, or "
        "without it stays online and takes challenges. See docs/bots.md."
    )
    add = parser.add_argument
    add("command", nargs="+", metavar="COMMAND", help="the program, with its arguments, after --")
    games = sorted({game for game, _ in MODES})
    add("--game", choices=games, help="the only game that it plays (default: both)")
    add("--name", help="the name that others see")
    add("--url", help="the server's socket (default: $PATTERNHALL_URL, or the local server)")
    add(
        "--patience",
        type=positive_number,
        default=20,
        metavar="SECONDS",
        help="how long an answer may take, beyond the game's clock (default: 20)",
    )
    add = parser.add_argument_group("staying online").add_argument
    add(
        "--token-file",
        metavar="FILE",
        help="keeps it the same player (default: a .tokens file here, named for the command)",
    )
    add("--queue", action="store_true", help="look for quick matches of --game")
    add("--mixed", action="store_true", help="queue against people too")
    add("--tournament", metavar="CODE", help="enter this tournament")
    add("--at-once", type=positive_integer, default=4, metavar="N", help="games (default: 4)")


def run(arguments: argparse.Namespace) -> int:
    try:
        bridge = Bridge(checked(arguments.command), arguments.patience)
    except ProgramFailed as problem:
        raise Failure(problem) from None
    if code := os.environ.get("PATTERNHALL_ROOM"):
        try:
            return asyncio.run(_play_one(bridge, code, arguments))
        except ClientError as problem:
            raise Failure(problem) from None
    queue = arguments.queue or arguments.mixed
    if queue and not arguments.game:
        raise Failure("say which game to queue for, with --game")
    stem = re.sub(r"\W+", "-", " ".join(arguments.command)).strip("-")[-60:]
    serve_games(
        bridge.play,
        arguments.game,
        token_file=arguments.token_file or f"{stem}.tokens",
        name=arguments.name,
        url=arguments.url,
        accept=lambda offer: True,
        queue=queue,
        mixed=arguments.mixed,
        tournament=arguments.tournament,
        at_once=arguments.at_once,
    )
    return 0


async def _play_one(bridge: Bridge, code: str, arguments: argparse.Namespace) -> int:
    async with connect(arguments.url, name=arguments.name, token_file=arguments.token_file) as me:
        room = await me.join(code)
        try:
            if arguments.game not in (None, room.update.game):
                raise Declined(f"this bot plays {arguments.game}, not {room.update.game}")
            await bridge.play(room)
        except BotFailed as problem:
            print(f"patternhall: {problem}", file=sys.stderr, flush=True)
            if isinstance(problem, Declined):
                return DECLINED
            with contextlib.suppress(TimeoutError):  # So that the opponent need not wait.
                await asyncio.wait_for(room.resign(), FAREWELL_SECONDS)
            return 1
    return 0
