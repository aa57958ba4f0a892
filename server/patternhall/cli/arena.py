"""`patternhall arena A B`: the strength of one player against another."""

import argparse
import json
import os
from contextlib import closing
from functools import partial

# One job is one core. numpy reads this once, when it is imported, here and in each job.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tqdm import tqdm

from patternhall.ai.strategies import STRATEGIES
from patternhall.cli.failure import Failure
from patternhall.cli.numbers import positive_integer
from patternhall.tools.arena.pairs import Pairing, is_command, play_pair
from patternhall.tools.arena.schedule import play_pairs
from patternhall.tools.arena.strength import MAX_ELO, Tally, elo
from patternhall.tools.harness.bot_process import ProgramFailed, parse_command


def configure(parser: argparse.ArgumentParser) -> None:
    players = "; ".join(f"{game}: {', '.join(ai.levels)}" for game, ai in STRATEGIES.items())
    parser.epilog = (
        f"Players, by game. {players}. A player with a space or a slash in it is a command, such "
        'as "node bot.js" or ./bot, which is run once a game: see docs/bots.md.'
    )
    add = parser.add_argument
    add("a", metavar="A", help="the player whose score is reported")
    add("b", metavar="B", help="its opponent")
    add("--game", choices=STRATEGIES, help="default: the first game that has both players")
    add(
        "--games",
        type=positive_integer,
        default=200,
        metavar="N",
        help="rounded up to even, as each deal is played from both seats (default: 200)",
    )
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    add("--jobs", type=positive_integer, metavar="N", help="processes (default: one a core)")
    add(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop as soon as it is clear which of these two Elo differences fits better",
    )
    add("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    pairing = Pairing(_game(arguments), arguments.a, arguments.b, arguments.seed)
    sprt = arguments.sprt
    if sprt and not -MAX_ELO <= sprt[0] < sprt[1] <= MAX_ELO:
        raise Failure(f"--sprt needs ELO0 below ELO1, both within ±{MAX_ELO:.0f}: try --sprt 0 50")
    count = (arguments.games + 1) // 2
    pairs = play_pairs(partial(play_pair, pairing), count, arguments.jobs or _cores())
    tally, status = Tally(), 0
    try:
        with closing(pairs), tqdm(total=2 * count, unit="game", leave=False, disable=None) as bar:
            for pair in pairs:
                tally.add(pair)
                bar.set_postfix_str(f"{pairing.a} {tally.score:.1%}", refresh=False)
                bar.update(2)
                if sprt and tally.verdict(*sprt):
                    break
    except KeyboardInterrupt:
        status = 130
    except ProgramFailed as problem:
        raise Failure(f"after {tally.games} games, {problem}") from None
    if tally.games:
        print((_as_json if arguments.json else _as_text)(pairing, tally, sprt))
    return status


def _game(arguments: argparse.Namespace) -> str:
    players = {arguments.a, arguments.b}
    commands = set(filter(is_command, players))
    try:
        for command in commands:
            parse_command(command)
    except ProgramFailed as problem:
        raise Failure(str(problem)) from None
    if commands and not arguments.game:
        raise Failure(f"say which game the command plays: --game {' or --game '.join(STRATEGIES)}")
    games = [arguments.game] if arguments.game else list(STRATEGIES)
    for game in games:
        if players - commands <= set(STRATEGIES[game].levels):
            return str(game)
    known = "; ".join(f"{game} has {', '.join(STRATEGIES[game].levels)}" for game in games)
    raise Failure(f"{arguments.a!r} cannot play {arguments.b!r}: {known}")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _as_json(pairing: Pairing, tally: Tally, sprt: list[float] | None) -> str:
    low, high = tally.interval()
    report = {
        **pairing._asdict(),
        "games": tally.games,
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "score": tally.score,
        "score_low": low,
        "score_high": high,
        "elo": round(elo(tally.score), 1),
        "elo_low": round(elo(low), 1),
        "elo_high": round(elo(high), 1),
        "margin": tally.margin / tally.games,
        "sprt": tally.verdict(*sprt) if sprt else None,
    }
    return json.dumps(report)


def _as_text(pairing: Pairing, tally: Tally, sprt: list[float] | None) -> str:
    low, high = tally.interval()
    lines = [
        f"{pairing.a} against {pairing.b} at {pairing.game}, seed {pairing.seed}",
        f"games   {tally.games}: {tally.wins} won, {tally.draws} drawn, {tally.losses} lost",
        f"score   {tally.score:.1%} (95%: {low:.1%} to {high:.1%})",
        f"Elo     {elo(tally.score):+.0f} (95%: {elo(low):+.0f} to {elo(high):+.0f})",
        f"margin  {tally.margin / tally.games:+.1f} points a game",
    ]
    if sprt:
        elo0, elo1 = (f"{difference:+g}" for difference in sprt)
        verdicts = {
            "H0": f"{elo0} Elo fits better than {elo1}",
            "H1": f"{elo1} Elo fits better than {elo0}",
            None: f"undecided between {elo0} and {elo1} Elo: play more games",
        }
        lines.append(f"test    {verdicts[tally.verdict(*sprt)]}")
    return "\n".join(lines)
