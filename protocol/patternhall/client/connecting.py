"""Making a client: which server, as which player, and for how long."""

import contextlib
import os
import secrets
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from patternhall.client.client import Client
from patternhall.client.decode import Notice
from patternhall.client.errors import Refused
from patternhall.client.token_file import TokenFile
from patternhall.protocol import requests

DEFAULT_URL = "ws://127.0.0.1:8080/ws"


@contextlib.asynccontextmanager
async def connect(
    url: str | None = None,
    *,
    name: str | None = None,
    bot: bool = True,
    token: str | None = None,
    token_file: str | os.PathLike[str] | None = None,
    link: str | None = None,
    patience: float = 120,
    on_notice: Callable[[Notice], object] | None = None,
) -> AsyncIterator["Client"]:
    """Say hello to the server at `url`, by default $PATTERNHALL_URL or the local one.

    With `token`, or a `token_file` used before, you are the same player again. Without one, a
    `link` or recovery code makes you its player. `patience` is how many seconds to spend on
    reconnecting, or on waiting out a limit, before raising.
    """
    url = url or os.environ.get("PATTERNHALL_URL") or DEFAULT_URL
    file = None if token_file is None else TokenFile(Path(token_file).expanduser(), url)
    saved = file.read() if file else None
    if not saved and os.environ.get("PATTERNHALL_ROOM"):
        # Tools that set the room run servers that are thrown away, and their tokens with them.
        file = None
    key = secrets.token_hex(20) if link else None  # So that a lost reply does not use the link up.
    hello = requests.Hello(name, bot, token or saved, link, key)
    client = Client(url, hello, patience, file, on_notice)
    if file and not token:
        client._reconnector.next_token = file.read_next()
    try:
        try:
            await client._reconnector.connection()
        except Refused as refusal:
            if refusal.code == "bad_token" and file and saved and not token:
                advice = (
                    f"the server does not know the token in {file.path}: try again when it has its "
                    "data back, or to be a new player remove its line"
                )
                raise Refused(refusal.code, advice) from None
            raise
        yield client
    finally:
        await client._close()
