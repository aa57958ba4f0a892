"""Rewrite the tables of docs/settings.md from the list of settings in the code."""

import re
from collections.abc import Iterable
from pathlib import Path

from patternhall.server.config.load import CHOICES, DEFAULTS
from patternhall.server.config.settings import ABOUT, LIMITS, RETENTION

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
_TABLE = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_tables(page: str) -> str:
    """Fill in each table between its two marks."""
    general = [name for name in ABOUT if name not in (*LIMITS, *RETENTION)]
    tables = {
        "general": _table(["Meaning"], map(_cells, general)),
        "limits": _table(
            ["Bounds", "Beyond it", "Lifted by `unlimited`"], map(_limit_cells, LIMITS)
        ),
        "retention": _table(["Meaning"], map(_cells, RETENTION)),
    }
    return _TABLE.sub(lambda marks: f"{marks[1]}\n{tables[marks[2]]}\n{marks[3]}", page)


def _table(columns: list[str], rows: Iterable[list[str]]) -> str:
    header = ["Setting", "Default", *columns]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def _cells(name: str) -> list[str]:
    about = ABOUT[name]
    text = str(about.description)
    sentences = [text[0].upper() + text[1:], (about.extra or {})["more"]]
    if name in CHOICES:
        sentences[0] += ": " + ", ".join(f"`{choice}`" for choice in CHOICES[name])
    if name not in LIMITS and about.le is not None:
        sentences.append(f"From {about.ge:,} to {about.le:,}")
    return [f"`{name}`", _as_written(DEFAULTS[name]), ". ".join(filter(None, sentences))]


def _limit_cells(name: str) -> list[str]:
    extra = ABOUT[name].extra or {}
    return [*_cells(name), extra["beyond"], "yes" if extra["lifted"] else "no"]


def _as_written(default: object) -> str:
    if default is None:
        return "unset"
    if isinstance(default, tuple):
        return ", ".join(f"`{item}`" for item in default) or "empty"
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text()))
