"""Reading the host's file of blocked words."""

import re
from pathlib import Path

from patternhall.server.config.load import BadSetting, read_text

_COMMENT = re.compile(r"(^|\s)#.*")
_SEPARATOR = re.compile("[,;\t\uff0c\u3001\u060c]")
_CONTROL = re.compile(r"[\x00-\x1f]")
_LIST_MARK = re.compile(
    r"^\s*(\(?\d+[.)](?!\d)|\d+:?(?=\t|\s-\s)|\d+:(?=\s)|[-*+\u2013\u2022\u25e6](?=\s))[\s-]*"
)
"""The number or bullet in front of a list's item."""
_DOCUMENT = re.compile(r"\s*(\{\\rtf|<!doctype|<html|<\?xml|%PDF)", re.IGNORECASE)
_WRAPPING = " \"'\u2018\u2019\u201c\u201d\ufeff[]"


def read_words(file: str | None) -> list[str]:
    """Read the blocked words: one a line, or several between commas, as a spreadsheet saves.

    Raises BadSetting.
    """
    if file is None:
        return []
    path, words = Path(file).expanduser(), []
    if _DOCUMENT.match(text := read_text(path)):
        raise BadSetting(f"{path} is a formatted document: save it as plain text in UTF-8")
    for number, line in enumerate(text.splitlines(), 1):
        for entry in _SEPARATOR.split(_LIST_MARK.sub("", _COMMENT.sub("", line))):
            word = " ".join(entry.split()).strip(_WRAPPING)
            if _CONTROL.search(word):
                raise BadSetting(f"{path}: line {number} is not plain text: save it as UTF-8")
            if "*" in word.strip("*"):
                raise BadSetting(f"{path}: line {number}: put * only before or after a word")
            if word:
                words.append(word)
    return words
