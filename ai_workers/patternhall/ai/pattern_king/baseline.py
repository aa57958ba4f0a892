"""The fixed player that the others are measured against. To keep figures comparable, leave it be.

It rates each placement by every known goal's points times its chance, own goals less the
opponent's. It burns its worst tile, and drafts by points times the usual rate of completion.
"""

import numpy as np
from numpy.typing import NDArray

from patternhall.ai.pattern_king.heuristic import rate_tiles
from patternhall.ai.pattern_king.information_set import empty_cells, unseen_goals, unseen_tiles
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.table import Action
from patternhall.engine.pattern_king.view import View

COMPLETION_RATES = {3: 0.95, 5: 0.81, 6: 0.67, 8: 0.40, 10: 0.23}
"""By points, between two players of this kind."""


def play_baseline(view: View, seat: int, may_burn: bool) -> Action:
    if view["phase"] == "draft":
        return draft_by_rates(view, may_burn)
    cells = empty_cells(view["board"])
    if view["drawn"]:
        return {"type": "place", "cell": cells[_ratings(view, seat, [view["drawn"]]).argmax()]}
    ratings = _ratings(view, seat, list(view["tile_row"]))
    if may_burn:
        return {"type": "burn", "slot": int(ratings.max(axis=1).argmin())}
    slot, place = divmod(int(ratings.argmax()), len(cells))
    return {"type": "place", "slot": slot, "cell": cells[place]}


def draft_by_rates(view: View, may_burn: bool) -> Action:
    worths = [_worth(goal) for goal in view["goal_row"]]
    if may_burn:
        return {"type": "burn", "slot": worths.index(min(worths))}
    unseen = [_worth(card) for card in unseen_goals(view)]
    if sum(unseen) > max(worths) * len(unseen):
        return {"type": "draw_goal"}
    return {"type": "pick_goal", "slot": worths.index(max(worths))}


def _worth(card: Card) -> float:
    return card["points"] * COMPLETION_RATES.get(card["points"], 0.5)


def _ratings(view: View, seat: int, tiles: list[int]) -> NDArray[np.float64]:
    """Rate each placement, as [tile, empty cell]."""
    goals = [
        (goal["hexes"], goal["points"] if owner == seat else -goal["points"])
        for owner, held in enumerate(view["goals"])
        for goal in held
        if goal and goal["cells"] is None
    ]
    return rate_tiles(view["board"], tiles, goals, unseen_tiles(view).elements())
