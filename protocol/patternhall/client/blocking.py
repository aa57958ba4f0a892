"""One game from start to end, for a script that has no use for asyncio."""

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence

from patternhall.client.connecting import connect
from patternhall.client.decode import AnyUpdate
from patternhall.client.errors import ClientError
from patternhall.client.room import Bot, Observer

DECLINED = 3
"""The exit status of a program that does not play the kind of game in its room."""


def run(
    bot: Bot,
    game: str,
    mode: str,
    seats: Sequence[str] | None = None,
    *,
    options: Mapping[str, str | int] | None = None,
    name: str | None = None,
    token_file: str | os.PathLike[str] | None = None,
    on_update: Observer | None = None,
) -> AnyUpdate:
    """Play the room in $PATTERNHALL_ROOM, or else a new one, and return its last update.

    If the server refuses or cannot be reached, the program exits with one line and status 1.
    """

    async def play() -> AnyUpdate:
        async with connect(name=name, token_file=token_file) as client:
            if code := os.environ.get("PATTERNHALL_ROOM"):
                room = await client.join(code)
            else:
                room = await client.create(game, mode, seats, options=options)
            if room.update.game != game:
                return room.update
            return await room.play(bot, on_update)

    try:
        last = asyncio.run(play())
    except ClientError as problem:
        raise SystemExit(f"patternhall: {problem}") from None
    if last.game != game:
        print(f"patternhall: this bot plays {game}, not {last.game}", file=sys.stderr)
        raise SystemExit(DECLINED)
    return last
