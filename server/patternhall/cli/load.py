"""`patternhall load`: how many players a server takes."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer, positive_number
from patternhall.cli.signals import Signalled, stopping_on_signals
from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.harness.socket_url import socket_url
from patternhall.tools.load import report
from patternhall.tools.load.ramp import Findings, Plan, ramp
from patternhall.tools.load.steps import Step
from patternhall.tools.reports.files import clear, replace_file
from patternhall.tools.reports.thresholds import Figures, Threshold, read_threshold

PAGE, FIGURES = "report.html", "report.json"
MOST_PLAYERS, MOST_PROCESSES = 1_000_000, 256
STEP_NUMBERS = (
    r"steps\.\d+\.(players|moves_per_second|latency_ms\.p(50|95|99)|lateness_ms|\w+_percent)"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if it found a figure, 1 for a --fail-if, 130 if stopped early."
    add, whole, number = parser.add_argument, positive_integer, positive_number
    default = " (default: %(default)s)"
    add("--url", help="test this server, not a private one")
    add(
        "--as-proxy",
        action="store_true",
        help="give each player an address of their own; the server's trusted_proxies must list us",
    )
    add("--max-players", type=whole, default=20_000, metavar="N", help="the last step" + default)
    add("--step-seconds", type=number, default=10, metavar="S", help="of each step" + default)
    add(
        "--p99-ms",
        type=number,
        default=100,
        metavar="N",
        help="the limit on the p99 from a move to the opponent" + default,
    )
    add("--processes", type=whole, default=1, metavar="N", help="that make the load" + default)
    add("--report", type=Path, metavar="DIR", help=f"write {PAGE} and {FIGURES}")
    add(
        "--fail-if",
        action="append",
        default=[],
        metavar="CONDITION",
        help="fail on any number of the JSON, as in 'players<5000'; repeatable",
    )
    add("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    folder: Path | None = arguments.report
    try:
        if folder:
            clear(folder, (PAGE, FIGURES))
        findings = Findings(_plan(arguments))
        sample = report.figures(findings)
        thresholds = [read_threshold(text, sample, STEP_NUMBERS) for text in arguments.fail_if]

        def measured(step: Step) -> None:
            if len(findings.steps) == 1:
                _print_row(report.COLUMNS)
            _print_row(report.cells(step))

        with suppress(Signalled), stopping_on_signals():
            ramp(findings, measured)
    except CannotRun as problem:
        raise Failure(str(problem)) from None
    figures = _judged(findings, thresholds)
    failures = figures["failed_thresholds"]
    lines = [*report.advice(findings), *(f"failed by --fail-if {each}" for each in failures)]
    try:
        if folder:
            _write(folder, findings, figures)
            print(f"report   {folder / PAGE}", file=sys.stderr)
    finally:
        print(json.dumps(figures) if arguments.json else "\n".join([*lines, figures["summary"]]))
    return 1 if failures else 0 if figures["finished"] else 130


def _plan(arguments: argparse.Namespace) -> Plan:
    if arguments.max_players > MOST_PLAYERS:
        raise Failure(f"--max-players can be at most {MOST_PLAYERS:,}")
    if arguments.processes > MOST_PROCESSES:
        raise Failure(f"--processes can be at most {MOST_PROCESSES}")
    if arguments.as_proxy and arguments.url is None:
        raise Failure("--as-proxy needs --url: a private server has no limits on an address")
    url = None if arguments.url is None else socket_url(arguments.url)
    return Plan(
        url,
        arguments.max_players,
        arguments.step_seconds,
        arguments.p99_ms,
        arguments.processes,
        arguments.as_proxy,
    )


def _judged(findings: Findings, thresholds: Sequence[Threshold]) -> Figures:
    figures = report.figures(findings)
    failures = [failure for each in thresholds if (failure := each.failure(figures))]
    return figures | {"failed_thresholds": failures, "passed": figures["finished"] and not failures}


def _print_row(cells: Iterable[str]) -> None:
    print("".join(f"{cell:>10}" for cell in cells), file=sys.stderr, flush=True)


def _write(folder: Path, findings: Findings, figures: Figures) -> None:
    html = report.as_html(findings, figures["failed_thresholds"])
    try:
        replace_file(folder / FIGURES, json.dumps(figures, indent=2).encode() + b"\n")
        replace_file(folder / PAGE, html.encode(errors="backslashreplace"))
    except OSError as problem:
        raise Failure(f"cannot write the report: {problem}") from None
