"""`patternhall soak`: AI against AI over real sockets, checked from outside."""

import argparse
import asyncio
import json
import os
import re
import secrets
import signal
import sys
from pathlib import Path

# The bots think between reads of the sockets, and threads would only fight the server for cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer, positive_number
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.harness.bot_process import ProgramFailed, parse_command
from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.reports.files import clear
from patternhall.tools.soak.dialer import CUT_OFF
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.participant import SOCKET_FAULTS
from patternhall.tools.soak.plans import MIX, MODE_NAMED, Settings, fits, levels_for
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.comparison import read_baseline
from patternhall.tools.soak.report.progress import progress
from patternhall.tools.soak.report.reporter import OWN_FILES, PAGE, Reporter
from patternhall.tools.soak.run import soak
from patternhall.tools.soak.targets.cluster import ClusterTarget
from patternhall.tools.soak.targets.remote import RemoteTarget
from patternhall.tools.soak.targets.server import ServerTarget
from patternhall.tools.soak.targets.target import Target
from patternhall.tools.soak.violation import FEATURES, Feature

GAMES = 200
TIME_SCALE = 100
CONCURRENCY, GENTLE_CONCURRENCY = 50, 8
VISITORS_FEATURES: tuple[Feature, ...] = ("rematch", "challenge")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_LENGTH_FLAGS = ("games", "duration", "first", "compare", "fail_if")
_OTHER_FLAGS = (
    *("seed", "url", "chaos", "faults", "concurrency", "mix", "levels", "player"),
    *("time_scale", "patience", "nodes", "features"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if it passed, 1 for a violation or a --fail-if, 130 if stopped early."
    )
    add, whole, number = parser.add_argument, positive_integer, positive_number
    mix = ",".join(f"{name}={weight}" for name, weight in MIX.items())
    costly = ", ".join(f"{g} {level}" for g, kit in KITS.items() for level in kit.costly_levels)
    add("--games", type=whole, metavar="N", help=f"games to play (default: {GAMES})")
    add("--duration", metavar="TIME", help="play for this long: 90s, 30m, 8h")
    add(
        "--concurrency",
        type=whole,
        metavar="N",
        help=f"games at once (default: {CONCURRENCY}; {GENTLE_CONCURRENCY} with --url or --player)",
    )
    add("--mix", metavar="MODE=WEIGHT,…", help=f"which modes, and how often (default: {mix})")
    add("--levels", metavar="LEVEL,…", help=f"default: all but the costly ones ({costly})")
    add(
        "--features",
        metavar="FEATURE,…",
        help=f"send every game through one of {', '.join(FEATURES)}; or none (default: some games)",
    )
    add(
        "--seed",
        type=int,
        help="picks the games, deals and faults (default: a random one)",
    )
    add("--first", type=whole, metavar="N", help="the number of the first game (default: 1)")
    add("--url", help="play on this server, not on one of the soak's own")
    add("--nodes", type=whole, metavar="N", help="play on an own cluster, with its own services")
    add("--chaos", action="store_true", help="inflict every fault; with --url, on own sockets only")
    add("--faults", metavar="FAULT,…", help="inflict only these")
    add("--player", metavar="COMMAND", help="seat this program in every game")
    add("--time-scale", type=number, metavar="X", help=f"own server's (default: {TIME_SCALE})")
    add(
        "--patience",
        type=number,
        metavar="SECONDS",
        help=f"until a game that stands still counts as stuck (default: {Settings.patience_s})",
    )
    add(
        "--report",
        type=Path,
        metavar="DIR",
        help=f"write {PAGE}, report.json, junit.xml and each violation's frames",
    )
    add(
        "--fail-if",
        action="append",
        default=[],
        metavar="CONDITION",
        help="fail on any number of the JSON, as in 'latency_ms.p99>200'; repeatable",
    )
    add("--compare", type=Path, metavar="FILE", help="show the change from an earlier report.json")
    add("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.seed is None:
        arguments.seed = secrets.randbelow(1_000_000)
    invocation = Invocation(_flags(arguments, _LENGTH_FLAGS), _flags(arguments, _OTHER_FLAGS))
    try:
        try:
            baseline = arguments.compare and read_baseline(arguments.compare, invocation)
        finally:
            if arguments.report:
                clear(arguments.report, OWN_FILES)
        target = _target(arguments)
        settings = _settings(arguments, target)
        faults = _faults(target)
        reporter = Reporter(invocation, arguments.report, arguments.fail_if, baseline, faults)
    except (CannotRun, ProgramFailed) as problem:
        raise Failure(str(problem)) from None
    findings = asyncio.run(_soak(settings, target, reporter))
    _tell(findings, reporter, arguments.json)
    failed = findings.violations or reporter.report(findings)["failed_thresholds"]
    return 1 if failed else 130 if findings.interrupted else 0


def _target(arguments: argparse.Namespace) -> Target:
    if arguments.nodes and arguments.url:
        raise Failure("--nodes starts a cluster of the soak's own: leave out --url")
    if arguments.nodes:
        return ClusterTarget(arguments.time_scale or TIME_SCALE, arguments.seed, arguments.nodes)
    if arguments.url is None:
        return ServerTarget(arguments.time_scale or TIME_SCALE, arguments.seed)
    if arguments.time_scale:
        raise Failure("the server at --url has its own time scale: leave out --time-scale")
    return RemoteTarget(arguments.url)


def _faults(target: Target) -> list[str]:
    return [*SOCKET_FAULTS, CUT_OFF, *target.faults]


def _settings(arguments: argparse.Namespace, target: Target) -> Settings:
    player = () if arguments.player is None else tuple(parse_command(arguments.player))
    possible = _faults(target)
    faults = _names("--faults", arguments.faults, possible) or possible * arguments.chaos
    mix = _mix(arguments.mix, shared=bool(player))
    levels = [level for mode in MODE_NAMED.values() for level in mode.facts.levels]
    asked = tuple(_names("--levels", arguments.levels, list(dict.fromkeys(levels))))
    for name in mix:
        if not levels_for(MODE_NAMED[name], asked):
            raise Failure(f"{name} has none of these --levels: add one, or leave it out with --mix")
    gentle = arguments.url or player
    return Settings(
        games=arguments.games or (None if arguments.duration else GAMES),
        seconds=None if arguments.duration is None else _seconds(arguments.duration),
        concurrency=arguments.concurrency or (GENTLE_CONCURRENCY if gentle else CONCURRENCY),
        seed=arguments.seed,
        mix=mix,
        faults=tuple(faults),
        levels=asked,
        player=player,
        first=arguments.first or 1,
        patience_s=arguments.patience or Settings.patience_s,
        features=_features(arguments, mix),
        plain_games=arguments.features is None,
        visiting=arguments.url is not None,
    )


def _features(arguments: argparse.Namespace, mix: dict[str, int]) -> tuple[Feature, ...]:
    if arguments.features is None:
        return () if arguments.player else VISITORS_FEATURES if arguments.url else FEATURES
    # On someone's server, the lobby and the queue would bring us together with its people.
    possible = [f for f in FEATURES if not (arguments.url and f in ("lobby", "quick-match"))]
    names = _names("--features", arguments.features, ["none", *possible * (not arguments.player)])
    features = tuple(feature for feature in FEATURES if feature in names)
    for feature in features:
        if not any(fits(feature, MODE_NAMED[name]) for name in mix):
            raise Failure(f"no mode of this --mix has the feature {feature}")
    return features


def _names(flag: str, text: str | None, known: list[str]) -> list[str]:
    names = [] if text is None else [name.strip() for name in text.split(",")]
    for name in names:
        if name not in known:
            raise Failure(f"{flag} cannot have {name!r} here: choose from {', '.join(known)}")
    return names


def _mix(text: str | None, shared: bool) -> dict[str, int]:
    """Read how often each mode is to be played.

    With `shared`, only modes in which a program can join a room that the soak made.
    """
    possible = [name for name in MIX if not shared or MODE_NAMED[name].facts.seats[0] > 1]
    if text is None:
        return {name: MIX[name] for name in possible}
    mix = {}
    for part in text.split(","):
        name, given, weight = (word.strip() for word in part.partition("="))
        _names("--mix", name, possible)
        if given and not re.fullmatch(r"[0-9]{1,6}", weight):
            raise Failure(f"the weight in --mix {part!r} must be a whole number, as in {name}=3")
        mix[name] = int(weight or 1)
    if not any(mix.values()):
        raise Failure("--mix needs a mode with a weight above 0")
    return {name: weight for name, weight in mix.items() if weight}


def _seconds(text: str) -> float:
    parts = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([smh]?)", text.strip())
    if parts is None or not float(parts[1]):
        raise Failure(f"--duration {text!r} is no length of time: try 90s, 30m or 8h")
    return float(parts[1]) * _SECONDS[parts[2]]


async def _soak(settings: Settings, target: Target, reporter: Reporter) -> Findings:
    stop = asyncio.Event()
    for how in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up stays ignored.
        if how != signal.SIGHUP or signal.getsignal(how) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(how, stop.set)
    try:
        with progress(settings.games) as show_progress:

            def show(findings: Findings) -> None:
                show_progress(findings)
                reporter.keep_current(findings)

            return await soak(settings, target, stop, show)
    except CannotRun as problem:
        raise Failure(str(problem)) from None


def _tell(findings: Findings, reporter: Reporter, as_json: bool) -> None:
    try:
        reporter.write_last(findings)
        if reporter.folder:
            print(f"report   {reporter.folder / PAGE}", file=sys.stderr if as_json else sys.stdout)
    except OSError as problem:
        raise Failure(f"cannot write the report: {problem}") from None
    finally:
        print(json.dumps(reporter.report(findings)) if as_json else reporter.as_text(findings))


def _flags(arguments: argparse.Namespace, names: tuple[str, ...]) -> list[str]:
    words = []
    for name in names:
        flag, value = f"--{name.replace('_', '-')}", getattr(arguments, name)
        if value is True:
            words.append(flag)
        elif isinstance(value, list):
            words += [word for each in value for word in (flag, each)]
        elif value is not None and value is not False:
            words += [flag, f"{value:g}" if isinstance(value, float) else str(value)]
    return words
