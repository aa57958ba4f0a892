"""CSV that a spreadsheet opens rightly: UTF-8 that says so, and text that stays text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_NOT_TEXT = re.compile(
    r"""\s*[=+\-@\uff1d\uff0b\uff0d\uff20].*                       # a formula
    |[\d\s.,/:%$€£()-]+(e[+-]?\d+|[ap]m?)?                         # a number, a date or a time
    |true|false
    |[\d\s./-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\s./-]*\d[\d\s,./-]*
    |\d+[\s./-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')
"""Some spreadsheets split at a semicolon as well as at a comma."""
_FORMULA_WITHIN = re.compile(r';(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
"""One that splits at semicolons alone does not heed quotes that begin after a comma."""


class Moment(NamedTuple):
    """A time that the spreadsheet should read as one."""

    iso: str


Cell = str | int | float | Moment | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """A string that would be run, or turned into a number, gets an apostrophe in front."""
    yield codecs.BOM_UTF8
    for row in rows:
        yield (",".join(map(_cell, row)) + "\r\n").encode()


def _cell(value: Cell) -> str:
    if isinstance(value, Moment):
        return value.iso.replace("T", " ").removesuffix("Z")
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = _FORMULA_WITHIN.sub(";'", f"'{value}" if _NOT_TEXT.fullmatch(value) else value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
