"""Many random duels at once. Each array has a row for each game.

A score depends only on the goals and the final board, so nothing is matched until the end. The
rules are restated here for speed, and a test holds the scores to those of the engine.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from patternhall.engine.pattern_king import find_goal, layouts
from patternhall.engine.pattern_king.board import Shape
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.duel import GOALS, DuelState
from patternhall.engine.pattern_king.table import ROW

Integers = NDArray[np.integer[Any]]


def play_duels(state: DuelState, count: int, viewer: int | None, rng: Generator) -> Integers:
    """Finish a duel at random `count` times, and give the scores as [game, seat].

    With a `viewer`, each game has its own draw of all that this seat cannot see.
    """
    cards = sorted(state.table.deal["goals"], key=lambda card: card["id"])
    hands = _drafted(state, cards, count, viewer, rng)
    boards = _filled(state, count, viewer, rng)
    held = np.flatnonzero(np.bincount(hands.ravel()))
    points = np.zeros((len(cards), count), int)
    points[held] = _points([cards[place] for place in held], boards)
    scores: Integers = points[hands, np.arange(count)[:, None, None]].sum(axis=2)
    return scores


def _drafted(
    state: DuelState, cards: list[Card], count: int, viewer: int | None, rng: Generator
) -> Integers:
    """The goals after the draft, as [game, seat, goal], by their places in `cards`."""
    table, places = state.table, {card["id"]: place for place, card in enumerate(cards)}
    hands = np.zeros((count, 2, GOALS), int)
    for seat, goals in enumerate(table.goals):
        hands[:, seat, : len(goals)] = [places[goal["id"]] for goal in goals]
    unseen = [places[card["id"]] for card in table.deal["goals"][table.next_goal :]]
    if viewer is None:
        deck = np.broadcast_to(unseen, (count, len(unseen)))
    else:
        rival, secret = 1 - viewer, list(table.secret[1 - viewer])
        if secret:  # A secret goal that is on the board would have been shown.
            unseen = [at for at in unseen if not find_goal(table.board, cards[at]["hexes"])]
        deck = _shuffled([*unseen, *hands[0, rival, secret]], count, rng)
        hands[:, rival, secret], deck = deck[:, : len(secret)], deck[:, len(secret) :]

    taken, seat, games = [len(goals) for goals in table.goals], state.turn, np.arange(count)
    # A face-down draw takes the top card, which lies here in a last slot.
    row = np.tile([*(places[goal["id"]] for goal in table.goal_row), 0], (count, 1))
    for pick, slots in enumerate(rng.integers(ROW + 1, size=(2 * GOALS - sum(taken), count))):
        row[:, ROW] = deck[:, pick]
        hands[:, seat, taken[seat]] = row[games, slots]
        row[games, slots] = deck[:, pick]
        taken[seat] += 1
        seat = 1 - seat
    return hands


def _filled(state: DuelState, count: int, viewer: int | None, rng: Generator) -> Integers:
    """The full boards, as [game, cell]."""
    table, games = state.table, np.arange(count)
    empty = [cell for cell, tile in enumerate(table.board) if not tile]
    drawn, unseen = [table.drawn] if table.drawn else [], table.deal["tiles"][table.next_tile :]
    # A tile that has been drawn goes back on top of the deck, to be drawn again.
    known = drawn + unseen if viewer is None else drawn if viewer == state.turn else []
    hidden = (drawn + unseen)[len(known) :]
    deck = np.hstack(
        [np.tile(np.array(known, int), (count, 1)), _shuffled(hidden, count, rng)]
    ).ravel()
    top = games * (len(known) + len(hidden))

    # Every legal action is as likely: a slot for each empty cell, one draw, and a burn a slot.
    placements = ROW * np.arange(len(empty), 0, -1)[:, None]
    shape = (len(empty), count)
    burns = rng.random(shape) * (placements + 1 + ROW) < ROW
    draws = rng.random(shape) * (placements + 1) < 1
    if table.has_burned or drawn:
        burns[0] = False
    if drawn:
        draws[0] = True
    burned, taken = rng.integers(ROW, size=(2, *shape))
    # The last slot of each row takes the top card for a draw, and where nothing is burned.
    row, starts = np.tile([*table.tile_row, 0], count), games * (ROW + 1)
    burned, taken = starts + np.where(burns, burned, ROW), starts + np.where(draws, ROW, taken)

    tiles = np.empty(shape, int)
    for turn in range(len(empty)):
        row[burned[turn]] = deck[top]
        top += burns[turn]
        row[ROW :: ROW + 1] = fresh = deck[top]
        top += 1
        tiles[turn] = row[taken[turn]]
        row[taken[turn]] = fresh
    boards = np.tile(np.array(table.board, np.uint16), (count, 1))
    boards[games[:, None], _shuffled(empty, count, rng)] = tiles.T
    return boards


def _points(cards: Sequence[Card], boards: Integers) -> Integers:
    """What each card scores on each board, as [card, game].

    The games are packed eight to a byte, so that a layout is tried on all of them at once.
    """
    by_cell = np.ascontiguousarray(boards.T)
    symbols = {symbol for card in cards for _, _, symbol in card["hexes"]}
    fills = {symbol: np.packbits(by_cell & symbol != 0, axis=1) for symbol in symbols}
    complete = []
    for card in cards:
        cells = _cells(tuple([(q, r) for q, r, _ in card["hexes"]]))
        fitting = fills[card["hexes"][0][2]].take(cells[0], axis=0)
        for (_, _, symbol), where in zip(card["hexes"][1:], cells[1:], strict=True):
            fitting &= fills[symbol].take(where, axis=0)
        complete.append(np.bitwise_or.reduce(fitting))
    worth = np.array([[card["points"]] for card in cards])
    points: Integers = np.unpackbits(np.array(complete), axis=1, count=len(boards)) * worth
    return points


@lru_cache(maxsize=256)
def _cells(shape: Shape) -> Integers:
    """A shape's layouts, as [hex, layout]."""
    return np.array(layouts([(q, r, 0) for q, r in shape])).T.copy()


def _shuffled(items: Sequence[int], count: int, rng: Generator) -> Integers:
    """Shuffle the items for each game, sorted first so that their true order leaves no trace."""
    return np.array(sorted(items), int)[rng.random((count, len(items)), np.float32).argsort()]
