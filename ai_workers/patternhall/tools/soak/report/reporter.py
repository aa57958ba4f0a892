"""Gives the verdict, and keeps the report's files current, so that a killed run leaves them."""

import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from patternhall.tools.reports.files import replace_file
from patternhall.tools.reports.thresholds import Figures, read_threshold
from patternhall.tools.soak.checks.conduct import Conduct
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.plans import MIX
from patternhall.tools.soak.report import cases, comparison, figures, junit, page, summary
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.targets.target import Gauges
from patternhall.tools.soak.violation import CHECKS, FEATURES

PAGE = "report.html"
OWN_FILES = (PAGE, "report.json", "junit.xml", "game-*.frames.jsonl", "game-*.record.json")
FIGURES_EVERY_S = 2
PAGE_EVERY_S = 60
"""The page costs enough to show in the latency."""
LIST_ITEMS = (
    r"win_rates\.\d+\.(games|score|low|high)|memory_mib\.(server|soak)\.quarters\.[0-3]"
    r"|refusals\.\w+"
)
ENDINGS = ("finished", "resigned", "abandoned", "aborted", "gave_up", "timeout", "closed")


class Reporter:
    def __init__(
        self,
        invocation: Invocation,
        folder: Path | None,
        fail_if: Sequence[str],
        earlier: Figures | None,
        faults: Iterable[str],
    ) -> None:
        """Prepares the run's reports.

        Raises CannotRun for a threshold that names none of the report's numbers.
        """
        self.folder = folder
        self._invocation, self._earlier = invocation, earlier
        sample = self._figures(_with_every_field(faults))
        self._thresholds = [read_threshold(text, sample, LIST_ITEMS) for text in fail_if]
        self._figures_due = self._page_due = 0.0
        self._cases_saved = 0

    def report(self, findings: Findings) -> Figures:
        report = self._figures(findings)
        failures = [failure for each in self._thresholds if (failure := each.failure(report))]
        passed = report["finished"] and not failures and not findings.violations
        return report | {"failed_thresholds": failures, "passed": passed}

    def keep_current(self, findings: Findings) -> None:
        if self.folder and time.monotonic() >= self._figures_due:
            # A disk that is full for a while is no reason to lose a night's run.
            with suppress(OSError):
                self._write(self.folder, findings)

    def write_last(self, findings: Findings) -> None:
        """Writes the final report. Raises OSError."""
        if self.folder is None and any(case.game for case in findings.cases):
            self.folder = Path(tempfile.mkdtemp(prefix="patternhall-violations-"))
        if self.folder:
            self._write(self.folder, findings)

    def as_text(self, findings: Findings) -> str:
        report = self.report(findings)
        failures, notes = report["failed_thresholds"], self._notes(report)
        return summary.as_text(findings, self._invocation, self.folder, failures, notes)

    def _figures(self, findings: Findings) -> Figures:
        report = figures.figures(findings, self._invocation, self.folder)
        return report | (comparison.comparison(report, self._earlier) if self._earlier else {})

    def _notes(self, report: Figures) -> list[str]:
        return comparison.comparison_lines(report) if self._earlier else []

    def _write(self, folder: Path, findings: Findings) -> None:
        now, report = time.monotonic(), self.report(findings)
        self._figures_due = now + FIGURES_EVERY_S
        thresholds = {str(each): each.failure(report) for each in self._thresholds}
        replace_file(folder / "report.json", json.dumps(report, indent=2).encode() + b"\n")
        replace_file(folder / "junit.xml", junit.as_junit(report, thresholds))
        for case in findings.cases[self._cases_saved :]:
            if case.game:
                cases.save(case.game, folder)
            self._cases_saved += 1
        if findings.ended or now >= self._page_due:
            self._page_due = now + PAGE_EVERY_S
            failures, notes = report["failed_thresholds"], self._notes(report)
            html = page.as_html(findings, self._invocation, failures, notes)
            replace_file(folder / PAGE, html.encode(errors="backslashreplace"))


def _with_every_field(faults: Iterable[str]) -> Findings:
    gauges = Gauges(*[0] * len(Gauges._fields))
    findings = Findings(
        modes=Counter(MIX),
        endings=Counter(ENDINGS),
        features=Counter(FEATURES),
        faults=Counter(faults),
        violations=Counter(CHECKS),
        before=gauges,
        after=gauges,
    )
    findings.conduct["program"] = Conduct(forfeits=Counter(ENDINGS))
    return findings
