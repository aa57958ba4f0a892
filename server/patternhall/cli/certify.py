"""`patternhall certify -- COMMAND…`: take a client through the protocol's hard cases."""

import argparse
import asyncio
import json
import tempfile
import textwrap
from collections import Counter
from contextlib import aclosing
from pathlib import Path

from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer
from patternhall.client import ClientError
from patternhall.tools.certify.cases import HARD_CASES, PLAIN
from patternhall.tools.certify.runner import FACTS, USUAL_MODES, Runner, Verdict
from patternhall.tools.harness.bot_process import ProgramFailed, checked
from patternhall.tools.harness.private_server import PrivateServer, ServerFailed
from patternhall.tools.traffic import Message, json_line

CASES = {case.name: case for case in (PLAIN, *HARD_CASES)}
LINE_WIDTH = 220
OUTPUT_LINES = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "COMMAND is run once a case. It must join the room in PATTERNHALL_ROOM on the server at "
        "PATTERNHALL_URL, play it to its end and exit with 0. Example: "
        f"patternhall certify -- node bot.js. Cases: {', '.join(CASES)}."
    )
    add = parser.add_argument
    add("command", nargs="+", metavar="COMMAND", help="the client, with its arguments, after --")
    add(
        "--mode",
        action="append",
        choices=FACTS,
        default=[],
        help=f"a mode that it must play; may be repeated (default: {' and '.join(USUAL_MODES)}, "
        "either of which it may decline with exit status 3)",
    )
    add("--case", action="append", choices=CASES, metavar="NAME", help="may be repeated")
    add(
        "--patience",
        type=positive_integer,
        default=30,
        metavar="SECONDS",
        help="how long to wait for its next step (default: 30)",
    )
    add("--jobs", type=positive_integer, default=4, metavar="N", help="cases at once (default: 4)")
    add(
        "--time-scale",
        type=positive_integer,
        default=1,
        metavar="X",
        help="run the games' clocks X times faster, for a quick client",
    )
    add("--json", action="store_true", help="print one JSON object, with whole frames")


def run(arguments: argparse.Namespace) -> int:
    flags = ["--unlimited", "--workers", "0", "--time-scale", str(arguments.time_scale)]
    try:
        command = checked(arguments.command)
        with (
            tempfile.TemporaryDirectory(prefix="patternhall-certify-") as folder,
            PrivateServer(Path(folder), flags) as server,
        ):
            runner = Runner(server, command, arguments.mode, arguments.patience)
            verdicts = asyncio.run(_run_cases(runner, arguments))
    except (ClientError, ProgramFailed, ServerFailed) as problem:
        raise Failure(str(problem)) from None
    counts = Counter(verdict.outcome for verdict in verdicts)
    certified = counts["pass"] > 0 and counts["fail"] == 0
    if arguments.json:
        print(json.dumps({"certified": certified, "cases": [v._asdict() for v in verdicts]}))
    else:
        print(f"\n{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped")
    return 0 if certified else 1


async def _run_cases(runner: Runner, arguments: argparse.Namespace) -> list[Verdict]:
    cases = [case for name, case in CASES.items() if name in (arguments.case or CASES)]
    verdicts = []
    async with aclosing(runner.run_cases(cases, arguments.jobs)) as coming:
        async for verdict in coming:
            verdicts.append(verdict)
            if not arguments.json:
                print(_as_text(verdict), flush=True)
    return verdicts


def _as_text(verdict: Verdict) -> str:
    outcome = "FAIL" if verdict.outcome == "fail" else verdict.outcome
    title = f"{outcome}  {verdict.case}" + (f" ({verdict.mode})" if verdict.mode else "")
    if verdict.outcome != "fail":
        return f"{title}: {verdict.problem}" if verdict.problem else title
    lines = [f"mend: {verdict.mend}"]
    lines.append("last frames:" if verdict.frames else "no frames: it never connected")
    lines += [f"  {_frame_line(frame)}" for frame in verdict.frames]
    if verdict.output:
        lines.append("its last output:")
        lines += [f"  {line}" for line in verdict.output.splitlines()[-OUTPUT_LINES:]]
    return f"{title}: {verdict.problem}\n" + textwrap.indent("\n".join(lines), " " * 6)


def _frame_line(frame: Message) -> str:
    start = f"{frame['ms']:>6} ms #{frame['connection']}"
    if "note" in frame:
        return f"{start} ({json_line(frame['note'])[1:-1]})"
    message = frame.get("message") or {"unreadable": frame.get("unreadable")}
    if message.get("type") == "update":
        message = {key: message.get(key) for key in ("type", "seq", "status", "prompt", "result")}
    line = f"{start} {frame['from']}: {json_line(message)}"
    return line if len(line) <= LINE_WIDTH else line[:LINE_WIDTH] + "…"
