"""The levels below the search: 1 only completes goals, and 2 to 7 plan but overlook things."""

from collections import Counter
from random import Random
from typing import NamedTuple

from patternhall.ai.pattern_king.baseline import draft_by_rates
from patternhall.ai.pattern_king.draft import draft_best
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.inference import infer
from patternhall.ai.pattern_king.information_set import Stake, empty_cells, read_view
from patternhall.ai.pattern_king.one_ply import play_one_ply
from patternhall.engine.pattern_king import completing_cells
from patternhall.engine.pattern_king.table import ROW, Action, placing
from patternhall.engine.pattern_king.view import View

NOTICES_COMPLETION = 0.8
"""The least chance, at any level, of seeing that one of its own goals can be completed now."""


class Planner(NamedTuple):
    """A player who looks one placement ahead, and what they miss."""

    notices_own: float
    notices_rival: float
    """The chance of thinking of one particular goal in a turn."""
    burns: float
    """The chance of thinking of a burn."""
    blur: float
    """The spread, in points, of the error in judging a placement."""
    draft_whims: float
    """The share of goals that are taken at random."""
    draft_care: float = 0
    """The share that are chosen as level 8 would. The rest go by their points alone."""
    suspects: float = 0
    """The chance of thinking of the rival's secret goals in a turn."""


PLANNERS = {
    "2": Planner(0.4, 0.15, 0.1, 0.3, 0.8),
    "3": Planner(0.7, 0.4, 0.3, 0.3, 0.5),
    "4": Planner(0.95, 0.6, 0.5, 0.3, 0.3),
    "5": Planner(0.97, 0.8, 0.7, 0.25, 0.15, 0.35),
    "6": Planner(0.98, 0.9, 0.85, 0.2, 0.05, 0.7, 0.2),
    "7": Planner(0.99, 0.93, 0.9, 0.17, 0, 0.9, 0.8),
}


def play_greedy(view: View, seat: int, rng: Random, notices: float = 1) -> Action:
    """Take the most points on offer for the seat's own goals, and otherwise play at random."""
    if view["phase"] == "draft":
        return _any_goal(rng)
    board, drawn = view["board"], view["drawn"]
    tiles: dict[int | None, int] = {None: drawn} if drawn else dict(enumerate(view["tile_row"]))
    points: Counter[tuple[int | None, int]] = Counter()
    for goal in view["goals"][seat]:
        if goal and goal["cells"] is None and rng.random() < notices:
            for slot, tile in tiles.items():
                for cell in completing_cells(board, goal["hexes"], tile):
                    points[slot, cell] += goal["points"]
    moves = [(slot, cell) for slot in tiles for cell in empty_cells(board)]
    rng.shuffle(moves)
    return placing(*max(moves, key=points.__getitem__))


def play_planned(planner: Planner, view: View, seat: int, may_burn: bool, rng: Random) -> Action:
    """Play what looks best for the goals that the planner has in mind in this turn."""
    if view["phase"] == "draft":
        return _draft(planner, view, seat, rng)
    # It overlooks the same goals through a whole turn, so that a burn and its placement fit.
    attention = Random(repr([seat, *view["board"]]))
    wary = planner.suspects > 0 and attention.random() < planner.suspects
    info = infer(view, seat) if wary else read_view(view, seat)
    known = [stake for stake in info.stakes if wary or stake.mine or not stake.secret]
    stakes = [stake for stake in known if _notices(planner, stake, view, attention.random())]
    evaluator = Evaluator(info._replace(stakes=stakes))
    return play_one_ply(evaluator, may_burn and rng.random() < planner.burns, rng, planner.blur)


def _notices(planner: Planner, stake: Stake, view: View, chance: float) -> bool:
    if not stake.mine:
        return chance < planner.notices_rival
    if chance < planner.notices_own:
        return True
    tiles = [view["drawn"]] if view["drawn"] else view["tile_row"]
    return chance < NOTICES_COMPLETION and any(
        completing_cells(view["board"], stake.card["hexes"], tile) for tile in tiles
    )


def _draft(planner: Planner, view: View, seat: int, rng: Random) -> Action:
    chance = rng.random()
    if chance < planner.draft_whims:
        return _any_goal(rng)
    if chance < planner.draft_whims + planner.draft_care:
        return draft_best(view, seat)
    return draft_by_rates(view, may_burn=False)


def _any_goal(rng: Random) -> Action:
    slot = rng.randrange(ROW + 1)
    return {"type": "draw_goal"} if slot == ROW else {"type": "pick_goal", "slot": slot}
