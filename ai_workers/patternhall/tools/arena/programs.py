"""The program behind a player: the files that it names, and how it is started."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import patternhall
from patternhall.tools.arena.entrants import BadPlan, Entrant, bridged
from patternhall.tools.harness.bot_process import ProgramFailed, harmless, parse_command
from patternhall.tools.harness.launcher import START_SECONDS

Checksums = dict[str, str]
"""By path."""


class Launch(NamedTuple):
    command: list[str]
    settings: dict[str, str]
    """What it has in its environment, besides ours."""


def launch_of(player: Entrant, wrap: str | None) -> Launch:
    """Work out how a function or a command is started, behind the words of `--wrap`."""
    if player.kind == "function":
        host = "patternhall.tools.arena.function_host"
        command = [sys.executable, "-Pum", host, player.text.rpartition(":")[0]]
    else:
        command = own_command(player)
    if wrap is None:
        return Launch(command, {})
    return Launch([*shlex.split(wrap), *command], _folders(named_files(player)[:1]))


def own_command(player: Entrant) -> list[str]:
    words = shlex.split(player.text)
    return bridged(words) or words


def check_wrap(wrap: str) -> None:
    """Raise BadPlan for a wrapper that can start nothing, since every player would be blamed."""
    try:
        tried = subprocess.run(
            [*parse_command(wrap), "true"],
            env=os.environ | _folders([]),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=START_SECONDS,
        )
    except (ProgramFailed, OSError, subprocess.TimeoutExpired) as problem:
        raise BadPlan(f"--wrap: {problem}") from None
    if tried.returncode:
        said = harmless(tried.stderr[-500:]) or f"it exited with status {tried.returncode}"
        raise BadPlan(f"--wrap cannot even run `true`: {said}")


def named_files(player: Entrant) -> list[str]:
    """List the files that a player names, its program first. An interpreter is not one of them."""
    if player.kind == "level":
        return []
    if player.kind == "function":
        return _module_file(player.text.rpartition(":")[0])
    words = own_command(player)
    if "/" not in words[0] or _is_interpreter(words[0]):
        words = words[1:]
    # The parts are for such as `--weights=net.bin` and `sh -c 'perl bot.pl'`.
    names = (name for word in words for name in (word, *re.split(r"[\s=;]+", word)))
    found = (name for name in names if os.path.isfile(name) and not _is_interpreter(name))
    return list(dict.fromkeys(found))


def checksums(player: Entrant) -> Checksums:
    return {path: checksum(path) for path in named_files(player)}


def checksum(path: str) -> str:
    """Give a file's SHA-256, or nothing if it cannot be read."""
    try:
        facts = os.stat(path)
        return _digest(os.path.abspath(path), facts.st_ino, facts.st_size, facts.st_ctime_ns)
    except OSError:
        return ""


@lru_cache(1024)
def _digest(path: str, *stamp: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_interpreter(path: str) -> bool:
    installed = shutil.which(os.path.basename(path)), sys.executable
    return any(each and os.path.realpath(each) == os.path.realpath(path) for each in installed)


def _module_file(source: str) -> list[str]:
    if source.endswith(".py"):
        return [source]
    stem = source.replace(".", "/")
    names = f"{stem}/__init__.py", f"{stem}.py"
    places = (os.path.join(root, name) for root in ("", *sys.path) for name in names)
    return [path for path in places if os.path.isfile(path)][:1]


def _folders(program: list[str]) -> dict[str, str]:
    """Tell a wrapper what a player must be able to read: its own folder, and then our Python."""
    own = [os.path.dirname(os.path.abspath(path)) for path in program]
    if any(os.pathsep in folder for folder in own):
        raise BadPlan(f"--wrap cannot pass on a folder with {os.pathsep} in its name: {own[0]}")
    ours = [sys.prefix, sys.base_prefix, *(str(Path(part).parent) for part in patternhall.__path__)]
    return {"PATTERNHALL_FOLDERS": os.pathsep.join(dict.fromkeys([*own, *ours]))}
