"""The cards and the board of a game, and the moves that both modes share (K4, K8, K11, K12).

A move changes the table for the seat on turn. Whose turn is next is for the mode to say.
"""

from typing import Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from patternhall.engine.mode import Event, Illegal, add_at
from patternhall.engine.pattern_king.board import CELLS, CENTRE, Layout, find_through
from patternhall.engine.pattern_king.decks import Card, Deal, check_deal
from patternhall.engine.pattern_king.symbols import WILD

GAME = "pattern-king"
ROW = 6
"""How many cards of each deck lie face up."""

Item = TypeVar("Item")
Phase = Literal["draft", "place", "full", "over"]


class Action(TypedDict):
    type: Literal["pick_goal", "draw_goal", "burn", "draw_tile", "place", "restart", "finish"]
    slot: NotRequired[int | None]
    cell: NotRequired[int]


class Goal(Card):
    cells: Layout | None


class Placement(TypedDict):
    seat: int
    cell: int


class Table(NamedTuple):
    deal: Deal
    board: tuple[int, ...]
    goal_row: tuple[Goal, ...]
    tile_row: tuple[int, ...]
    next_goal: int
    next_tile: int
    """Where the top of each deck is in the deal."""
    goals: tuple[tuple[Goal, ...], ...]
    secret: tuple[tuple[int, ...], ...]
    """Per seat: the places in its goals that only it sees."""
    scores: tuple[int, ...]
    burned: tuple[int, ...] = ()
    burned_goals: tuple[Goal, ...] = ()
    has_burned: bool = False
    drawn: int | None = None
    last: Placement | None = None


Played = tuple[Table, tuple[Event, ...]]


def set_table(deal: Deal, seats: int, centre: str | None = None) -> Table:
    """The table before the draft, with a centre tile from the `deck`, a `wild` one, or none."""
    check_deal(deal)
    tiles, board = deal["tiles"], [0] * len(CELLS)
    top = int(centre == "deck")
    if centre:
        board[CENTRE] = tiles[0] if top else WILD
    goal_row = tuple([as_goal(card) for card in deal["goals"][:ROW]])
    tile_row = tuple(tiles[top : top + ROW])
    nothing = ((),) * seats
    return Table(
        deal, tuple(board), goal_row, tile_row, ROW, top + ROW, nothing, nothing, (0,) * seats
    )


def as_goal(card: Card, cells: Layout | None = None) -> Goal:
    return {"id": card["id"], "points": card["points"], "hexes": card["hexes"], "cells": cells}


def tile_actions(table: Table) -> tuple[str, ...]:
    if table.drawn is not None:
        return ("place",)
    return ("place", "draw_tile") if table.has_burned else ("place", "draw_tile", "burn")


def placing(slot: int | None, cell: int) -> Action:
    """The action that places a face-up tile, or with None the drawn one."""
    if slot is None:
        return {"type": "place", "cell": cell}
    return {"type": "place", "slot": slot, "cell": cell}


def idle_action(table: Table, phase: Phase) -> Action:
    """What is played for a seat that does not choose: face down, on the first empty cell (K14)."""
    if phase == "draft":
        return {"type": "draw_goal"}
    return {"type": "draw_tile"} if table.drawn is None else placing(None, table.board.index(0))


def take_goal(table: Table, seat: int, action: Action) -> Played:
    """Play `pick_goal` or `draw_goal`."""
    goal, secret = as_goal(table.deal["goals"][table.next_goal]), table.secret
    goal_row, held = table.goal_row, table.goals[seat]
    if action["type"] == "draw_goal":
        secret = put(secret, seat, (*secret[seat], len(held)))
        event = Event({"type": "goal_drawn", "seat": seat})
    else:
        slot = _slot(action)
        goal, goal_row = goal_row[slot], put(goal_row, slot, goal)
        event = Event({"type": "goal_picked", "seat": seat, "slot": slot, "goal": goal["id"]})
    after = table._replace(
        goal_row=goal_row,
        next_goal=table.next_goal + 1,
        goals=put(table.goals, seat, (*held, goal)),
        secret=secret,
        has_burned=False,
    )
    return after, (event,)


def burn_goal(table: Table, seat: int, action: Action) -> Played:
    slot = _slot(action)
    goal = table.goal_row[slot]
    after = table._replace(
        goal_row=put(table.goal_row, slot, as_goal(table.deal["goals"][table.next_goal])),
        next_goal=table.next_goal + 1,
        burned_goals=(*table.burned_goals, goal),
        has_burned=True,
    )
    return after, (Event({"type": "goal_burned", "seat": seat, "slot": slot, "goal": goal["id"]}),)


def play_tile(table: Table, seat: int, action: Action) -> Played:
    """Play `burn`, `draw_tile` or `place`."""
    if action["type"] == "place":
        return _place(table, seat, action)
    top, next_tile = table.deal["tiles"][table.next_tile], table.next_tile + 1
    if action["type"] == "draw_tile":
        after = table._replace(drawn=top, next_tile=next_tile)
        return after, (Event({"type": "tile_drawn", "seat": seat}),)
    slot = _slot(action)
    tile = table.tile_row[slot]
    after = table._replace(
        tile_row=put(table.tile_row, slot, top),
        next_tile=next_tile,
        burned=(*table.burned, tile),
        has_burned=True,
    )
    return after, (Event({"type": "tile_burned", "seat": seat, "slot": slot, "tile": tile}),)


def put(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def _slot(action: Action) -> int:
    slot = action.get("slot")
    if slot is None or not 0 <= slot < ROW:
        raise Illegal(f"name a face-up card with a slot from 0 to {ROW - 1}")
    return slot


def _place(table: Table, seat: int, action: Action) -> Played:
    cell, slot = action["cell"], action.get("slot")
    if not 0 <= cell < len(CELLS):
        raise Illegal(f"there is no such cell: choose from 0 to {len(CELLS) - 1}")
    if table.board[cell]:
        raise Illegal(f"cell {cell} already has a tile: choose an empty one")
    tile, tile_row, next_tile = table.drawn, table.tile_row, table.next_tile
    if tile is None:
        if slot is None:
            raise Illegal("give the slot of a face-up tile, or first draw one with draw_tile")
        tile = tile_row[_slot(action)]
        tile_row, next_tile = put(tile_row, slot, table.deal["tiles"][next_tile]), next_tile + 1
    elif slot is not None:
        raise Illegal("a face-down draw is final: leave out slot to place the tile that you drew")

    board = put(table.board, cell, tile)
    events = [Event({"type": "placed", "seat": seat, "slot": slot, "tile": tile, "cell": cell})]
    goals, secret, scores = table.goals, table.secret, table.scores
    for owner, held in enumerate(table.goals):
        for index, goal in enumerate(held):
            if goal["cells"] is None and (cells := find_through(board, goal["hexes"], cell)):
                goals = put(goals, owner, put(goals[owner], index, as_goal(goal, cells)))
                secret = put(secret, owner, tuple([i for i in secret[owner] if i != index]))
                scores = add_at(scores, owner, goal["points"])
                body = {"seat": owner, "goal": goal["id"], "points": goal["points"], "cells": cells}
                events.append(Event({"type": "completed", **body}))
    after = Table(
        table.deal,
        board,
        table.goal_row,
        tile_row,
        table.next_goal,
        next_tile,
        goals,
        secret,
        scores,
        table.burned,
        table.burned_goals,
        last={"seat": seat, "cell": cell},
    )
    return after, tuple(events)
