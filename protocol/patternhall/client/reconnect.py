"""Reconnection: opens a new connection when one drops, says hello, and resends what is safe."""

import asyncio
import logging
import os
import random
import ssl
import time
from collections.abc import Callable, Iterator
from typing import Any

from websockets import InvalidURI, WebSocketException

from patternhall.client.connection import Connection, Dropped, Listener, open_socket
from patternhall.client.errors import ClientError, Disconnected, Refused
from patternhall.protocol.replies import Close, Ok
from patternhall.protocol.requests import Act, DeletePlayer, Hello, Request

FIRST_WAIT_SECONDS = 0.1
LONGEST_WAIT_SECONDS = 4.0
"""Short, because a restarted server holds a game's clock for only 15 s."""
STARTING_SECONDS = 2.0
STEADY_SECONDS = 5.0
"""A socket that lasted this long starts the backoff afresh."""

log = logging.getLogger("patternhall.client")


def backoff() -> Iterator[float]:
    """Doubling waits, spread so that the clients of a restarted server do not return as one."""
    wait = FIRST_WAIT_SECONDS
    while True:
        yield wait * random.uniform(0.5, 1)
        wait = min(2 * wait, LONGEST_WAIT_SECONDS)


def _may_be_starting(problem: Exception, first_at: float) -> bool:
    """Whether to try a first connection again. A tool that names a room knows its address."""
    if os.environ.get("PATTERNHALL_ROOM"):
        return True
    return isinstance(problem, ConnectionError) and time.monotonic() - first_at < STARTING_SECONDS


class Reconnector:
    """Keeps a connection open, by opening another when one drops.

    `on_return` runs after each `hello` but the first, and `on_end` when it gives up. The owner
    keeps `hello` up to date with its token, and sets `next_token` while it replaces that.
    """

    def __init__(
        self,
        url: str,
        hello: Hello,
        patience: float,
        listener: Listener,
        on_return: Callable[[], None],
        on_end: Callable[[Exception], None],
    ) -> None:
        self.url = url
        self.hello = hello
        self.next_token: str | None = None
        self._patience = patience
        self._listener = listener
        self._on_return = on_return
        self._on_end = on_end
        self._connection: Connection | None = None
        self._ended: Exception | None = None
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        self._end(Disconnected("the client is closed"))

    async def connection(self) -> Connection:
        """The socket that has been welcomed, once there is one."""
        while self._ended is None:
            if self._connection and self._connection.open:
                return self._connection
            self._changed.clear()
            await self._changed.wait()
        raise self._ended

    async def ask(self, request: Request) -> Any:
        """Sends until there is an answer, on as many sockets as it takes."""
        while True:
            try:
                return await self.ask_on(await self.connection(), request)
            except Dropped as drop:
                if isinstance(request, DeletePlayer):
                    raise Disconnected(f"{drop} before the answer", drop.close_code) from None

    async def ask_on(self, connection: Connection, request: Request) -> Any:
        """Waits out `limit` and `unavailable` for as long as patience lasts. Raises Dropped."""
        give_up_at = time.monotonic() + self._patience
        waits = backoff()
        while True:
            try:
                return await connection.ask(request)
            except Refused as refusal:
                if isinstance(request, Act) and refusal.code == "stale" and refusal.applied:
                    return Ok()
                if refusal.code not in ("limit", "unavailable"):
                    raise
                wait = (refusal.retry_ms or 0) / 1000 + next(waits)
                if time.monotonic() + wait > give_up_at:
                    raise
                log.info("%s; trying again in %.1f s", refusal, wait)
            await asyncio.sleep(wait)

    async def _run(self) -> None:
        try:
            await self._reconnect()
        except Exception as problem:
            self._end(problem)

    async def _reconnect(self) -> None:
        waits, first_at = backoff(), time.monotonic()
        give_up_at = first_at + self._patience
        while True:
            began, before = time.monotonic(), self._connection
            problem = await self._one_socket()
            code = problem.close_code if isinstance(problem, Dropped) else None
            if code == Close.BANNED or (code == Close.SIGNED_OUT and not self.next_token):
                raise Disconnected(f"the server sent this player away: {problem}", code)
            coming = code in (Close.RESTART, Close.TRY_LATER) or _may_be_starting(problem, first_at)
            spent = self.hello.link and isinstance(problem, Dropped)  # Only we can try it again.
            if self._connection is None and not (coming or spent):
                # A wrong address should fail soon, not after minutes of patience.
                raise Disconnected(f"no Patternhall server answers at {self.url}: {problem}", code)
            if self._connection is not before:
                give_up_at = time.monotonic() + self._patience
                if time.monotonic() - began > STEADY_SECONDS:
                    waits = backoff()
            wait = next(waits) + (problem.retry_ms / 1000 if isinstance(problem, Dropped) else 0)
            if time.monotonic() + wait > give_up_at:
                raise Disconnected(f"gave up on {self.url}: {problem}", code)
            log.info("lost %s (%s); trying again in %.1f s", self.url, problem, wait)
            await asyncio.sleep(wait)

    async def _one_socket(self) -> Exception:
        """Serve one socket, and return what ended it, unless trying again cannot help."""
        try:
            socket = await open_socket(self.url)
        except ssl.SSLCertVerificationError as problem:
            if self._connection:
                return problem  # It was good before, so the host may be about to renew it.
            raise Disconnected(
                f"the certificate of {self.url} is not trusted: {problem.verify_message}. "
                "To trust a private authority, name its certificate in SSL_CERT_FILE"
            ) from None
        except ImportError:
            raise Disconnected(
                "the environment names a SOCKS proxy: `pip install 'python-socks[asyncio]'` to "
                f"use it, or list the host of {self.url} in no_proxy"
            ) from None
        except (InvalidURI, ValueError):
            raise Disconnected(f"{self.url!r} is no address like ws://HOST:PORT/ws") from None
        except (OSError, WebSocketException) as problem:
            return problem
        async with Connection(socket, self._listener) as connection:
            try:
                await self._say_hello(connection)
            except Dropped as drop:
                return drop
            returning, self._connection = self._connection is not None, connection
            if returning:
                self._on_return()
            self._changed.set()
            ending = await asyncio.shield(connection.reader)
        if isinstance(ending, ClientError):
            raise ending
        return ending

    async def _say_hello(self, connection: Connection) -> None:
        """Say hello, with the old token first.

        Once that is refused, its replacement is sure to be stored."""
        try:
            await self.ask_on(connection, self.hello)
        except Refused as refusal:
            if refusal.code != "bad_token" or not self.next_token:
                raise
            await self.ask_on(connection, Hello(token=self.next_token))

    def _end(self, problem: Exception) -> None:
        if self._ended is None:
            self._ended = problem
            self._changed.set()
            self._on_end(problem)
