"""Live progress on stderr: a bar on a terminal, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tqdm import tqdm

from patternhall.soak.endurance.findings import Findings

LINE_EVERY_S = 10


@contextmanager
def progress(games: int | None) -> Iterator[Callable[[Findings], None]]:
    began = written = time.monotonic()

    def show(found: Findings) -> None:
        nonlocal written
        faults, violations = found.faults.total(), found.violations.total()
        counts = f"{violations:,} violations, {found.moves:,} moves, {faults:,} faults"
        if not bar.disable:
            bar.n = found.games
            bar.set_postfix_str(counts)
        elif (now := time.monotonic()) - written >= LINE_EVERY_S:
            written = now
            # A terminal or a pipe that has gone is no reason to lose a night's run.
            with suppress(OSError):
                line = f"{tqdm.format_interval(now - began)} {found.games:,} games, {counts}"
                print(line, file=sys.stderr)

    with tqdm(total=games, unit="game", leave=False, disable=None) as bar:
        yield show
