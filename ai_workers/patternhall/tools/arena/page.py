"""A run's results as one HTML page that needs nothing else."""

from collections.abc import Callable
from html import escape
from importlib.resources import files
from itertools import islice

from patternhall.tools.arena.pairs import record_name
from patternhall.tools.arena.ratings import Rating
from patternhall.tools.arena.standings import Standings
from patternhall.tools.reports.page import whole_page
from patternhall.tools.reports.plots import interval_bar

GAMES_SHOWN = 40_000
"""In all the players' lists together. `games.jsonl` has every one."""
_OUTCOMES = {1.0: "won", 0.5: "drawn", 0.0: "lost"}


def as_html(standings: Standings, link: Callable[[int], str] = record_name) -> str:
    """Write the page. `link` gives the address that a game's number leads to."""
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    plan, ranking = standings.plan, standings.ranking()
    games = f"{standings.games:,} games"
    if standings.pairs_left:
        games = f"<strong>Unfinished: {standings.games:,} of {2 * len(plan.pairs):,} games</strong>"
    rules = [f"{name}={value}" for name, value in plan.options.items()]
    rules += [f"{plan.move_ms:,} ms a move"] if plan.move_ms else []
    deals = "Each game had its own deal" if plan.contest else "Each deal was played from both seats"
    title = escape(standings.title)
    players = "".join(_player(standings, player, ranking, link) for player in ranking)
    tables = f"{_standings(standings, ranking)}{_cross(standings, ranking)}" if ranking else ""
    watch = "Each game links to its record. <code>patternhall view</code> shows the replays."
    body = f"""<h1>{title}</h1>
<p>{", ".join([games, *map(escape, rules)])}. {deals}.</p>
{tables}
<h2>Players</h2>
<p>{watch if link is record_name else "Each game links to its replay."}</p>
{players}"""
    return whole_page(f"Patternhall arena: {standings.title}", body, style)


def _name(standings: Standings, player: int) -> str:
    return f'<a href="#player-{player}">{escape(standings.players[player].name)}</a>'


def _standings(standings: Standings, ranking: dict[int, Rating]) -> str:
    span = 2 * max(abs(value) for rating in ranking.values() for value in rating)
    rows = []
    for rank, (player, rating) in zip(standings.ranks(ranking), ranking.items(), strict=True):
        standing, (elo, low, high) = standings.players[player], map(round, rating)
        tally = standing.overall
        middle, left, right = (0.5 + value / span for value in rating)
        faults = (standing.faults[kind] for kind in ("crash", "overrun"))
        rows.append(
            f'<tr><td>{rank}<th scope="row">{_name(standings, player)}<td>{tally.score:.1%}'
            f"<td>{elo:+}<td>{low:+} to {high:+}"
            f"<td>{interval_bar(left, middle, right)}"
            f"<td>{tally.wins}<td>{tally.draws}<td>{tally.losses}"
            + "".join(f'<td class="bad">{count}' if count else "<td>0" for count in faults)
        )
    return (
        "<h2>Standings</h2><p>A draw scores a half. Where intervals overlap widely, these games "
        'do not show who is stronger.</p><div class="wide" tabindex="0"><table id="standings">'
        '<tr><th>rank<th class="name">player<th>score<th>Elo<th>95% interval<td><th>won<th>drawn'
        f"<th>lost<th>crashes<th>overruns{''.join(rows)}</table></div>"
    )


def _cross(standings: Standings, ranking: dict[int, Rating]) -> str:
    names = [escape(standings.players[player].name) for player in ranking]
    head = "".join(f'<th title="{name}">{place}' for place, name in enumerate(names, 1))
    rows = []
    for place, player in enumerate(ranking, 1):
        rows.append(f'<tr><th scope="row">{place} {_name(standings, player)}')
        for name, tally in zip(
            names, map(standings.players[player].against.get, ranking), strict=True
        ):
            if tally is None:
                rows.append("<td>")
                continue
            hue, depth = "won" if tally.score > 0.5 else "lost", abs(tally.score - 0.5) * 0.7
            rows.append(
                f'<td class="{hue}" style="--depth:{depth:.0%}" '
                f'title="{tally.wins}-{tally.draws}-{tally.losses} against {name}">'
                f"{tally.score * 100:.0f}"
            )
    return (
        "<h2>Cross-table</h2><p>Each row's score against each column, in percent.</p>"
        '<div class="wide" tabindex="0"><table id="cross">'
        f"<tr><td>{head}{''.join(rows)}</table></div>"
    )


def _player(
    standings: Standings, player: int, ranking: dict[int, Rating], link: Callable[[int], str]
) -> str:
    standing, rows = standings.players[player], []
    most = max(2, GAMES_SHOWN // (2 * len(standings.plan.pairings)))
    for rival in (each for each in ranking if each in standing.against):
        tally, scores = standing.against[rival], standing.scores[rival]
        games = " ".join(
            f'<a class="{_OUTCOMES[score]}" href="{link(number)}">{_OUTCOMES[score]} {number}</a>'
            for number, score in islice(scores.items(), most)
        )
        more = f" and {len(scores) - most:,} more in games.jsonl" if len(scores) > most else ""
        rows.append(
            f'<tr><th scope="row">{_name(standings, rival)}'
            f'<td>{tally.wins}-{tally.draws}-{tally.losses}<td class="games">{games}{more}'
        )
    faults = "".join(
        f'<p>{fault.kind.capitalize()} in <a href="{link(number)}">game {number}</a>:</p>'
        f"<pre>{escape(fault.detail)}</pre>"
        for number, fault in standing.first_faults
    )
    if unshown := standing.faults.total() - len(standing.first_faults):
        faults += f"<p>There are {unshown:,} more in games.jsonl.</p>"
    counts = f"crashes: {standing.faults['crash']}, overruns: {standing.faults['overrun']}"
    # The anchor is inside, so that a link to it opens the section.
    return (
        f"<details><summary><b>{escape(standing.name)}</b> {standing.overall.games:,} games, "
        f'{counts}</summary><div id="player-{player}">{faults}<table><tr><th class="name">against'
        f'<th>won-drawn-lost<th class="name">games{"".join(rows)}</table></div></details>'
    )
