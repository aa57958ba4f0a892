"""High Score, for hints, at any level.

With nobody to block it nearly every goal gets completed. So the dearest cards are the best, and
`baseline`'s formula, which knows nothing of tactics, is all that a turn needs.
"""

from patternhall.ai.pattern_king.baseline import play_baseline
from patternhall.engine.pattern_king.table import Action
from patternhall.engine.pattern_king.view import View


def play_alone(view: View, may_burn: bool) -> Action:
    if view["phase"] == "place":
        return play_baseline(view, 0, may_burn)
    if view["phase"] == "draft":
        points = [goal["points"] for goal in view["goal_row"]]
        if may_burn:
            return {"type": "burn", "slot": points.index(min(points))}
        return {"type": "pick_goal", "slot": points.index(max(points))}
    # A restart cannot lower the result. Advising just one lets a bot that follows hints end.
    most = sum(goal["points"] for goal in view["goals"][0] if goal)
    return {"type": "finish" if view["restarts"] or view["best"] == most else "restart"}
