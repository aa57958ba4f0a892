"""`hard`'s turn: rate every burn, tile and cell, then play out the next turn after the likeliest.

With one cell left the evaluator is no estimate. So the last two turns are searched to the end, and
with three cells left so is every line that is played out.
"""

from typing import NamedTuple

import numpy as np

from patternhall.ai.pattern_king.deadline import Deadline
from patternhall.ai.pattern_king.evaluator import Evaluator, best, preference, rule_out
from patternhall.ai.pattern_king.positions import (
    SLOT_BITS,
    Batch,
    Bits,
    Flags,
    Floats,
    Integers,
    Position,
)
from patternhall.engine.pattern_king.table import ROW, Action, placing

QUOTA, REVIEW_QUOTA = 30_000, 120_000
"""The work, as `Evaluator.work` counts it, after which no more moves are played out."""
OPENING = 12
"""With more cells left after a move than this, playing it out costs much and tells little."""
OWN_CELLS, NEXT_CELLS = 3, 2
"""How many of a tile's best cells are tried with each burn, in this turn and in the next."""
TRUST = 0.65
"""How far playing out the next turn overrules the network, unless that reaches the end."""
CLOSE_POINTS, CLOSE_WINS = 0.8, 0.12
"""A move that looks this much worse than the best is a third as urgent to play out."""
MIN_URGENCY = 0.02

NO_BURN = ROW
_ANY_BURN, _NO_BURN = np.arange(ROW + 1), np.array([NO_BURN])


class Moves(NamedTuple):
    """The ways to play a turn, as [burn, tile, cell]. The row's tiles come first, then new ones."""

    burns: Integers
    cells: Integers
    """[tile, cell]"""
    impossible: Flags
    """[burn, tile]"""
    after: Batch
    values: Floats


def play_best(evaluator: Evaluator, may_burn: bool, deadline: Deadline) -> Action:
    if evaluator.info.drawn:
        placements = rate_placements(evaluator, deadline)
        return max(placements, key=lambda rated: rated[1])[0]
    burns = _ANY_BURN if may_burn else _NO_BURN
    moves = _moves(evaluator, evaluator.now, evaluator.fresh, burns, OWN_CELLS)
    values = _own_values(evaluator, moves)
    # After a burn there is a second decision, with the new tile in sight and a quota of its own.
    quota = QUOTA // 2 if may_burn and moves.after.left > 3 else QUOTA
    values = _play_out(
        evaluator, moves, values, _urgency(evaluator, moves, values), quota, deadline
    )

    burn = int(_turn_values(evaluator, moves, values).argmax())
    if burns[burn] != NO_BURN:
        return {"type": "burn", "slot": int(burns[burn])}
    row, fresh = values[burn, :ROW], values[burn, ROW:]
    if fresh.max(axis=1) @ evaluator.fresh_odds > row.max() + 1e-5:
        return {"type": "draw_tile"}
    slot, place = divmod(int(row.argmax()), row.shape[1])
    return {"type": "place", "slot": slot, "cell": int(moves.cells[slot, place])}


def rate_placements(
    evaluator: Evaluator, deadline: Deadline, played: Action | None = None
) -> list[tuple[Action, float]]:
    """Every placement that is open now, with its value. `played` is the first to be played out."""
    now, drawn = evaluator.now, evaluator.info.drawn
    moves = _moves(
        evaluator, now, np.array([drawn] if drawn else [], np.uint32), _NO_BURN, len(now.board)
    )
    values = evaluator.expected(moves.values[0])
    if drawn:
        values[:, :ROW] = -1e6
    actions = {
        (0, tile, place): placing(None if drawn else tile, cell)
        for tile in ([ROW] if drawn else range(ROW))
        for place, cell in enumerate(moves.cells[tile].tolist())
    }
    urgency = np.exp((values - values.max()) / _closeness(evaluator))
    for index, action in actions.items():
        urgency[index] += action == played
    quota = REVIEW_QUOTA if played else QUOTA
    values = _play_out(evaluator, moves, values, urgency, quota, deadline)
    return [(action, float(values[index])) for index, action in actions.items()]


def _moves(evaluator: Evaluator, at: Position, fresh: Bits, burns: Integers, width: int) -> Moves:
    tiles, empty = np.concatenate([at.row, fresh]), at.empty_cells()
    taken = np.concatenate([SLOT_BITS, np.zeros(len(fresh), int)])
    burned = np.append(SLOT_BITS, 0)[burns, None]
    cells = np.broadcast_to(empty, (len(tiles), len(empty)))
    if width < len(empty):
        liked = preference(
            evaluator.values(at.after(tiles[:, None], cells, taken[:, None])), at.my_turn
        )[0]
        if not at.my_turn:
            # The opponent knows which world it is in, so a cell counts for being best in any.
            liked = np.exp((liked - liked.max(axis=2, keepdims=True)) / _closeness(evaluator))
        cells = empty[np.argsort(-evaluator.expected(liked))[:, :width]]
    after = at.after(tiles[None, :, None], cells[None], (burned | taken)[..., None])
    return Moves(burns, cells, (tiles == 0) | (burned & taken != 0), after, evaluator.values(after))


def _own_values(evaluator: Evaluator, moves: Moves) -> Floats:
    """Value each move for the seat, which cannot tell the worlds apart.

    Of equal tiles it takes the first, to save work.
    """
    row = evaluator.now.row.tolist()
    skipped = moves.impossible.copy()
    for index, burn in enumerate(moves.burns):
        kept = [0 if slot == burn else tile for slot, tile in enumerate(row)]
        skipped[index, :ROW] |= [tile in kept[:slot] for slot, tile in enumerate(kept)]
    return rule_out(evaluator.expected(moves.values[0]), skipped[..., None], mine=True)


def _turn_values(evaluator: Evaluator, moves: Moves, values: Floats) -> Floats:
    """Value the turn after each burn, from the seat's own [burn, tile, cell].

    A burn for nothing loses a tie.
    """
    tiles, burning = values.max(axis=2)[None], moves.burns != NO_BURN
    turns = evaluator.turn_value(tiles[..., :ROW], tiles[..., ROW:], burning.astype(int), mine=True)
    worth: Floats = turns[0] - burning * np.float32(1e-4)
    return worth


def _urgency(evaluator: Evaluator, moves: Moves, values: Floats) -> Floats:
    """Roughly how likely each move is to be the one that gets played."""
    turns, tiles = _turn_values(evaluator, moves, values), values.max(axis=2)
    drawn = tiles[:, ROW:] @ evaluator.fresh_odds
    stand = np.maximum(tiles[:, :ROW].max(axis=1), drawn)[:, None]
    reach = tiles.copy()
    seen = np.where(moves.burns[:, None] == NO_BURN, -np.inf, tiles[:, ROW:])
    reach[:, ROW:] = np.maximum(seen, drawn[:, None])
    regret = (turns.max() - turns)[:, None] + np.maximum(stand - reach, 0)
    odds = np.concatenate([np.ones(ROW, np.float32), evaluator.fresh_odds * 2])
    behind = regret[..., None] + tiles[..., None] - values
    urgency: Floats = odds[:, None] * np.exp(-behind / _closeness(evaluator))
    return urgency


def _play_out(
    evaluator: Evaluator,
    moves: Moves,
    values: Floats,
    urgency: Floats,
    quota: int,
    deadline: Deadline,
) -> Floats:
    """The values, with the most urgent ones corrected by the turn that follows."""
    if not 1 < moves.after.left <= OPENING:
        return values
    changes = {}
    for index in np.argsort(-urgency, axis=None, kind="stable").tolist():
        if urgency.flat[index] < MIN_URGENCY or evaluator.work > quota or deadline.passed():
            break
        position = moves.after.pick(index)
        changes[index] = _next_turn(evaluator, position) - values.flat[index]
    corrected = values.copy()
    if changes:
        # What the changes have in common would have hit the other moves too.
        change = np.array(list(changes.values()))
        trust = 1 if moves.after.left == 2 else TRUST
        corrected.flat[list(changes)] += trust * (change - np.median(change))
    return corrected


def _next_turn(evaluator: Evaluator, position: Position) -> float:
    """The value of a position when whoever is on turn makes the most of it."""
    mine, covered = position.my_turn, position.row == 0
    burns = _ANY_BURN[np.append(~covered, True)]
    moves = _moves(evaluator, position, evaluator.fresh, burns, NEXT_CELLS)
    tiles = rule_out(best(moves.values, mine), moves.impossible, mine)
    looks = covered.sum() + (burns != NO_BURN)
    turns = evaluator.turn_value(tiles[..., :ROW], tiles[..., ROW:], looks, mine)
    return float(evaluator.expected(best(turns, mine)[0]))


def _closeness(evaluator: Evaluator) -> float:
    return CLOSE_WINS if evaluator.to_win else CLOSE_POINTS
