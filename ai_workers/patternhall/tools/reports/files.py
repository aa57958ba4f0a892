"""Writing a report's files."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from patternhall.tools.harness.cannot_run import CannotRun


def clear(folder: Path, patterns: Iterable[str]) -> None:
    """Make a folder ready, so that a run which fails leaves no old result. Raises CannotRun."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for pattern in patterns:
            for file in folder.glob(pattern):
                file.unlink()
        # Better to learn now than after a night's run that the report has nowhere to go.
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as problem:
        raise CannotRun(f"cannot write to {folder}: {problem.strerror}") from None


def replace_file(path: Path, content: bytes) -> None:
    """Replace a file so that a reader finds the old one or the new one, never a part."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)
