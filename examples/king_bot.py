"""A Pattern King bot that looks one tile ahead. It plays duels and High Score."""

from patternhall.client import Action, Finish, KingUpdate, PickGoal, Place, run
from patternhall.engine.pattern_king import layouts
from patternhall.protocol.pattern_king import Goal

NEXT_TILE_CHANCE = 0.3
"""A rough chance that one more hex of a goal gets filled."""


def promise(board: list[int], goal: Goal) -> float:
    """The goal's points, discounted for each hex that its best layout still lacks."""
    best = 0.0
    for cells in layouts(goal.hexes):
        laid = [
            (board[cell], wanted) for cell, (_, _, wanted) in zip(cells, goal.hexes, strict=True)
        ]
        if all(tile == 0 or tile & wanted for tile, wanted in laid):
            best = max(best, NEXT_TILE_CHANCE ** sum(tile == 0 for tile, _ in laid))
    return goal.points * best


def choose(update: KingUpdate) -> Action:
    view = update.view
    assert view is not None
    if view.phase == "full":
        return Finish()
    if view.phase == "draft":
        slots = range(len(view.goal_row))
        return PickGoal(max(slots, key=lambda slot: promise(view.board, view.goal_row[slot])))

    def lead(place: Place) -> float:
        board = view.board.copy()
        board[place.cell] = view.drawn or view.tile_row[place.slot or 0]
        return sum(
            promise(board, goal) * (1 if seat == update.seat else -1)
            for seat, goals in enumerate(view.goals)
            for goal in goals
            if goal and goal.cells is None
        )

    offered = [None] if view.drawn else range(len(view.tile_row))
    empty = [cell for cell, tile in enumerate(view.board) if tile == 0]
    return max((Place(cell, slot) for cell in empty for slot in offered), key=lead)


if __name__ == "__main__":
    last = run(choose, "pattern-king", "duel", seats=["me", "ai:easy"], name="King bot")
    print(last.result)
