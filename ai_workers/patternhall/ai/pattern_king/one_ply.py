"""A turn chosen by a search one placement deep. Levels 2 to 7 and the training play this way."""

from random import Random

import numpy as np

from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.positions import SLOT_BITS, Bits, Floats, Integers
from patternhall.engine.pattern_king.table import Action

BURN_WORTH = 0.4
"""What the look at one more tile is worth, in points."""
DULL = 1.5
"""When the best face-up tile beats the worst by fewer points, a face-down draw is weighed."""


def play_one_ply(evaluator: Evaluator, may_burn: bool, rng: Random, blur: float = 0) -> Action:
    """Choose an action by looking one placement ahead.

    `blur` is the spread, in points, of an error in the value of each placement.
    """
    now, drawn = evaluator.now, evaluator.info.drawn
    cells = now.empty_cells()
    if drawn:
        values = _values(evaluator, np.array([drawn], np.uint32))
        return {"type": "place", "cell": int(cells[_blurred(values, rng, blur).argmax()])}

    values = _blurred(_values(evaluator, now.row, SLOT_BITS), rng, blur)
    slot, place = divmod(int(values.argmax()), len(cells))
    if may_burn:
        # Burning the slot that it takes stands for no burn.
        after = now.after(now.row[[slot]], cells[[place]], SLOT_BITS | SLOT_BITS[slot])
        burns = evaluator.values(after)[0, 0]
        burns[slot] -= BURN_WORTH
        if burns.argmax() != slot:
            return {"type": "burn", "slot": int(burns.argmax())}
    if np.ptp(values.max(axis=1)) < DULL:
        fresh = _values(evaluator, evaluator.fresh).max(axis=1)
        if fresh @ evaluator.fresh_odds > values.max():
            return {"type": "draw_tile"}
    return {"type": "place", "slot": slot, "cell": int(cells[place])}


def _values(evaluator: Evaluator, tiles: Bits, slots: Integers | None = None) -> Floats:
    """Value each placement, as [tile, empty cell].

    `slots` is where in the row each tile comes from.
    """
    gone = np.zeros(1, int) if slots is None else slots
    after = evaluator.now.after(tiles[:, None], evaluator.now.empty_cells()[None], gone[:, None])
    values: Floats = evaluator.values(after)[0, 0]
    return values


def _blurred(values: Floats, rng: Random, blur: float) -> Floats:
    if not blur:
        return values
    errors = np.array([rng.gauss(0, blur) for _ in range(values.size)], np.float32)
    return values + errors.reshape(values.shape)
