"""`hard`'s draft: which card does most for the final margin, given the cards already held."""

import numpy as np

from patternhall.ai.pattern_king.features import Describer
from patternhall.ai.pattern_king.information_set import Stake, read_view, unseen_goals
from patternhall.ai.pattern_king.network import trained
from patternhall.ai.pattern_king.positions import Floats, Position
from patternhall.engine.pattern_king import duel
from patternhall.engine.pattern_king.table import ROW, Action
from patternhall.engine.pattern_king.view import View

DENIAL = 0.5
"""The weight of the best card that a pick leaves to the opponent, who may get it later anyway."""


def draft_best(view: View, seat: int) -> Action:
    picks = [Stake(card, mine) for mine in (True, False) for card in view["goal_row"]]
    drawing, *margins = _margins(view, seat, [None, *picks])
    # Gains are over a face-down draw, which takes the last place in the list.
    gains = [*(margin - drawing for margin in margins[:ROW]), 0]
    if len(view["goals"][1 - seat]) < duel.GOALS:
        theirs = [drawing - margin for margin in margins[ROW:]]
        for slot in range(ROW + 1):
            gains[slot] -= DENIAL * max([0, *theirs[:slot], *theirs[slot + 1 :]])
    slot = gains.index(max(gains))
    return {"type": "draw_goal"} if slot == ROW else {"type": "pick_goal", "slot": slot}


def _margins(view: View, seat: int, picks: list[Stake | None]) -> Floats:
    """Estimate the final margin after each pick, with every other open place filled face down."""
    info, unseen = read_view(view, seat), unseen_goals(view)
    taken = [len(goals) for goals in view["goals"]]
    places = {True: duel.GOALS - taken[seat], False: duel.GOALS - taken[1 - seat] + info.secrets}
    stakes = [
        *(stake for stake in info.stakes if stake.mine or not stake.secret),
        *(pick for pick in picks if pick),
        *(Stake(card, mine, secret=True) for mine in places for card in unseen),
    ]
    describer = Describer(info._replace(stakes=stakes))

    def shares(stake: Stake) -> list[float]:
        if stake.card in unseen:
            left = [places[stake.mine] - bool(pick and pick.mine == stake.mine) for pick in picks]
            return [max(0, count) / len(unseen) for count in left]
        return [stake is pick or stake.card not in view["goal_row"] for pick in picks]

    held = np.array([shares(stake) for stake in describer.stakes], np.float32)
    now = Position.of(info.board, info.row, my_turn=taken[seat] == max(taken))
    chances = describer.describe(now.alone(len(picks)), held).chances(trained())
    margins: Floats = np.array([stake.points for stake in describer.stakes]) @ (held * chances)
    return margins
