"""A program that reads lines of JSON and answers with lines, held to its time and its size.

Nothing that it does can block us: it may stop reading, write without end, hang or exit.
"""

import contextlib
import json
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from typing import IO

import msgspec

from patternhall.protocol.catalogue import Action
from patternhall.tools.harness.bot_process import OUTPUT_BYTES, ProgramFailed, harmless
from patternhall.tools.harness.launcher import Watchdog

ANSWER_BYTES = 64 << 10
UNREAD_BYTES = 4 << 20
EXIT_SECONDS = 2
"""How long it has to tidy up, once its input has ended."""
POLL_SECONDS = 0.1
"""How soon an exit is seen while a child of the program still holds its output open."""
_PRINT_ELSEWHERE = "Write only actions to standard output, and all else to standard error"


class LineProgram:
    """Runs a command until `close`, which kills all that it started in its process group.

    Its standard error is ours, unless `capture` keeps the end of it. `tell` and `close` may be
    called while another thread waits in `ask`. Everything here may raise ProgramFailed.
    """

    def __init__(
        self,
        command: Sequence[str],
        name: str,
        capture: bool = False,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._name, self._unsent, self._heard, self._errors = name, bytearray(), b"", b""
        self._writing, self._asking = threading.Lock(), threading.Lock()
        self._watchdog = Watchdog()
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture else None,
                env=env,
                process_group=self._watchdog.group,
            )
        except OSError as problem:
            self._watchdog.dismiss()
            raise self.failure(f"could not be started: {problem.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        for pipe in self._input, self._output:
            os.set_blocking(pipe.fileno(), False)
        self._keeper = threading.Thread(target=self._keep, args=[self._process.stderr], daemon=True)
        self._keeper.start()

    @property
    def status(self) -> int | None:
        return self._process.poll()

    @property
    def thinking(self) -> bool:
        return self._asking.locked()

    @property
    def errors(self) -> str:
        """The end of its captured standard error, safe to print on a terminal."""
        return harmless(self._errors)

    def tell(self, message: object) -> None:
        """Send a line that needs no answer."""
        self._send(msgspec.json.encode(message) + b"\n")
        if len(self._unsent) > UNREAD_BYTES:
            raise self.failure("does not read its standard input")

    def ask(self, message: object, seconds: float) -> bytes:
        """Send a line, and give the line that answers it. Raises TimeoutError."""
        with self._asking:
            self._read()
            if extra := self._heard.strip():
                what = f"wrote {_quoted(extra)} when no prompt was open"
                raise self.failure(f"{what}. Answer each prompt once. {_PRINT_ELSEWHERE}")
            self._heard = b""
            self.tell(message)
            return self._answer(time.monotonic() + seconds)

    def skip_answer(self, seconds: float) -> bool:
        """Drop an answer that was late. False means that it has not come in this time either."""
        with self._asking, contextlib.suppress(TimeoutError, ProgramFailed):
            return bool(self._answer(time.monotonic() + seconds))
        return False

    def action(self, line: bytes) -> Action:
        try:
            action: Action = msgspec.convert(json.loads(line), Action)
        except msgspec.ValidationError as problem:
            raise self.failure(f"wrote {_quoted(line)}, which is no action: {problem}") from None
        except (ValueError, RecursionError):
            what = f"wrote {_quoted(line)}, which is not JSON. {_PRINT_ELSEWHERE}"
            raise self.failure(what) from None
        return action

    def silence(self, seconds: float) -> str:
        """Describe a wait for an answer that never came."""
        if self._heard.strip():
            return f"wrote {_quoted(self._heard)}, but did not end the line within {seconds:.3g} s"
        return f"gave no answer within {seconds:.3g} s. Does it flush its output after each line?"

    def finish(self) -> None:
        """End its input, and give it a moment to exit."""
        self._send()
        with self._writing:
            self._unsent.clear()
            self._input.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)

    def close(self) -> None:
        os.killpg(self._watchdog.group, signal.SIGKILL)
        self._watchdog.dismiss()
        self._process.kill()  # It may have left the group.
        self._process.wait()
        self._keeper.join(1)
        with self._asking:
            self._input.close()
            self._output.close()

    def failure(self, what: str) -> ProgramFailed:
        said = f"; its last output:\n{self.errors}" if self.errors else ""
        return ProgramFailed(f"{self._name} {what}{said}")

    def _answer(self, deadline: float) -> bytes:
        while True:
            exited = self.status is not None
            closed = self._read()
            line, ended, rest = self._heard.lstrip().partition(b"\n")
            if ended:
                self._heard = rest
                return line
            if len(self._heard) > ANSWER_BYTES:
                flood = f"wrote over {ANSWER_BYTES >> 10} KiB with no action in it"
                raise self.failure(f"{flood}. {_PRINT_ELSEWHERE}")
            if closed or exited:
                raise self._gone()
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            with selectors.PollSelector() as waiting:
                waiting.register(self._output, selectors.EVENT_READ)
                if self._unsent:
                    waiting.register(self._input, selectors.EVENT_WRITE)
                waiting.select(min(left, POLL_SECONDS))
            self._send()

    def _gone(self) -> ProgramFailed:
        try:
            status = self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return self.failure("closed its standard output in its game")
        self._keeper.join(1)
        return self.failure(f"exited with status {status} in its game")

    def _read(self) -> bool:
        """Take what it has written so far. True means that its output has ended."""
        data = self._output.read(ANSWER_BYTES)
        self._heard += data or b""
        return data == b""

    def _send(self, data: bytes = b"") -> None:
        with self._writing:
            self._unsent += data
            try:
                if self._unsent:
                    del self._unsent[: self._input.write(self._unsent) or 0]
            except BrokenPipeError:  # The next question finds out why.
                self._unsent.clear()

    def _keep(self, errors: IO[bytes] | None) -> None:
        if errors:
            with errors:
                while data := errors.read(ANSWER_BYTES):
                    self._errors = (self._errors + data)[-OUTPUT_BYTES:]


def _quoted(data: bytes) -> str:
    return repr(data.strip().partition(b"\n")[0][:80].decode(errors="replace"))
