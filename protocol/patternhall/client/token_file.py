"""A token in a file, so that a bot is the same player each time it runs."""

import os
import tempfile
from pathlib import Path

from patternhall.client.errors import ClientError


def read_token(file: Path) -> str | None:
    try:
        return file.read_text(encoding="utf-8-sig").strip() or None
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as problem:
        raise ClientError(f"cannot read a token from {file}: {problem}") from None


def save_token(file: Path, token: str) -> None:
    """Readable by its owner alone, and never half written."""
    if read_token(file) == token:
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
            draft.write(token + "\n")
        os.replace(draft.name, file)
    except OSError as problem:
        raise ClientError(f"cannot save the token in {file}: {problem}") from None
