"""Reading the host's file of blocked words."""

import re
from pathlib import Path

from patternhall.server.config.load import BadSetting, read_text

_COMMENT = re.compile(r"(^|\s)#.*")
_SEPARATOR = re.compile("[,;\t\uff0c\u3001\u060c]")
_CONTROL = re.compile(r"[\x00-\x1f]")
_WRAPPING = " \"'\u2018\u2019\u201c\u201d\ufeff"


def read_words(file: str | None) -> list[str]:
    """Read the blocked words: one a line, or several between commas, as a spreadsheet saves.

    Raises BadSetting.
    """
    if file is None:
        return []
    path, words = Path(file).expanduser(), []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        for entry in _SEPARATOR.split(_COMMENT.sub("", line)):
            word = " ".join(entry.split()).strip(_WRAPPING)
            if _CONTROL.search(word):
                raise BadSetting(f"{path}: line {number} is not plain text: save it as UTF-8")
            if "*" in word.strip("*"):
                raise BadSetting(f"{path}: line {number}: put * only before or after a word")
            if word:
                words.append(word)
    return words
