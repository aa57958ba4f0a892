"""Follows a game of Pattern King without the engine, to know its secrets and result."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.msgpack import encode

from patternhall.tools.games.oracle import WAITING, Dealt, Shown, named_endings, winners_on_points
from patternhall.tools.harness.naive import is_complete
from patternhall.tools.traffic import Message

ROW, GOALS, CELLS, CENTRE = 6, 12, 19, 9
WILD = -1
"""A tile with every symbol's bit."""
TILES_THAT_TELL = 8
"""So many tiles in the deck's order cannot stand in a frame by chance."""

_is_complete = lru_cache(1024)(is_complete)


class _Position(NamedTuple):
    """What decides the secrets at one step. A goal is known by its place in the deal."""

    top_goal: int
    top_tile: int
    board: tuple[int, ...] = ()
    face_down: tuple[tuple[int, int], ...] = ()
    """Each goal that was drawn face down, with its owner."""
    drawer: int | None = None
    """The seat that holds a face-down tile."""


class TableOracle:
    def __init__(self, dealt: Dealt) -> None:
        deal = dealt.deal
        self._last_move: Message = {}
        self._duel, self._options = dealt.mode == "duel", dealt.options
        self._cards, self._tiles = deal["goals"], deal["tiles"]
        self._hexes = [tuple(map(tuple, card["hexes"])) for card in self._cards]
        self._looks = [encode(hexes) for hexes in self._hexes]
        self._tile_looks = [encode(tile) for tile in self._tiles]
        self._goal_row, self._top_goal = list(range(ROW)), ROW
        self._owners: dict[int, int] = {}
        self._face_down: dict[int, int] = {}
        self._turn: int = deal["first"] if self._duel else 0
        self._lapses, self._best = [0, 0], [0] * dealt.seats
        self._out: list[int] = []
        self._set_table()
        self._steps = [self._position()]

    def play(self, move: Message) -> None:
        self._last_move = move
        if move["type"] == "forfeit":
            self._out = move["seats"]
        elif move["type"] == "expire":
            self._lapse()
        elif move["type"] == "act":
            if move["action"]["type"] not in ("burn", "draw_tile"):
                self._lapses[self._turn] = 0
            self._act(move["action"])
        finished = move.get("action", {}).get("type") == "finish"
        if self._out or finished or (self._duel and all(self._board)):
            self._face_down.clear()
        self._steps.append(self._position())

    def leaks(self, shown: Shown) -> Iterator[str]:
        now = _Position(0, 0) if shown.step == WAITING else self._steps[shown.step]
        if any(look in shown.data for look in self._looks[now.top_goal :]):
            yield "a goal from the deck"
        deck = self._tile_looks[now.top_tile :]
        if any(
            b"".join(e) in shown.data for e in (deck[:TILES_THAT_TELL], deck[-TILES_THAT_TELL:])
        ):
            yield "the order of the tile deck"
        view = shown.view
        if view and view["drawn"] is not None and (shown.seat is None or shown.seat != now.drawer):
            yield "another seat's face-down tile"
        named = [event.get("goal") for event in shown.message["events"]] if view else []
        for goal, owner in now.face_down:
            card_id = self._cards[goal]["id"]
            told = owner != shown.seat and (self._looks[goal] in shown.data or card_id in named)
            if told and not _is_complete(now.board, self._hexes[goal]):
                yield f"the face-down goal {card_id} of seat {owner}"

    def scores(self) -> list[int]:
        points = [0 for _ in self._best]
        for goal in self._complete_goals():
            points[self._owners[goal]] += self._cards[goal]["points"]
        return list(map(max, points, self._best))

    def endings(self) -> list[str] | None:
        return named_endings(self._last_move, len(self.scores()))

    def winners(self) -> list[int]:
        return winners_on_points(self.scores(), self._out)

    def _set_table(self) -> None:
        self._board, top = [0] * CELLS, 0
        if self._duel and self._options.get("center") == "wild":
            self._board[CENTRE] = WILD
        elif self._duel:
            self._board[CENTRE], top = self._tiles[0], 1
        self._tile_row, self._top_tile = list(self._tiles[top : top + ROW]), top + ROW
        self._drawn: int | None = None

    def _position(self) -> _Position:
        drawer = None if self._drawn is None else self._turn
        face_down = tuple(self._face_down.items())
        return _Position(self._top_goal, self._top_tile, tuple(self._board), face_down, drawer)

    def _complete_goals(self) -> list[int]:
        board = tuple(self._board)
        return [goal for goal in self._owners if _is_complete(board, self._hexes[goal])]

    def _lapse(self) -> None:
        self._lapses[self._turn] += 1
        if self._lapses[self._turn] == 3:
            self._out = [self._turn]
        elif len(self._owners) < GOALS:
            self._act({"type": "draw_goal"})
        else:
            self._act({"type": "place", "cell": self._board.index(0)})

    def _act(self, action: Message) -> None:
        kind, slot = action["type"], action.get("slot")
        if kind == "restart":
            self._best = self.scores()
            # A goal is secret until it is first complete: a restart does not hide it again.
            for goal in self._complete_goals():
                self._face_down.pop(goal, None)
            self._set_table()
        elif kind in ("pick_goal", "draw_goal"):
            goal = self._take_goal(slot)
            self._owners[goal] = self._turn
            if kind == "draw_goal":
                self._face_down[goal] = self._turn
        elif kind == "burn":
            (self._take_goal if len(self._owners) < GOALS else self._take_tile)(slot)
        elif kind == "draw_tile":
            self._drawn = self._take_tile(None)
        elif kind == "place":
            self._board[action["cell"]], self._drawn = self._drawn or self._take_tile(slot), None
        if self._duel and kind not in ("burn", "draw_tile"):
            self._turn = 1 - self._turn

    def _take_goal(self, slot: int | None) -> int:
        self._top_goal += 1
        return _take(self._goal_row, slot, self._top_goal - 1)

    def _take_tile(self, slot: int | None) -> int:
        self._top_tile += 1
        return _take(self._tile_row, slot, self._tiles[self._top_tile - 1])


def _take(row: list[int], slot: int | None, top: int) -> int:
    """Takes the deck's top card, or else a face-up one, whose slot the top card fills."""
    if slot is None:
        return top
    taken, row[slot] = row[slot], top
    return taken
