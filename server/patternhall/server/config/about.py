"""Reading the host's text for the About page."""

import re
from pathlib import Path

from patternhall.server.config.load import BadSetting, read_text

MAX_CHARACTERS = 50_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_about(file: str | None) -> list[str]:
    """Read the paragraphs of the About file. Raises BadSetting."""
    if file is None:
        return []
    text = read_text(Path(file).expanduser())
    if _CONTROL.search(text) or text.startswith("{\\rtf"):
        raise BadSetting(f"site_about: {file} is not plain text in UTF-8: save it as that")
    if len(text) > MAX_CHARACTERS:
        raise BadSetting(f"site_about: {file} is over {MAX_CHARACTERS:,} characters: shorten it")
    lines = "\n".join(line.strip() for line in text.splitlines())
    return [paragraph for paragraph in re.split(r"\n{2,}", lines.strip()) if paragraph]
