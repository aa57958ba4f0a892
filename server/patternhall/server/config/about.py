"""Reading the host's text for the About page."""

import re
from pathlib import Path

from patternhall.server.config.load import BadSetting

MAX_CHARACTERS = 50_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def read_about(file: str | None) -> list[str]:
    """Its paragraphs. Raises BadSetting."""
    if file is None:
        return []
    not_text = BadSetting(f"site_about: {file} is not plain text in UTF-8: save it as that")
    try:
        with Path(file).expanduser().open(encoding="utf-8-sig") as opened:
            text = opened.read(MAX_CHARACTERS + 1)
    except OSError as problem:
        raise BadSetting(f"site_about: cannot read {file}: {problem.strerror}") from None
    except UnicodeDecodeError:
        raise not_text from None
    if _CONTROL.search(text) or text.startswith("{\\rtf"):
        raise not_text
    if len(text) > MAX_CHARACTERS:
        raise BadSetting(f"site_about: {file} is over {MAX_CHARACTERS:,} characters: shorten it")
    lines = "\n".join(line.strip() for line in text.rstrip("\x1a").splitlines())
    return [paragraph for paragraph in re.split(r"\n{2,}", lines.strip()) if paragraph]
