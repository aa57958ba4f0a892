"""An earlier commit of Patternhall as a peer, on the same Python and the same libraries."""

import os
import subprocess
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.peers.entrants import Entrant, Running
from patternhall.tools.load.generator import InvalidRun, Load

ROOT = Path(__file__).parents[2]
FIRST_RELEASE, LAST_RELEASE = "c154711", "fae1bf1"


@contextmanager
def checked_out(commit: str) -> Iterator[str]:
    """Check out a commit, and give the PYTHONPATH that runs it."""
    archive = subprocess.run(["git", "archive", commit, "--"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise InvalidRun(f"git has no {commit} here: name another commit with --against")
    with TemporaryDirectory() as folder:
        subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
        project = tomllib.loads(Path(folder, "pyproject.toml").read_text())
        parts = project["tool"]["hatch"]["build"]["dev-mode-dirs"]
        yield os.pathsep.join(str(Path(folder, part)) for part in parts)


def python_path(path: str) -> AbstractContextManager[object]:
    """Have the servers that are started in the block run from this PYTHONPATH."""
    return patch.dict(os.environ, PYTHONPATH=path)


def on_path(path: str, entrant: Entrant) -> Entrant:
    return partial(_started_on, path, entrant)


@asynccontextmanager
async def _started_on(path: str, entrant: Entrant, load: Load) -> AsyncIterator[Running]:
    async with AsyncExitStack() as stack:
        with python_path(path):
            running = await stack.enter_async_context(entrant(load))
        yield running
