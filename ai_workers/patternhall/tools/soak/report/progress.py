"""Live progress on stderr: a bar on a terminal, and elsewhere a line now and then.

Violations are told as they are found, so that nobody waits until morning for the first.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tqdm import tqdm

from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.report import cases
from patternhall.tools.verify import printable

LINE_EVERY_S = 10
DETAIL_SHOWN = 300


@contextmanager
def progress(games: int | None) -> Iterator[Callable[[Findings], None]]:
    began = written = time.monotonic()
    cases_told = 0

    def say(line: str) -> None:
        # A terminal or a pipe that has gone is no reason to lose a night's run.
        with suppress(OSError):
            clock = tqdm.format_interval(time.monotonic() - began)
            tqdm.write(printable(f"{clock} {line}"), file=sys.stderr)

    def show(found: Findings) -> None:
        nonlocal written, cases_told
        for case in found.cases[cases_told:]:
            check, detail = case.violations[0]
            cause = detail.partition("\n")[0]
            say(f"{cases.title(case)}: {check}: {cause[:DETAIL_SHOWN]}")
        cases_told = len(found.cases)
        faults, violations = found.faults.total(), found.violations.total()
        counts = f"{violations:,} violations, {found.moves:,} moves, {faults:,} faults"
        if not bar.disable:
            bar.n = found.games
            bar.set_postfix_str(counts)
        elif time.monotonic() - written >= LINE_EVERY_S:
            written = time.monotonic()
            say(f"{found.games:,} games, {counts}")

    with tqdm(total=games, unit="game", leave=False, disable=None) as bar:
        yield show
