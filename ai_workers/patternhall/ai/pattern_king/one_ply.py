"""A turn chosen by a search one placement deep. `normal` and the training play this way."""

from random import Random

import numpy as np

from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.positions import Bits, Floats
from patternhall.engine.pattern_king.table import ROW, Action

BURN_WORTH = 0.4
"""What the look at one more tile is worth, in points."""
DULL = 1.5
"""When the best face-up tile beats the worst by fewer points, a face-down draw is weighed."""

OTHER_SLOTS: Bits = 1 - np.eye(ROW, dtype=np.uint32)


def play_one_ply(evaluator: Evaluator, may_burn: bool, rng: Random, blur: float = 0) -> Action:
    """`blur` is the spread, in points, of an error in the value of each placement."""
    now, drawn = evaluator.now, evaluator.info.drawn
    cells = now.empty_cells()[0]
    if drawn:
        values = _values(evaluator, np.array([drawn], np.uint32), now.row)
        return {"type": "place", "cell": int(cells[_blurred(values, rng, blur).argmax()])}

    rows = now.row * OTHER_SLOTS
    values = _blurred(_values(evaluator, now.row[:, 0], rows), rng, blur)
    slot, place = divmod(int(values.argmax()), len(cells))
    if may_burn:
        # Burning the slot that it takes stands for no burn.
        burned = (rows[:, slot, None] * OTHER_SLOTS)[:, None]
        after = evaluator.place(now, now.row[slot, None], cells[None, place, None], burned)
        burns = evaluator.values(after)[0, 0]
        burns[slot] -= BURN_WORTH
        if burns.argmax() != slot:
            return {"type": "burn", "slot": int(burns.argmax())}
    if np.ptp(values.max(axis=1)) < DULL:
        fresh = _values(evaluator, evaluator.fresh, now.row).max(axis=1)
        if fresh @ evaluator.fresh_odds > values.max():
            return {"type": "draw_tile"}
    return {"type": "place", "slot": slot, "cell": int(cells[place])}


def _values(evaluator: Evaluator, tiles: Bits, rows: Bits) -> Floats:
    """[tile, empty cell], where `rows` is what is left face up: [slot, tile]."""
    now = evaluator.now
    after = evaluator.place(
        now, tiles[None, :, None], now.empty_cells()[:, None], rows[:, None, :, None]
    )
    values: Floats = evaluator.values(after)[0, 0].reshape(len(tiles), -1)
    return values


def _blurred(values: Floats, rng: Random, blur: float) -> Floats:
    if not blur:
        return values
    errors = np.array([rng.gauss(0, blur) for _ in range(values.size)], np.float32)
    return values + errors.reshape(values.shape)
