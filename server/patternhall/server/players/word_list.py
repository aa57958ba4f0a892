"""Finding listed words in a name, however they are spelt."""

from collections.abc import Iterable
from itertools import accumulate

import regex

from patternhall.server.players.confusables import readings, skeleton

_PIECE = regex.compile(
    r"""(?x)
      \p{Lu}? [\p{Ll}\p{M}]+
    | [\p{Lu}\p{M}]+ (?!\p{Ll})
    | [[\p{Lo}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=SA}]]+
    | \X
    """,
    regex.V1,
)
"""A word may begin or end at a space, a sign, a digit or a capital, and anywhere in a script that
is written without spaces."""


class WordList:
    """Finds listed words in a name.

    An entry matches whole words. With `*` before or after it, that end may be inside one.
    """

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._ends: dict[str, set[tuple[bool, bool]]] = {}
        self._lengths: dict[str, set[int]] = {}
        """Of the words that begin with each pair of letters."""
        for entry in entries:
            loose = entry.startswith("*"), entry.endswith("*")
            word = entry.strip("*")
            for reading in readings(word) | readings(word.upper()):
                self._ends.setdefault(reading, set()).add(loose)
                self._lengths.setdefault(reading[:2], set()).add(len(reading))

    def found_in(self, name: str) -> bool:
        pieces = _PIECE.findall(name) if self._ends else []
        spellings = {tuple(map(skeleton, each)) for each in (pieces, map(str.casefold, pieces))}
        return any(map(self._found, spellings))

    def _found(self, pieces: tuple[str, ...]) -> bool:
        text, edges = "".join(pieces), {0, *accumulate(map(len, pieces))}
        return any(
            (loose_start or start in edges) and (loose_end or end in edges)
            for start in range(len(text))
            for length in (1, *self._lengths.get(text[start : start + 2], ()))
            if (end := start + length) <= len(text)
            for loose_start, loose_end in self._ends.get(text[start:end], ())
        )
