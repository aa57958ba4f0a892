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


class Moment(NamedTuple):
    """A time that the spreadsheet should read as one."""

    iso: str


Cell = str | int | float | Moment | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    """A string that would be run, or turned into a number, gets an apostrophe in front."""
    yield codecs.BOM_UTF8
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_cell, row))
        yield line.getvalue().encode()


def _cell(value: Cell) -> object:
    if isinstance(value, Moment):
        return value.iso.replace("T", " ").removesuffix("Z")
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.fullmatch(value) else value
