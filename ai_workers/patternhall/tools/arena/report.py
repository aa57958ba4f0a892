"""A run's score, as text or as JSON."""

import json
import shlex
import textwrap
from pathlib import Path

from patternhall.tools.arena.entrants import as_written
from patternhall.tools.arena.folder import PAGE
from patternhall.tools.arena.pairs import record_name
from patternhall.tools.arena.ratings import Rating, rate
from patternhall.tools.arena.standings import Standing, Standings
from patternhall.tools.arena.strength import Tally, elo

LOST_SHOWN = 20
SHORTEST_NAME = 14
_ESTIMATES = ("score", "score_low", "score_high", "elo", "elo_low", "elo_high", "margin")


def as_json(standings: Standings) -> str:
    plan, ratings = standings.plan, rate(standings.pairs)
    report: dict[str, object] = {"game": plan.game, "seed": plan.seed, "games": standings.games}
    if plan.contest:
        report["seed"] = None
    if len(plan.players) == 2:
        a, b = (as_written(player, place) for place, player in enumerate(plan.players, 1))
        tally = standings.players[0].overall
        report |= {"a": a, "b": b, **_counts(tally), **_estimates(tally), "sprt": standings.verdict}
    report["players"] = [
        _player(standings, standing, ratings.get(player))
        for player, standing in enumerate(standings.players)
    ]
    return json.dumps(report)


def _counts(tally: Tally) -> dict[str, int]:
    return {"games": tally.games, "wins": tally.wins, "draws": tally.draws, "losses": tally.losses}


def _estimates(tally: Tally) -> dict[str, float | None]:
    if not tally.games:
        return dict.fromkeys(_ESTIMATES)
    scores = tally.score, *tally.interval()
    elos = (round(elo(score), 1) for score in scores)
    return dict(zip(_ESTIMATES, (*scores, *elos, tally.margin / tally.games), strict=True))


def _player(standings: Standings, standing: Standing, rating: Rating | None) -> dict[str, object]:
    elos = [round(value, 1) + 0.0 for value in rating] if rating else [None] * 3
    return {
        "name": standing.name,
        **_counts(standing.overall),
        "score": standing.overall.score if rating else None,
        **dict(zip(("elo", "elo_low", "elo_high"), elos, strict=True)),
        "crashes": standing.faults["crash"],
        "overruns": standing.faults["overrun"],
        "against": {
            standings.players[rival].name: _counts(tally)
            for rival, tally in standing.against.items()
        },
        "lost": standing.lost,
    }


def as_text(standings: Standings, out: Path | None, width: int) -> str:
    """Write the summary, within `width` columns. What does not fit is left to the page."""
    plan, players = standings.plan, standings.players
    two = len(players) == 2
    lines = _match(standings) if two else [f"{standings.title}: {standings.games} games"]
    watched = players[:1] if two or plan.gauntlet else players
    if not two and (ranking := standings.ranking()):
        cross = _fitted(_cross_table(standings, ranking), width)
        if len(cross[0]) > width:
            cross = [f"The cross-table and the lost games are in {PAGE if out else '--json'}."]
            watched = []
        lines += ["", *_fitted(_table(standings, ranking), width), "", *cross, ""]
    lines += [line for standing in players for line in _faults(standing)]
    lines += [_lost(standing, out) for standing in watched if standing.lost]
    if out:
        lines.append(f"played  {progress(standings)}")
    wrapper = textwrap.TextWrapper(width, subsequent_indent=" " * 8, break_on_hyphens=False)
    lines = [wrapper.fill(line) for line in lines]
    if out and standings.games:  # These are to be copied, so they stay whole.
        lines += [f"page    {out / PAGE}", f"watch   patternhall view {shlex.quote(str(out))}"]
    return "\n".join(lines)


def progress(standings: Standings) -> str:
    return f"{standings.games - standings.kept} games now, and {standings.kept} kept from before"


def _faults(standing: Standing) -> list[str]:
    lines = []
    for kind, label in ("crash", "crashes"), ("overrun", "overruns"):
        for number, fault in [each for each in standing.first_faults if each[1].kind == kind][:1]:
            first, *rest = fault.detail.splitlines()
            gist = " ".join([first[:200], *(line[-200:] for line in rest[-1:])])
            count = standing.faults[kind]
            lines.append(f"{label:7} {standing.name}: {count}, first in game {number}: {gist}")
    return lines


def _lost(standing: Standing, out: Path | None) -> str:
    lost = standing.lost
    shown = [Path(record_name(number)).name if out else str(number) for number in lost[:LOST_SHOWN]]
    more = len(lost) - len(shown)
    return f"lost    {standing.name}: {' '.join(shown)}" + (f" and {more} more" if more else "")


def _match(standings: Standings) -> list[str]:
    plan, tally = standings.plan, standings.players[0].overall
    lines = [
        standings.title,
        f"games   {tally.games}: {tally.wins} won, {tally.draws} drawn, {tally.losses} lost",
    ]
    if not tally.games:
        return lines
    low, high = tally.interval()
    lines += [
        f"score   {tally.score:.1%} (95%: {low:.1%} to {high:.1%})",
        f"Elo     {elo(tally.score):+.0f} (95%: {elo(low):+.0f} to {elo(high):+.0f})",
        f"margin  {tally.margin / tally.games:+.1f} points a game",
    ]
    if plan.sprt:
        elo0, elo1 = (f"{difference:+g}" for difference in plan.sprt)
        verdicts = {
            "H0": f"{elo0} Elo fits better than {elo1}",
            "H1": f"{elo1} Elo fits better than {elo0}",
            None: f"undecided between {elo0} and {elo1} Elo: play more games",
        }
        lines.append(f"test    {verdicts[standings.verdict]}")
    return lines


def _table(standings: Standings, ranking: dict[int, Rating]) -> list[list[str]]:
    rows = [["", "Elo", "95%", "games", "score", "crashes", "overruns"]]
    for rank, (player, rating) in zip(standings.ranks(ranking), ranking.items(), strict=True):
        standing, (middle, low, high) = standings.players[player], map(round, rating)
        counts = [str(standing.faults[kind]) for kind in ("crash", "overrun")]
        tally = standing.overall
        figures = [f"{middle:+}", f"{low:+} to {high:+}", str(tally.games), f"{tally.score:.1%}"]
        rows.append([f"{rank} {standing.name}", *figures, *counts])
    return rows


def _cross_table(standings: Standings, ranking: dict[int, Rating]) -> list[list[str]]:
    rows = [["won-drawn-lost", *(f"v {place}" for place in range(1, len(ranking) + 1))]]
    for place, player in enumerate(ranking, 1):
        standing = standings.players[player]
        met = map(standing.against.get, ranking)
        counts = (f"{t.wins}-{t.draws}-{t.losses}" if t else "." for t in met)
        rows.append([f"{place} {standing.name}", *counts])
    return rows


def _fitted(rows: list[list[str]], width: int) -> list[str]:
    """Align a table, and shorten its names as far as it must to fit."""
    longest, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    first = min(longest, max(SHORTEST_NAME, width - sum(widths) - 2 * len(widths)))

    def short(name: str) -> str:
        return name.ljust(first) if len(name) <= first else f"{name[:3]}…{name[4 - first :]}"

    return ["  ".join([short(name), *map(str.rjust, cells, widths)]) for name, *cells in rows]
