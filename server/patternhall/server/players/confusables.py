"""What a name looks like, by Unicode's table of confusable characters (UTS #39).

`web/ui/lookalikes.js` does the same to tell players apart on a page, with the same table.
"""

import json
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase, digits
from unicodedata import lookup, normalize

import regex

_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Inherited}]")
"""What draws nothing, and accents. The vowel signs of Indic scripts are neither."""
_NO_LETTER = regex.compile(r"[^\p{L}\p{N}\p{M}]")
_NO_SYMBOL = regex.compile(r"\P{So}")
_STYLES = (
    "LATIN LETTER SMALL CAPITAL",
    "NEGATIVE CIRCLED LATIN CAPITAL LETTER",
    "NEGATIVE SQUARED LATIN CAPITAL LETTER",
)
"""Letters that anyone reads as plain ones, but that neither the table nor NFKD makes plain."""
_OUTLINED = 0x1CCD6
"""A to Z and then 0 to 9, from Unicode 16. Before 3.14, Python knows nothing of them."""


@cache
def prototypes() -> dict[str, str]:
    """For each confusable character, the text that stands for all that look like it."""
    data = json.loads(files("confusable_homoglyphs").joinpath("confusables.json").read_bytes())
    # The package lists each of Unicode's pairs both ways round, with direction marks around
    # right-to-left text. A prototype is the side that has the more partners.
    partners: dict[str, list[str]] = {
        text.strip("\u200e"): [other["c"].strip("\u200e") for other in others]
        for text, others in data.items()
    }
    table = {}
    for text, others in partners.items():
        best = min(text, *others, key=lambda it: (-len(partners[it]), -len(it), it))
        if len(text) == 1 and best != text:
            table[text] = best
    # Capital I looks like l, so without regard to case i does too.
    table["i"] = "l"
    styled = {table.get(it, it): table.get(plain, plain) for it, plain in _styled_letters()}
    translation = str.maketrans(styled)
    table = {text: prototype.translate(translation) for text, prototype in table.items()}
    return table | {text: plain for text, plain in styled.items() if text != plain}


def _styled_letters() -> list[tuple[str, str]]:
    pairs = [(chr(code), plain) for code, plain in enumerate(ascii_lowercase + digits, _OUTLINED)]
    for style in _STYLES:
        for letter in ascii_lowercase:
            with suppress(KeyError):  # There is no small capital X.
                pairs.append((lookup(f"{style} {letter}"), letter))
    return pairs


@cache
def _translation() -> dict[int, str]:
    return str.maketrans(prototypes())


def skeleton(text: str) -> str:
    """Reduce a text to a form that is equal for all that look the same.

    Accents, spaces and punctuation do not count.
    """
    table = _translation()
    text = normalize("NFKD", normalize("NFD", text).translate(table)).translate(table)
    text = _UNSEEN.sub("", normalize("NFD", text.lower()).translate(table).lower())
    return _NO_LETTER.sub("", text) or _NO_SYMBOL.sub("", text)


@lru_cache(maxsize=1024)
def readings(text: str) -> frozenset[str]:
    """The skeletons of a text.

    Two texts share one if they look the same, or would in another case. One skeleton is not enough,
    because capital Nu looks like N, but small nu like v.
    """
    return frozenset(map(skeleton, (text, text.casefold()))) - {""}
