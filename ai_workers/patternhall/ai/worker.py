"""A worker process: `python -m patternhall.ai.worker` answers jobs from stdin on stdout.

The framing is that of `patternhall.protocol.jobs`. The worker ends when either pipe closes, and on
Linux it is killed when its parent ends, even if it is frozen or in the middle of a job.
"""

import ctypes
import os
import signal
import struct
import sys
from contextlib import suppress
from typing import BinaryIO

from patternhall.protocol.jobs import MAX_MESSAGE_BYTES

_LENGTH = struct.Struct(">I")
NICENESS = 5
"""Thinking must never starve the server, which every game waits for. Nor may it starve itself: in
the idle class, any busy process would make a worker overrun its budget."""
_PR_SET_PDEATHSIG = 1


def main() -> int:
    # Ctrl-C reaches the whole process group, and it is the server's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    # One worker is one core. numpy reads this once, when it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with suppress(BrokenPipeError), _take_stdout() as outcomes:
        return _serve(sys.stdin.buffer, outcomes)
    return 0


def _take_stdout() -> BinaryIO:
    """Keep the pipe to ourselves: whatever else prints, even C code, goes to stderr."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipe


def _serve(jobs: BinaryIO, outcomes: BinaryIO) -> int:
    from patternhall.ai.strategies import work_encoded

    # Only now, so that a replacement for a lost worker starts at full speed.
    with suppress(OSError):
        os.nice(NICENESS)
    _send(outcomes, b"")
    while len(header := jobs.read(_LENGTH.size)) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if length > MAX_MESSAGE_BYTES:
            print(f"a job of {length} bytes: the pipe is out of step", file=sys.stderr)
            return 1
        message = jobs.read(length)
        if len(message) == length:
            _send(outcomes, work_encoded(message))
    return 0


def _send(pipe: BinaryIO, message: bytes) -> None:
    pipe.write(_LENGTH.pack(len(message)) + message)
    pipe.flush()


if __name__ == "__main__":
    sys.exit(main())
