"""The calling end of the operator's socket."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

SOCKET_NAME = "admin.sock"
MAX_PATH_BYTES = 100
MAX_COMMAND_BYTES = 16384
TIMEOUT_SECONDS = 30


class AdminFailed(Exception):
    pass


class NoServer(AdminFailed):
    pass


@contextmanager
def short_path(folder: Path) -> Iterator[str]:
    """The socket's path in a form that fits an address, which holds about 100 bytes."""
    path = str(folder / SOCKET_NAME)
    if len(os.fsencode(path)) <= MAX_PATH_BYTES:
        yield path
        return
    with TemporaryDirectory() as near:
        Path(near, "data").symlink_to(folder.resolve())
        yield f"{near}/data/{SOCKET_NAME}"


def ask_server(folder: Path, command: dict[str, object]) -> list[dict[str, object]]:
    try:
        message = json.dumps(command, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise AdminFailed("an argument is not UTF-8: check the terminal's encoding") from None
    if len(message) > MAX_COMMAND_BYTES:
        raise AdminFailed("an argument is too long")
    try:
        with socket.socket(socket.AF_UNIX) as channel, short_path(folder) as path:
            channel.settimeout(TIMEOUT_SECONDS)
            channel.connect(path)
            channel.sendall(message + b"\n")
            with channel.makefile("rb") as lines:
                line = lines.readline()
    except (FileNotFoundError, ConnectionRefusedError):
        raise NoServer(f"no server is running on {folder}: start it, or give its --data") from None
    except PermissionError:
        raise AdminFailed(f"no access to {folder}: run this as the server's user") from None
    except OSError as problem:
        raise AdminFailed(f"cannot reach the server on {folder}: {problem}") from None
    if not line.endswith(b"\n"):
        raise AdminFailed("the server hung up: see whether the command took effect")
    answer = json.loads(line)
    if "error" in answer:
        raise AdminFailed(answer["error"])
    rows: list[dict[str, object]] = answer["rows"]
    return rows
