"""Reading the players of the command line: levels, functions and commands, with their labels."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from patternhall.tools.harness.bot_process import ProgramFailed, checked, parse_command
from patternhall.tools.verify import printable

_LABELLED = re.compile(r"(\w[\w.+-]*)=(.*)", re.DOTALL)
_FUNCTION = re.compile(r"([\w.-]+|[^\s:]+\.py):[\w.]+")
_IN_A_FILE = re.compile(r"(.+\.py):[\w.]+")


class BadPlan(Exception):
    """A plan whose run cannot begin. The message says what to change."""


class Entrant(Struct, frozen=True):
    name: str
    kind: Literal["level", "function", "command", "lines"]
    text: str
    """As it was written, without its label."""


def read_entrants(words: Sequence[str], levels: Sequence[str]) -> tuple[Entrant, ...]:
    """Read the players of the command line.

    A player who is entered again without a label gets a number. Raises BadPlan.
    """
    entrants: dict[str, Entrant] = {}
    for place, word in enumerate(words, 1):
        entrant = _read(word, levels)
        if entrant.name in entrants:
            if _label(word):
                raise BadPlan(f"two players are named {entrant.name!r}: give each its own label")
            entrant = replace(entrant, name=f"{entrant.name}#{place}")
        entrants[entrant.name] = entrant
    return tuple(entrants.values())


def as_written(entrant: Entrant, place: int) -> str:
    """Its name without the number that tells it from its twin."""
    return entrant.text if entrant.name == f"{entrant.text}#{place}" else entrant.name


def bridged(words: list[str]) -> list[str] | None:
    """Give the program of a command such as `patternhall bridge -- perl bot.pl`, if it is one."""
    start = [os.path.basename(words[0]), *words[1:4]]
    ours = start[:2] == ["patternhall", "bridge"] or start[1:] == [
        "-m",
        "patternhall.cli",
        "bridge",
    ]
    return words[words.index("--") + 1 :] if ours and "--" in words else None


def _label(word: str) -> str | None:
    """The label that a player was given, if any. A program such as `lr=0.1/bot` has none."""
    labelled = _LABELLED.fullmatch(word)
    if labelled is None or os.path.isfile(word) or os.path.isfile(word.split()[0]):
        return None
    return None if _in_a_file(word) else labelled[1]


def _in_a_file(text: str) -> bool:
    """Whether it names a function in a file that exists, whose path may then hold anything."""
    function = _IN_A_FILE.fullmatch(text)
    return function is not None and os.path.isfile(function[1])


def _read(word: str, levels: Sequence[str]) -> Entrant:
    label = _label(word)
    text = word.removeprefix(f"{label}=") if label else word
    name = label or printable(text)
    if text in levels:
        return Entrant(name, "level", text)
    if (_FUNCTION.fullmatch(text) or _in_a_file(text)) and not os.path.isfile(text):
        if _IN_A_FILE.fullmatch(text) and not _in_a_file(text):
            raise BadPlan(f"cannot load {text!r}: there is no file {text.rpartition(':')[0]!r}")
        return Entrant(name, "function", text)
    if " " not in text and "/" not in text and not os.path.isfile(text):
        return Entrant(name, "level", text)
    try:
        if "bridge" in text and (program := bridged(shlex.split(text))) is not None:
            checked(program)
            return Entrant(label or printable(shlex.join(program)), "lines", text)
        parse_command(text)
    except ValueError as problem:
        raise BadPlan(f"cannot read the command {text!r}: {problem}") from None
    except ProgramFailed as problem:
        advice = ""
        if label and label.isupper():
            advice = (
                f" ({label}= is a label; to set a variable, write {shlex.quote('env ' + word)})"
            )
        elif text.endswith(".py") and " " not in text:
            advice = f", or name a function in it, as in {text}:choose"
        raise BadPlan(f"{problem}{advice}") from None
    if " " not in text and "/" not in text:
        raise BadPlan(f"{text!r} is both a file here and a program on the PATH: write its path")
    return Entrant(name, "command", text)
