"""Settings that hold for every test."""

import os
import signal
from multiprocessing.process import BaseProcess
from pathlib import Path
from subprocess import Popen

import pytest
from hypothesis import HealthCheck, settings

# As in a worker: spinning BLAS threads would starve the tests that run beside the AI's.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell starts a background job with Ctrl-C ignored, and our servers would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

TESTS = Path(__file__).parent
QUICK_FOLDERS = {"ai", "engine", "offline", "protocol", "server", "tools", "verify"}
WAYS_TO_START_A_PROCESS = [
    (Popen, "__init__"),
    (BaseProcess, "start"),
    *((os, name) for name in ("fork", "posix_spawn", "posix_spawnp", "system")),
]


def is_quick(item):
    """Whether `make quick` runs the test: by its folder, unless marked `process` or `long`."""
    in_folder = item.path.parent == TESTS or item.path.relative_to(TESTS).parts[0] in QUICK_FOLDERS
    return in_folder and not any(map(item.get_closest_marker, ("process", "long")))


def refuse_process(*_, **__):
    pytest.fail("a test in `make quick` may start no process: mark it with @pytest.mark.process")


def pytest_configure(config):
    config.addinivalue_line("markers", "process: starts a process, so `make quick` leaves it out")
    config.addinivalue_line("markers", "long: plays many games, so `make quick` leaves it out")


def pytest_ignore_collect(collection_path, config):
    """Spare `make quick` the import of the other folders."""
    if config.getoption("--quick") and collection_path.parent == TESTS and collection_path.is_dir():
        return None if collection_path.name in QUICK_FOLDERS else True
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Fail a quick test that starts a process, itself or in a fixture, in any run."""
    with pytest.MonkeyPatch.context() as patch:
        if is_quick(item):
            for owner, name in WAYS_TO_START_A_PROCESS:
                patch.setattr(owner, name, refuse_process)
        return (yield)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only tests that start no process")
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped under --no-skips: {report.longrepr}"
    return report
