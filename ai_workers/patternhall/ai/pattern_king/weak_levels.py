"""The levels that a person can beat: `greedy`, `easy` and `normal`."""

from collections import Counter
from random import Random

from patternhall.ai.pattern_king.baseline import draft_by_rates
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.information_set import empty_cells, read_view
from patternhall.ai.pattern_king.one_ply import play_one_ply
from patternhall.engine.pattern_king import completing_cells
from patternhall.engine.pattern_king.table import ROW, Action, placing
from patternhall.engine.pattern_king.view import View

EASY_NOTICES = 0.8
"""The chance that `easy` thinks of one of its goals in a turn."""
NORMAL_NOTICES_OWN, NORMAL_NOTICES_RIVAL = 0.95, 0.6
NORMAL_BURNS = 0.5
NORMAL_BLUR = 0.3
NORMAL_DRAFT_WHIMS = 0.3


def play_greedy(view: View, seat: int, rng: Random, notices: float = 1) -> Action:
    """Takes the most points on offer for its own goals, and otherwise plays at random."""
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


def play_normal(view: View, seat: int, may_burn: bool, rng: Random) -> Action:
    """Plans like `hard` at a glance, but loses sight of goals and never guesses at secret ones."""
    if view["phase"] == "draft":
        whim = rng.random() < NORMAL_DRAFT_WHIMS
        return _any_goal(rng) if whim else draft_by_rates(view, may_burn)
    info = read_view(view, seat)
    # It overlooks the same goals through a whole turn, so that a burn and its placement fit.
    attention = Random(repr([seat, *view["board"]]))
    stakes = [
        stake
        for stake in info.stakes
        if (stake.mine or not stake.secret)
        and attention.random() < (NORMAL_NOTICES_OWN if stake.mine else NORMAL_NOTICES_RIVAL)
    ]
    evaluator = Evaluator(info._replace(stakes=stakes))
    return play_one_ply(evaluator, may_burn and rng.random() < NORMAL_BURNS, rng, NORMAL_BLUR)


def _any_goal(rng: Random) -> Action:
    slot = rng.randrange(ROW + 1)
    return {"type": "draw_goal"} if slot == ROW else {"type": "pick_goal", "slot": slot}
