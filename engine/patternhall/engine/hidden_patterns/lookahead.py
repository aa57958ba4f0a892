"""The legal actions of each mode, and sampling the targets, boards and rivals that a view hides."""

from collections.abc import Mapping
from itertools import product
from math import factorial
from random import Random

from patternhall.engine.hidden_patterns.board import ARROWS, SQUARES, find_matches, turns
from patternhall.engine.hidden_patterns.deal import MATCHES, TARGETS, Sheet, deal_sheet
from patternhall.engine.hidden_patterns.run import DAILY, PRACTICE, RACE, Run, RunState, RunView
from patternhall.engine.hidden_patterns.show import SHOW, Round, ShowDeal, ShowState, ShowView
from patternhall.engine.lookahead import Lookahead, Sample, Seen
from patternhall.engine.mode import Plain

_ACTIONS: tuple[Plain, ...] = (
    *({"type": "answer", "square": square} for square in SQUARES),
    *({"type": call} for call in ("pass", "end", "give_up")),
)
_TURNED = (turns((a + b, c + d)) for a, b, c, d in product(ARROWS, repeat=4))
_TARGETS = sorted({min(turned) for turned in _TURNED if len(set(turned)) == 4})
"""Each possible target, at one of its turns."""


def _legal(state: object, prompt: tuple[str, ...]) -> list[int]:
    return [number for number, action in enumerate(_ACTIONS) if action["type"] in prompt]


def _sheet(board: list[str] | None, known: Mapping[int, list[str]], rng: Random) -> Sheet:
    """A sheet with this board, and these targets at these places."""
    if board is None:
        return deal_sheet(rng)
    taken = {min(turns(target)) for target in known.values()}
    counts = {target: len(find_matches(board, target)) for target in _TARGETS}
    # Chance gives a pattern about one match, so n matches are n! times as likely to be planted.
    odds = {t: factorial(n) for t, n in counts.items() if n in MATCHES and t not in taken}
    if len(odds) + len(known) < TARGETS:
        raise ValueError("this board cannot have been dealt: it hides too few targets")
    targets = dict(known)
    for place in range(TARGETS):
        if place not in targets:
            (target,) = rng.choices(list(odds), list(odds.values()))
            del odds[target]
            targets[place] = list(rng.choice(turns(target)))
    return {"board": board, "targets": [targets[place] for place in range(TARGETS)]}


def _sample_show(seen: Seen, rng: Random) -> Sample:
    view: ShowView = seen.view
    board, target = view["board"], view["target"]
    sheet, place = divmod(view["round"] - 1, TARGETS)
    deal: ShowDeal = {**SHOW.deal(rng, {}), "dice": view["dice"]}
    deal["sheets"][sheet] = _sheet(board, {place: target} if target else {}, rng)
    matches = find_matches(board, target) if board and target else None
    *earlier, points = map(tuple, view["round_scores"])
    lengths_ms = SHOW.start(deal, seen.setup).round.lengths_ms
    state = ShowState(
        Round(deal, lengths_ms, view["round"], board, target, matches, tuple(earlier)),
        view["phase"],
        since_ms=0,
        scores=tuple(view["scores"]),
        points=points,
        turn=view["turn"],
        found=tuple(view["found"]),
        passes=view["passes"],
        turns=view["turns"],
        result=seen.result,
    )
    return Sample(state)


def _sample_run(seen: Seen, rng: Random) -> Sample:
    view: RunView = seen.view
    place, known = view["target_number"] - 1, dict(enumerate(view["targets"]))
    if view["target"]:
        known[place] = view["target"]
    sheet = _sheet(view["board"], known, rng)
    start = RACE.start(sheet, seen.setup)
    searching, now_ms = view["board"] is not None, view["time_ms"] - view["penalty_ms"]

    own = Run(place, tuple(view["found"]), view["penalty_ms"])
    if view["phase"] == "over":
        own = _ended(own, len(view["matches"]) == TARGETS, now_ms)
    runs = [own] * len(start.runs)
    for rival in view["rivals"]:
        cleared = rival["target_number"] - 1
        matches = start.matches[cleared] if searching else ()
        run = Run(cleared, tuple(rng.sample(matches, rng.randint(0, len(matches)))))
        stopped_ms = now_ms if seen.result else rng.randint(now_ms // 2, now_ms)
        finished = cleared == TARGETS - 1
        runs[rival["seat"]] = _ended(run, finished, stopped_ms) if rival["finished"] else run
    return Sample(RunState(sheet, start.matches, tuple(runs), searching), now_ms)


def _ended(run: Run, finished: bool, stopped_ms: int) -> Run:
    if finished and run.cleared == TARGETS - 1:
        return run._replace(cleared=TARGETS, ending="finished", stopped_ms=stopped_ms)
    return run._replace(ending="gave_up", stopped_ms=stopped_ms)


LOOKAHEADS = {
    SHOW.facts.mode: Lookahead(_ACTIONS, _legal, _sample_show),
    **{m.facts.mode: Lookahead(_ACTIONS, _legal, _sample_run) for m in (PRACTICE, DAILY, RACE)},
}
