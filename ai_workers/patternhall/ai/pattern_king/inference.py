"""Which cards the opponent's secret goals are likely to be, from what a view shows of its play.

A view has no history but the last placement and the burned tiles. A card is likelier to be held if
that placement served it better than the others would have, and if its tiles have not been burned.
The weights were trained on exactly these clues, in this order: after any change, train again.
"""

import numpy as np

from patternhall.ai.pattern_king.features import Describer
from patternhall.ai.pattern_king.information_set import InformationSet, Stake, read_view
from patternhall.ai.pattern_king.network import sigmoid, trained
from patternhall.ai.pattern_king.positions import SLOT_BITS, Floats, Position
from patternhall.engine.pattern_king.board import Board
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.view import View

CLUES = 15
DOUBT = 0.02
"""No suspect is nearer than this to being ruled in or out: people play in ways of their own."""
SHARPNESS = 1.5
"""The opponent is taken to favour a placement e times more for each 1 / SHARPNESS points."""


def infer(view: View, seat: int) -> InformationSet:
    """Read a duel's view, and set each suspect's share by the clues."""
    info = read_view(view, seat)
    if (found := clues(view, seat, info)) is None:
        return info
    shares = _shares(trained("secrets").activations(found)[-1][0], info.secrets)
    by_id = {card["id"]: share for card, share in zip(info.suspects, shares.tolist(), strict=True)}
    stakes = [s._replace(share=by_id.get(s.card["id"], s.share)) for s in info.stakes]
    return info._replace(stakes=stakes)


def clues(view: View, seat: int, info: InformationSet) -> Floats | None:
    """Gather the evidence about the secret goals, as [clue, suspect].

    Gives None if there is nothing to find out or nothing to go by.
    """
    last, suspects = view["last"], info.suspects
    if last is None or not 0 < info.secrets < len(suspects):
        return None
    served, blunder = _last_placement(view, seat, info, last["cell"])
    burned = [*_burned(suspects, view["burned"]), *_burned(suspects, view["burned"][-2:])]
    telling = np.array([*served, *burned])
    prior = np.log(info.secrets / (len(suspects) - info.secrets))
    setting = [
        (prior, info.board.count(0) / 9 - 1, blunder, len(card["hexes"]) - 3, card["points"] / 5)
        for card in suspects
    ]
    relative = telling - telling.mean(axis=1, keepdims=True)
    return np.vstack([relative, np.transpose(setting)], dtype=np.float32)


def _last_placement(
    view: View, seat: int, info: InformationSet, cell: int
) -> tuple[list[Floats], float]:
    """Measure how the last placement served each suspect beside the others, and how poor it was."""
    share = info.secrets / len(info.suspects)
    stakes = [Stake(card, False, True, share) for card in info.suspects]
    # The goals that the opponent could see, with any that this placement completed or blocked.
    stakes += [
        Stake(goal, owner == seat)
        for owner, goals in enumerate(view["goals"])
        for index, goal in enumerate(goals)
        if goal and index not in view["secret"][owner] and cell in (goal["cells"] or [cell])
    ]
    describer = Describer(info._replace(stakes=stakes))
    before = Position.of(info.board, info.row, my_turn=False)
    tiles = np.append(before.board[cell], before.row)
    before.board[cell] = 0
    cells = before.empty_cells()
    # Today's row stands in for the one that the opponent chose from.
    batch = before.after(tiles[:, None], cells[None], np.append(0, SLOT_BITS)[:, None])
    chances = describer.describe(batch).chances(trained())
    gains = np.array([[-stake.points] for stake in describer.stakes]) * chances
    worth = np.array([stake.share for stake in describer.stakes]) @ gains

    played = cells.tolist().index(cell)
    ids = [stake.card["id"] for stake in describer.stakes]
    suspects = [ids.index(card["id"]) for card in info.suspects]
    gains = gains[suspects]
    behind = gains - gains[:, [played]]
    same_tile = behind[:, : len(cells)]
    if_held, if_not = (_log_chances(worth + (held - share) * gains)[:, played] for held in (1, 0))
    served = [
        *(sum_up(others, axis=1) for others in (behind, same_tile) for sum_up in (np.mean, np.max)),
        chances[suspects, played],
        np.arcsinh(if_held - if_not),
    ]
    return served, float(np.log1p(worth.max() - worth[played]))


def _log_chances(worth: Floats) -> Floats:
    """The log of the chance that the opponent takes each placement, along the last axis."""
    liked = SHARPNESS * (worth - worth.max(axis=-1, keepdims=True))
    logs: Floats = liked - np.log(np.exp(liked).sum(axis=-1, keepdims=True))
    return logs


def _burned(suspects: tuple[Card, ...], tiles: Board) -> Floats:
    """Count how many of these tiles fill a suspect's hexes, and how many hexes none fills.

    The result is [2, suspect].
    """
    counts = [
        [sum(tile & symbol != 0 for tile in tiles) for _, _, symbol in card["hexes"]]
        for card in suspects
    ]
    return np.array([(sum(n**0.5 for n in ns) / len(ns), ns.count(0) / 2) for ns in counts]).T


def _shares(logits: Floats, secrets: int) -> Floats:
    """The chances, all shifted alike until they add up to the number of secret goals."""
    shifts = np.linspace(-8, 8, 33)
    totals = sigmoid(logits + shifts[:, None]).sum(axis=1)
    chances = sigmoid(logits + np.interp(secrets, totals, shifts))
    return chances.clip(DOUBT, 1 - DOUBT)
