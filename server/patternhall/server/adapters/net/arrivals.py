"""Asking the kernel when a socket's bytes arrived, which is before a busy server reads them."""

import socket
import struct
import sys
import time
from contextlib import suppress

from patternhall.server.base.pulse import STANDSTILL_SECONDS

SO_TIMESTAMP = 29
"""Linux's number, which Python does not name. Other systems stamp no TCP socket."""
TIMEVAL = struct.Struct("ll")


def stamp_arrivals(handle: socket.socket) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            handle.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)


def arrived_at(handle: socket.socket, now: float, most_bytes: int) -> float | None:
    """When the newest of the unread bytes arrived, on the clock that says `now`.

    The stamp is wall time. A longer wait than a standstill is an outage, or a step of the clock.
    """
    wall = time.time()
    try:
        notes = handle.recvmsg(most_bytes, socket.CMSG_SPACE(TIMEVAL.size), socket.MSG_PEEK)[1]
    except OSError:
        return None
    for _, _, stamp in notes:
        seconds, microseconds = TIMEVAL.unpack(stamp)
        if 0 <= (waited := wall - seconds - microseconds / 1e6) <= STANDSTILL_SECONDS:
            return float(now - waited)
    return None
