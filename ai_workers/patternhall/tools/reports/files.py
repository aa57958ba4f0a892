"""Writing a report's files."""

from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Replace a file so that a reader finds the old one or the new one, never a part."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)
