"""`patternhall arena A B [C ...]`: a match or a tournament, with no server."""

import argparse
import json
import os
import shlex
import shutil
import sys
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

# One job is one core. numpy reads this once, when it is imported, here and in each job.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tqdm import tqdm

from patternhall.ai.strategies import STRATEGIES
from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer
from patternhall.cli.signals import Signalled, stopping_on_signals
from patternhall.offline.players import LEVELS
from patternhall.tools.arena.entrants import BadPlan, read_entrants
from patternhall.tools.arena.folder import Folder
from patternhall.tools.arena.page import as_html
from patternhall.tools.arena.pairs import Crashed, play_pair
from patternhall.tools.arena.plan import Plan, choose_game
from patternhall.tools.arena.programs import check_wrap
from patternhall.tools.arena.report import as_json, as_text, progress
from patternhall.tools.arena.schedule import play_pairs
from patternhall.tools.arena.standings import Standings

MOST_MOVE_MS = 86_400_000


def configure(parser: argparse.ArgumentParser) -> None:
    levels = "; ".join(f"{game}: {', '.join(ai.levels)}" for game, ai in STRATEGIES.items())
    parser.epilog = (
        f"A player is a level ({levels}), a Python function such as bot:choose or v2/bot.py:choose,"
        ' or a command with a space or a slash in it, such as "node bot.js" or ./bot. NAME=PLAYER '
        'labels one. "patternhall bridge -- COMMAND" is a program that reads and writes lines. '
        "See docs/arena.md."
    )
    add = parser.add_argument
    number = partial(add, type=positive_integer, metavar="N")
    add("a", metavar="A", help="the player whose score is reported")
    add("b", metavar="B", help="its opponent")
    add("more", metavar="C", nargs="*", default=[], help="more players, for a round robin")
    add("--game", choices=STRATEGIES, help="default: the first game that has all the levels")
    number("--games", default=200, help="of each pairing, rounded up to even (default: 200)")
    add("--gauntlet", action="store_true", help="A meets each of the others, and they only A")
    add(
        "--option",
        type=_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a room's option, such as center=wild; repeatable",
    )
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    number("--jobs", help="games at once (default: one a core)")
    add(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop as soon as it is clear which of these two Elo differences fits better",
    )
    number("--move-ms", help="a function or command that takes longer over a move loses the game")
    add(
        "--on-crash",
        choices=("stop", "loss"),
        help="whether a crash stops the run or loses the game (default: stop; contest: loss)",
    )
    add("--contest", action="store_true", help="give every game a fresh, unpredictable deal")
    add(
        "--wrap",
        metavar="PREFIX",
        help="start each function and command behind these words, such as examples/sandbox.sh",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="keep every game and a page of results here; a later command resumes or extends it",
    )
    add(
        "--redo-changed",
        action="store_true",
        help="with --out: drop the games of players whose files have changed, and play them again",
    )
    number("--replay", help="play only game N, with the other game of its pair")
    add("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    with stopping_on_signals(), ExitStack() as leaving:
        try:
            standings, folder = Standings(_plan(arguments)), None
            if arguments.out:
                folder = leaving.enter_context(closing(Folder(arguments.out)))
                command = _command(arguments, standings.plan, "--out", str(arguments.out))
                kept = folder.resume(standings.plan, command, arguments.redo_changed)
                standings = Standings(standings.plan, kept)
                for note in folder.notes:
                    _say(note)
        except BadPlan as problem:
            raise Failure(problem) from None
        except OSError as problem:
            raise Failure(f"cannot use {arguments.out}: {problem.strerror}") from None
        except Signalled as stop:
            return stop.status
        if standings.games and standings.pairs_left:
            _say(f"resuming after {standings.games} games")
        return _play_and_report(arguments, standings, folder)


def _play_and_report(
    arguments: argparse.Namespace, standings: Standings, folder: Folder | None
) -> int:
    status, game = 1, None
    try:
        try:
            _play(standings, folder, min(arguments.jobs or _cores(), standings.pairs_left))
        finally:
            if folder:
                folder.write_page(as_html(standings))
        return 0
    except Signalled as stop:
        status, cause = stop.status, f"by {stop}"
    except Crashed as crash:
        game, what = crash.args
        cause = f"in game {folder.next_number + 1 - game % 2 if folder else game}, where {what}"
    except (BadPlan, OSError) as problem:
        cause = f"because of this: {problem}"
    except BrokenExecutor:
        cause = "because one of its processes was killed"
    finally:
        width = shutil.get_terminal_size().columns
        print(as_json(standings) if arguments.json else as_text(standings, arguments.out, width))
        sys.stdout.flush()
        if folder and arguments.json:
            _say(f"played {progress(standings)}")
    _say(f"the run stopped after {standings.games} games, {cause}")
    if game and not standings.plan.contest:
        _say(f"to replay it: {_command(arguments, standings.plan, '--replay', str(game))}")
    if folder:
        _say("to resume, run the same command again")
    return status


def _play(standings: Standings, folder: Folder | None, jobs: int) -> None:
    plan, first = standings.plan, standings.players[0]
    pairs = play_pairs(partial(play_pair, plan, keep=bool(folder)), standings.to_play(), jobs)
    total, done = 2 * len(plan.pairs), standings.games
    bar = tqdm(total=total, initial=done, unit="game", leave=False, disable=None)
    with closing(pairs), bar:
        for played in pairs:
            standings.add(folder.add(played) if folder else played.games)
            if first.overall.games:
                bar.set_postfix_str(f"{first.name} {first.overall.score:.1%}", refresh=False)
            bar.update(2)
            if standings.verdict:
                break


def _plan(arguments: argparse.Namespace) -> Plan:
    players = read_entrants([arguments.a, arguments.b, *arguments.more], LEVELS)
    if (arguments.move_ms or 0) > MOST_MOVE_MS:
        raise BadPlan(f"--move-ms can be a day at most, which is {MOST_MOVE_MS}")
    plan = Plan(
        game=choose_game(players, arguments.game),
        players=players,
        deals=(arguments.games + 1) // 2,
        seed=0 if arguments.contest else arguments.seed,
        options=dict(arguments.option),
        gauntlet=arguments.gauntlet,
        sprt=arguments.sprt and tuple(arguments.sprt),
        move_ms=arguments.move_ms,
        on_crash=arguments.on_crash or ("loss" if arguments.contest else "stop"),
        replay=arguments.replay,
        contest=arguments.contest,
        wrap=arguments.wrap,
    )
    plan.check()
    if plan.wrap is not None:
        check_wrap(plan.wrap)
    if plan.contest and arguments.seed:
        _say("a contest takes no deal from --seed")
    return plan


def _command(arguments: argparse.Namespace, plan: Plan, *last: str) -> str:
    """Write a command line that has this plan."""
    words = ["patternhall", "arena", arguments.a, arguments.b, *arguments.more]
    words += ["--game", plan.game, "--games", 2 * plan.deals]
    words += ["--contest"] if plan.contest else ["--seed", plan.seed]
    words += ["--wrap", plan.wrap] if plan.wrap else []
    words += ["--gauntlet"] if plan.gauntlet else []
    for name, value in plan.options.items():
        words += ["--option", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    words += ["--sprt", *plan.sprt] if plan.sprt else []
    words += ["--move-ms", plan.move_ms] if plan.move_ms else []
    words += ["--on-crash", plan.on_crash] if arguments.on_crash else []
    words += ["--replay", plan.replay] if plan.replay and "--replay" not in last else []
    return shlex.join(map(str, [*words, *last]))


def _option(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _say(line: str) -> None:
    print(f"patternhall: {line}", file=sys.stderr)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
