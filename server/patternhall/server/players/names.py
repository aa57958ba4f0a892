"""The form of a name: any script, but nothing that hides or reorders text."""

import unicodedata
from random import Random

import regex

from patternhall.protocol.errors import Refusal

MAX_LENGTH = 32
"""In characters as a reader counts them, so that a flag or a syllable with its marks is one."""
MAX_TITLE_LENGTH = 60
MAX_DESCRIPTION_LENGTH = 1000
CODE_POINTS_PER_CHARACTER = 2
"""On average, at most."""
DELETED = "Deleted player"
MAX_MARKS_IN_A_ROW = 4
MAX_MARKS_IN_A_SYLLABLE = 8
"""Burmese and Tibetan stack more than four, but of their own script and none twice."""

_BLANK = r"[\u115f\u1160\u3164\uffa0\u2800]"
"""Letters and symbols that draw nothing."""
_HIDDEN = regex.compile(
    rf"[[\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{Co}}\p{{Zl}}\p{{Zp}}{_BLANK}]--\p{{Join_Control}}]", regex.V1
)
_NEEDED = regex.compile(
    r"""(?x)
      \N{WAVING BLACK FLAG} [\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7} \N{CANCEL TAG}
    | (?<=\p{Mongolian}) \N{MONGOLIAN VOWEL SEPARATOR} (?=\p{Mongolian})
    | \p{Prepended_Concatenation_Mark} (?=[\p{L}\p{N}])
    | (?<=\p{Egyptian_Hieroglyphs}) [\U00013430-\U0001343f]
    | (?<=\p{Duployan}) [\U0001bca0-\U0001bca3]
    | \u115f (?=[\u1161-\u11a7]) | (?<=[\u1100-\u115e]) \u1160
    | (?<=[\u2801-\u28ff]) \u2800 (?=[\u2801-\u28ff])
    """
)
"""Where a hidden character is part of well-formed text."""
_TYPED_UNAWARES = regex.compile(
    r"""(?x)
      (?<=\p{Line_Break=SA}) \u200b | \u200b (?=\p{Line_Break=SA})
    | (?<=[\p{bc=R}\p{bc=AL}] \p{M}* \s*) [\u200e\u200f\u061c]+
    | [\u200e\u200f\u061c]+ (?=\s* [\p{bc=R}\p{bc=AL}] (?<![\u200f\u061c]))
    """
)
"""Word breaks from Khmer or Thai keyboards, and direction marks pasted with Arabic or Hebrew."""
_VISIBLE = regex.compile(
    rf"[[\p{{L}}\p{{N}}\p{{P}}\p{{S}}]--[\p{{DI}}{_BLANK}\ufffc\U0001d159\U00013441\U00013442]]",
    regex.V1,
)
_MANY_MARKS = regex.compile(rf"[\p{{M}}\p{{Join_Control}}]{{{MAX_MARKS_IN_A_ROW + 1},}}")
_SCRIPTLESS_MARK = regex.compile(r"[\p{Inherited}--\p{Join_Control}]", regex.V1)

_MOODS = "Amber Brisk Calm Deft Eager Fleet Gentle Hardy Keen Lucid Merry Nimble Quiet Sly Wise"
_ANIMALS = "Badger Crane Finch Fox Gecko Hare Heron Ibex Lynx Marten Newt Otter Owl Seal Wren"


def guest_name(rng: Random) -> str:
    return f"{rng.choice(_MOODS.split())} {rng.choice(_ANIMALS.split())} {rng.randint(10, 99)}"


def clean_name(typed: str) -> str:
    """The name in NFC, with single spaces. Raises Refusal."""
    return _clean(typed, "name", MAX_LENGTH)


def clean_title(typed: str) -> str:
    """Clean a tournament's title by the same rules as a name. Raises Refusal."""
    return _clean(typed, "title", MAX_TITLE_LENGTH)


def clean_description(typed: str) -> str:
    """Clean each line of a tournament's description as a name. Raises Refusal."""
    most, lines = MAX_DESCRIPTION_LENGTH, typed.expandtabs(1).strip().splitlines()
    if len("\n".join(lines)) > most:
        raise bad("description", f"use at most {most} characters")
    text = "\n".join(line.strip() and _clean(line, "description", most) for line in lines)
    return regex.sub(r"\n{3,}", "\n\n", text)


def bad(what: str, advice: str) -> Refusal:
    return Refusal("malformed", f"bad {what}: {advice}")


def _clean(typed: str, what: str, max_length: int) -> str:
    too_long, code_points = (
        f"use at most {max_length} characters",
        max_length * CODE_POINTS_PER_CHARACTER,
    )
    typed = regex.sub(r"\p{Zs}+", " ", typed)
    if len(typed) > 4 * code_points:  # Before the costly checks. NFC joins at most four into one.
        raise bad(what, too_long)
    typed = _TYPED_UNAWARES.sub("", typed)
    if hidden := _HIDDEN.search(_NEEDED.sub("", typed)):
        raise bad(what, f"remove the control, direction or blank character U+{ord(hidden[0]):04X}")
    if not all(map(_is_syllable, _MANY_MARKS.findall(typed))):
        raise bad(what, f"use at most {MAX_MARKS_IN_A_ROW} combining marks in a row")
    text = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(text) > code_points or len(regex.findall(r"\X", text)) > max_length:
        raise bad(what, too_long)
    if not _VISIBLE.search(text):
        raise bad(what, "use at least one visible character")
    return text


def _is_syllable(marks: str) -> bool:
    distinct = len(set(marks)) == len(marks) <= MAX_MARKS_IN_A_SYLLABLE
    return distinct and not _SCRIPTLESS_MARK.search(marks)
