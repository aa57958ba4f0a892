"""A test that `make quick` runs, as it does this one, cannot start a process."""

import asyncio
import multiprocessing
import os
import subprocess

import pytest

STARTS = {
    "subprocess": lambda: subprocess.run(["true"]),
    "asyncio": lambda: asyncio.run(asyncio.create_subprocess_exec("true")),
    "multiprocessing": lambda: multiprocessing.get_context("spawn").Process().start(),
    "posix_spawn": lambda: os.posix_spawnp("true", ["true"], {}),
    "shell": lambda: os.system("true"),
}


@pytest.mark.parametrize("way", STARTS)
def test_a_quick_test_that_starts_a_process_fails(way):
    with pytest.raises(pytest.fail.Exception, match="may start no process"):
        STARTS[way]()


@pytest.mark.process
def test_a_marked_test_may_start_one():
    assert subprocess.run(["true"]).returncode == 0
