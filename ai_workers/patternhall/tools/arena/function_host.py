"""The process in which a module's functions play: `python -m ... MODULE`.

Questions and answers are lines of JSON. A question is a function's name with a seed, which begins
a game, or with an update. An answer is an action, null to a seed, or what went wrong.
"""

import asyncio
import inspect
import os
import random
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import msgspec

from patternhall.client.decode import checked_action, read_update

FRAMES = 8
CHARACTERS = 4000


def serve(questions: BinaryIO, answers: BinaryIO, source: str) -> None:
    with suppress(ConnectionError):
        for line in questions:
            name, given = msgspec.json.decode(line)
            try:
                answer = _answer(_load(source), name, given)
            except (Exception, SystemExit) as problem:
                answer = _describe(problem)
            answers.write(msgspec.json.encode(answer) + b"\n")
            answers.flush()


def _load(source: str) -> ModuleType:
    if source not in _loaded:
        name, spec = source, None
        sys.path.insert(0, os.getcwd())
        if source.endswith(".py"):
            path = Path(source).resolve(strict=True)
            sys.path.insert(0, str(path.parent))
            name = path.stem.replace(".", "_")
            spec = spec_from_file_location(name, path)
        if name in sys.modules and not name.startswith("patternhall."):
            raise ImportError(f"{name} is also the name of a module that Python has loaded")
        if spec and spec.loader:  # By its name, a package beside the file would come first.
            sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
        _loaded[source] = import_module(name)
    return _loaded[source]


_loaded: dict[str, ModuleType] = {}


def _answer(module: ModuleType, name: str, given: int | dict[str, Any]) -> object:
    function = attrgetter(name)(module)
    if not callable(function):
        return f"{name} is not a function"
    if isinstance(given, int):
        random.seed(given)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(given)
        return None
    action = function(read_update(given))
    if inspect.iscoroutine(action):
        action = asyncio.run(action)
    try:
        return checked_action(action)
    except (msgspec.ValidationError, TypeError) as problem:
        return f"it returned {action!r:.200}, which is no action: {problem}"


def _describe(problem: BaseException) -> str:
    """The traceback, without our own frames and those of the import machinery."""
    frames = [
        frame
        for frame in traceback.extract_tb(problem.__traceback__)
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    lines = traceback.format_list(frames[-FRAMES:]) + traceback.format_exception_only(problem)
    return "".join(lines).rstrip()[-CHARACTERS:].encode(errors="replace").decode()


if __name__ == "__main__":
    with open(os.dup(0), "rb") as questions, open(os.dup(1), "wb") as answers:
        # The module may read its input and print as it likes.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        serve(questions, answers, sys.argv[1])
