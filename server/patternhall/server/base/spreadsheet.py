"""CSV that a spreadsheet opens rightly: UTF-8 that says so, and text that stays text."""

import codecs
import csv
import io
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
_FORMULA_WITHIN = re.compile(r';(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
"""A spreadsheet that splits at semicolons alone does not heed quotes that follow a comma."""


class Moment(NamedTuple):
    """A time that the spreadsheet should read as a time."""

    iso: str


Cell = str | int | float | Moment | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """Encode rows as CSV.

    A string that would be run, or turned into a number, gets an apostrophe in front.
    """
    yield codecs.BOM_UTF8
    for row in rows:
        line, cells = io.StringIO(), [_cell(value) for value in row]
        # Some spreadsheets split at a semicolon as well as at a comma.
        splits = ";" in str(cells)
        writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC if splits else csv.QUOTE_MINIMAL)
        writer.writerow(cells)
        yield line.getvalue().encode()


def _cell(value: Cell) -> object:
    if isinstance(value, Moment):
        return value.iso.replace("T", " ").removesuffix("Z")
    if not isinstance(value, str):
        return value
    return _FORMULA_WITHIN.sub(";'", f"'{value}" if _NOT_TEXT.fullmatch(value) else value)
