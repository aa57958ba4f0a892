"""A run's score, as text or as JSON."""

import json
from pathlib import Path

from patternhall.tools.arena.entrants import as_written
from patternhall.tools.arena.pairs import record_name
from patternhall.tools.arena.ratings import Rating, rate
from patternhall.tools.arena.standings import Standing, Standings
from patternhall.tools.arena.strength import Tally, elo

LOST_SHOWN = 20
_ESTIMATES = ("score", "score_low", "score_high", "elo", "elo_low", "elo_high", "margin")


def as_json(standings: Standings) -> str:
    plan, ratings = standings.plan, rate(standings.pairs)
    report: dict[str, object] = {"game": plan.game, "seed": plan.seed, "games": standings.games}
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


def as_text(standings: Standings, out: Path | None) -> str:
    two = len(standings.players) == 2
    lines = _match(standings) if two else _tournament(standings)
    for (name, kind), (number, detail) in standings.first_faults.items():
        count = next(each.faults[kind] for each in standings.players if each.name == name)
        label = "crashes" if kind == "crash" else "overruns"
        lines.append(f"{label:7} {name}: {count}, first in game {number}: {_gist(detail)}")
    watched = standings.players[:1] if two or standings.plan.gauntlet else standings.players
    lines += [_lost(standing, out) for standing in watched if standing.lost]
    if out and standings.games:
        first = next((number for each in watched for number in each.lost), None)
        first = first or 2 * standings.plan.pairs[0] + 1
        lines.append(f"watch   patternhall view {out / record_name(first)}")
    return "\n".join(lines)


def _gist(detail: str) -> str:
    first, *rest = detail.splitlines()
    return " ".join([first, *rest[-1:]])[-200:]


def _lost(standing: Standing, out: Path | None) -> str:
    shown = [
        Path(record_name(number)).name if out else str(number)
        for number in standing.lost[:LOST_SHOWN]
    ]
    more = len(standing.lost) - len(shown)
    return f"lost    {standing.name}: {' '.join(shown)}" + (f" and {more} more" if more else "")


def _match(standings: Standings) -> list[str]:
    plan, (a, b) = standings.plan, standings.players
    tally = a.overall
    lines = [
        f"{a.name} against {b.name} at {plan.game}, seed {plan.seed}",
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


def _tournament(standings: Standings) -> list[str]:
    plan, ratings = standings.plan, rate(standings.pairs)
    form = "gauntlet" if plan.gauntlet else "round robin"
    title = f"{form} at {plan.game}, seed {plan.seed}: {standings.games} games"
    if not ratings:
        return [title]
    ranked = sorted(ratings, key=lambda player: -round(ratings[player].elo, 6))
    table = [["", "Elo", "95%", "games", "score", "crashes", "overruns"]]
    cross = [["won-drawn-lost", *(f"v {rank}" for rank in range(1, len(ranked) + 1))]]
    for rank, player in enumerate(ranked, 1):
        standing, (rating, low, high) = standings.players[player], map(round, ratings[player])
        name, tally = f"{rank} {standing.name}", standing.overall
        counts = [str(standing.faults[kind]) for kind in ("crash", "overrun")]
        figures = [f"{rating:+}", f"{low:+} to {high:+}", str(tally.games), f"{tally.score:.1%}"]
        table.append([name, *figures, *counts])
        met = map(standing.against.get, ranked)
        cross.append([name, *(f"{t.wins}-{t.draws}-{t.losses}" if t else "." for t in met)])
    return [title, "", *_aligned(table), "", *_aligned(cross), ""]


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
