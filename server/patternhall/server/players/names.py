"""Players' names: any script, but nothing that hides or reorders text."""

import unicodedata
from random import Random

from patternhall.protocol.errors import Refusal

MAX_LENGTH = 32
MAX_TITLE_LENGTH = 60
MAX_MARKS_IN_A_ROW = 4
DELETED = "Deleted player"

_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
"""Format characters that Persian, Indic scripts and emoji need."""
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
"""Letters and symbols that draw nothing."""
_MOODS = "Amber Brisk Calm Deft Eager Fleet Gentle Hardy Keen Lucid Merry Nimble Quiet Sly Wise"
_ANIMALS = "Badger Crane Finch Fox Gecko Hare Heron Ibex Lynx Marten Newt Otter Owl Seal Wren"


def guest_name(rng: Random) -> str:
    return f"{rng.choice(_MOODS.split())} {rng.choice(_ANIMALS.split())} {rng.randint(10, 99)}"


def clean_name(typed: str) -> str:
    """The name in NFC, with single spaces. Raises Refusal."""
    return _clean(typed, "name", MAX_LENGTH)


def clean_title(typed: str) -> str:
    """A tournament's title, under the same rules. Raises Refusal."""
    return _clean(typed, "title", MAX_TITLE_LENGTH)


def _clean(typed: str, what: str, max_length: int) -> str:
    marks = 0
    for character in typed:
        kind = unicodedata.category(character)
        hidden = kind in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp") and character not in _JOINERS
        if hidden or character in _BLANKS:
            raise _refusal(
                what, f"remove the control, direction or blank character U+{ord(character):04X}"
            )
        marks = marks + 1 if kind[0] == "M" or character in _JOINERS else 0
        if marks > MAX_MARKS_IN_A_ROW:
            raise _refusal(what, f"use at most {MAX_MARKS_IN_A_ROW} combining marks in a row")
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > max_length:
        raise _refusal(what, f"use at most {max_length} characters")
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise _refusal(what, "use at least one visible character")
    return name


def _refusal(what: str, fix: str) -> Refusal:
    return Refusal("malformed", f"bad {what}: {fix}")
