"""`patternhall tap`: type requests, or watch other clients' traffic, as lines of JSON."""

import argparse
import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import AsyncIterator

from websockets import WebSocketException

from patternhall.cli.failure import Failure
from patternhall.client.connecting import DEFAULT_URL
from patternhall.client.connection import open_socket
from patternhall.tools.harness.proxy import address, serve_proxy
from patternhall.tools.tap import Keyboard, Tap

EXAMPLES = """\
Type a request as JSON, or as its type and name=value pairs. `id` is added, and in the
short form `room` and `prompt` default to those of the newest update:

  hello name=Ada bot=true
  create game=pattern-king mode=high-score
  act action={"type": "draw_goal"}
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add(
        "--url",
        default=os.environ.get("PATTERNHALL_URL") or DEFAULT_URL,
        help=f"the server (default: $PATTERNHALL_URL or {DEFAULT_URL})",
    )
    add(
        "--listen",
        type=int,
        metavar="PORT",
        help="instead of typing, relay the clients and browsers that come to this local port",
    )
    add("--show-tokens", action="store_true", help="do not hide tokens, links and recovery codes")


def run(arguments: argparse.Namespace) -> int:
    tap = Tap(arguments.url, arguments.show_tokens, _print)
    return asyncio.run(_type(tap) if arguments.listen is None else _listen(tap, arguments.listen))


def _print(line: str) -> None:
    try:
        print(line, flush=True)
    except BrokenPipeError:
        # Our reader has had enough, as `head` does, and there is nothing to save.
        os._exit(0)


async def _listen(tap: Tap, port: int) -> int:
    try:
        listener = await serve_proxy(tap.url, tap, port)
    except (OSError, OverflowError) as problem:
        raise Failure(f"cannot listen on port {port}: {problem}") from None
    print(f"relaying {address(listener)} to {tap.url}", file=sys.stderr, flush=True)
    await listener.serve_forever()
    return 0


async def _type(tap: Tap) -> int:
    try:
        socket = await open_socket(tap.url)
    except (OSError, ValueError, WebSocketException) as problem:
        raise Failure(f"no Patternhall server answers at {tap.url}: {problem}") from None
    if sys.stdin.isatty():
        print(EXAMPLES, file=sys.stderr)
    async with socket:
        return 0 if await Keyboard(socket, tap).converse(_lines()) else 1


async def _lines() -> AsyncIterator[str]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[bytes]()
    wanted = threading.Semaphore(0)

    def read() -> None:
        # A daemon on a file of its own, so that a read that never returns cannot hold up the exit.
        with open(0, "rb", buffering=0, closefd=False) as keys, contextlib.suppress(RuntimeError):
            while wanted.acquire():
                loop.call_soon_threadsafe(queue.put_nowait, keys.readline())

    threading.Thread(target=read, daemon=True).start()
    while True:
        wanted.release()
        if not (line := await queue.get()):
            return
        yield line.decode(errors="replace")
