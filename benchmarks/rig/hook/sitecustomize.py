"""On a server's PYTHONPATH, this lets SIGUSR1 start cProfile, and SIGUSR2 stop and save it."""

import cProfile
import os
import signal


def _start(*_: object) -> None:
    global _profile
    _profile = cProfile.Profile()
    _profile.enable()


def _save(*_: object) -> None:
    path = os.environ["BENCH_PROFILE"]
    _profile.dump_stats(f"{path}.part")
    os.replace(f"{path}.part", path)


_profile = cProfile.Profile()
signal.signal(signal.SIGUSR1, _start)
signal.signal(signal.SIGUSR2, _save)
