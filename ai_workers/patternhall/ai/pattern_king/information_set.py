"""A seat's information set: the cards that it has not seen, and the goals still at stake."""

from collections import Counter
from typing import NamedTuple

from patternhall.engine.pattern_king import DECKS, find_goal, layouts
from patternhall.engine.pattern_king.board import Board
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.symbols import WILD
from patternhall.engine.pattern_king.view import View


class Stake(NamedTuple):
    """A goal that can still be completed, and for whom."""

    card: Card
    mine: bool
    secret: bool = False
    share: float = 1.0
    """The chance that this side holds it at all."""

    @property
    def points(self) -> int:
        """What completing it does to the seat's lead."""
        return self.card["points"] if self.mine else -self.card["points"]


class InformationSet(NamedTuple):
    board: Board
    row: Board
    unseen: Counter[int]
    """The tiles that are still in the deck."""
    stakes: list[Stake]
    lead: int = 0
    my_turn: bool = True
    drawn: int | None = None
    suspects: tuple[Card, ...] = ()
    """The cards that the opponent's secret goals can be, hopeless ones too."""
    secrets: int = 0
    """How many of the suspects the opponent holds."""


def read_view(view: View, seat: int) -> InformationSet:
    """Work out what a seat knows from its view of a duel."""
    board, scores = view["board"], view["scores"]
    stakes, secrets = [], 0
    for owner, goals in enumerate(view["goals"]):
        for index, goal in enumerate(goals):
            if goal is None:
                secrets += 1
            elif goal["cells"] is None:
                stakes.append(Stake(goal, owner == seat, index in view["secret"][owner]))
    # A secret goal that is on the board would have been shown.
    unseen = unseen_goals(view) if secrets else []
    suspects = tuple(card for card in unseen if not find_goal(board, card["hexes"]))
    secrets = min(secrets, len(suspects))
    stakes += [Stake(card, False, True, secrets / len(suspects)) for card in suspects]
    return InformationSet(
        board,
        view["tile_row"],
        unseen_tiles(view),
        [stake for stake in stakes if _has_room(board, stake.card)],
        lead=scores[seat] - scores[1 - seat],
        drawn=view["drawn"],
        suspects=suspects,
        secrets=secrets,
    )


def unseen_goals(view: View) -> list[Card]:
    """The goal cards that the view does not show.

    For a game dealt from older decks, this and `unseen_tiles` guess from today's.
    """
    shown = (view["goal_row"], view["burned_goals"], *view["goals"])
    seen = {goal["id"] for goals in shown for goal in goals if goal}
    return [card for card in DECKS.goals if card["id"] not in seen]


def unseen_tiles(view: View) -> Counter[int]:
    deck = Counter(DECKS.tiles)
    deck[WILD] += view["extra_wild"]
    seen = Counter([*view["board"], *view["tile_row"], *view["burned"], view["drawn"] or 0])
    return deck - seen or deck


def empty_cells(board: Board) -> list[int]:
    return [cell for cell, tile in enumerate(board) if not tile]


def _has_room(board: Board, card: Card) -> bool:
    fits = [[not tile or tile & symbol for tile in board] for _, _, symbol in card["hexes"]]
    return any(all(map(list.__getitem__, fits, layout)) for layout in layouts(card["hexes"]))
