"""Pattern King for the contract suite."""

from patternhall.engine.pattern_king import find_goal
from patternhall.protocol.pattern_king import KingEvent, KingView
from tests.engine.pattern_king import games

WIRE = dict.fromkeys(("duel", "high-score"), (KingView, KingEvent))
OPTIONS = {"duel": [{}, {"turn_seconds": 10}, {"center": "wild", "turn_seconds": 60}]}
_RARE = {"restart": 0.03, "finish": 0.003}


def random_action(match, seat, rng):
    view, actions = match.view(seat, match.at_ms), match.prompt(seat)
    if view["phase"] != "full":
        actions = [kind for kind in actions if rng.random() < _RARE.get(kind, 1)]
    return games.random_action(view, actions, rng)


def change_secrets(game, viewer, rng):
    """Shuffle the cards that the viewer has never seen: both decks, and others' face-down ones.

    A goal stays put if it was ever on a board, since as someone's secret it would have scored.
    """
    seen_goals, seen_tiles, boards = set(), set(), []
    tiles = game.deal["tiles"]
    for match, _ in game.history():
        view = match.view(viewer, 0)
        shown = (view["goal_row"], *view["goals"])
        seen_goals.update(goal["id"] for goals in shown for goal in goals if goal)
        unseen_draw = view["has_drawn"] and view["drawn"] is None
        seen_tiles.update(range(len(tiles) - view["tiles_left"] - unseen_draw))
        boards.append(view["board"])
    goals = game.deal["goals"]
    loose_goals = [
        index
        for index, card in enumerate(goals)
        if card["id"] not in seen_goals
        and not any(find_goal(b, card["hexes"]) for b in set(boards))
    ]
    loose_tiles = [index for index in range(len(tiles)) if index not in seen_tiles]
    changed = {
        "goals": _shuffled(goals, loose_goals, rng),
        "tiles": _shuffled(tiles, loose_tiles, rng),
    }
    return {**game.deal, **changed}, game.moves


def _shuffled(cards, places, rng):
    moved = dict(zip(places, rng.sample(places, len(places)), strict=True))
    return [cards[moved.get(index, index)] for index in range(len(cards))]
