"""Stopping a command in order, whichever signal asks for it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Signalled(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        self.status = 128 + number


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Raise Signalled at the first signal that asks us to stop.

    One that is ignored, as under `nohup`, stays so.
    """
    asking = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    before = {n: signal.getsignal(n) for n in asking if signal.getsignal(n) != signal.SIG_IGN}

    def stop(number: int, _: object) -> None:
        for each in before:
            signal.signal(each, lambda *_: None)
        raise Signalled(number)

    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
