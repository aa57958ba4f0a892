"""`hard`'s draft: which card does most for the final margin, given the cards already held."""

from patternhall.ai.pattern_king.baseline import draft_by_rates
from patternhall.ai.pattern_king.deadline import Deadline
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.information_set import Stake, read_view, unseen_goals
from patternhall.engine.pattern_king import duel
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.table import ROW, Action
from patternhall.engine.pattern_king.view import View

DENIAL = 0.5
"""The weight of the best card that a pick leaves to the opponent, who may get it later anyway."""


def draft_best(view: View, seat: int, deadline: Deadline) -> Action:
    info, unseen = read_view(view, seat), unseen_goals(view)
    held = [stake for stake in info.stakes if stake.share == 1]
    taken = [len(goals) for goals in view["goals"]]
    unknown = {
        True: duel.GOALS - taken[seat],
        False: duel.GOALS - taken[1 - seat] + info.secrets,
    }
    places_first = taken[seat] == max(taken)

    def margin(card: Card | None, mine: bool) -> float:
        """With this card on that side, and every other open place filled face down."""
        stakes = [*held, Stake(card, mine)] if card else list(held)
        for side, places in unknown.items():
            if places := places - (card is not None and side == mine):
                stakes += [Stake(other, side, True, places / len(unseen)) for other in unseen]
        evaluator = Evaluator(info._replace(stakes=stakes, my_turn=places_first))
        return float(evaluator.values(evaluator.now.alone())[0, 0, 0])

    # Gains are over a face-down draw, which takes the last place in each list.
    drawing = margin(None, True)
    gains = []
    for card in view["goal_row"]:
        if deadline.passed():
            return draft_by_rates(view, may_burn=False)
        gains.append(margin(card, True) - drawing)
    gains.append(0)
    if taken[1 - seat] < duel.GOALS and not deadline.passed():
        theirs = [drawing - margin(card, False) for card in view["goal_row"]]
        for slot in range(ROW + 1):
            gains[slot] -= DENIAL * max([0, *theirs[:slot], *theirs[slot + 1 :]])
    slot = gains.index(max(gains))
    return {"type": "draw_goal"} if slot == ROW else {"type": "pick_goal", "slot": slot}
