"""A duel bot that guesses at the hidden cards, and tries its likeliest moves in each guess."""

from functools import lru_cache

from patternhall.client import Action, DrawGoal, KingUpdate, Place, run
from patternhall.engine.pattern_king import DECKS, layouts
from patternhall.offline import Game, player

SAMPLES, CANDIDATES = 6, 8
FILL_CHANCE = 0.1
"""A rough chance that an empty hex gets the one tile that a layout wants there."""


@lru_cache(maxsize=100_000)
def chance(goal_id: int, board: tuple[int, ...]) -> float:
    hexes, fails = DECKS.goals[goal_id]["hexes"], 1.0
    for cells in layouts(hexes):
        works = 1.0
        for cell, (_, _, wanted) in zip(cells, hexes, strict=True):
            if not board[cell]:
                works *= FILL_CHANCE * wanted.bit_count() ** 0.4
            elif not board[cell] & wanted:
                break
        else:
            fails *= 1 - works
    return 1 - fails


def lead(game: Game, me: int) -> float:
    """The points that I can expect from my goals, less those that my rival can."""
    views = [game.update(seat).view for seat in (0, 1)]
    return sum(
        (1 if seat == me else -1) * goal.points * chance(goal.id, tuple(view.board))
        for seat, view in enumerate(views)
        for goal in view.goals[seat]
    )


def choose(update: KingUpdate) -> Action:
    assert update.view is not None and update.seat is not None
    if update.view.phase == "draft":
        return DrawGoal()  # A rival cannot block what it has not seen.
    me, rival = update.seat, 1 - update.seat
    samples = [Game.from_update(update, seed) for seed in range(SAMPLES)]
    greedy = player("greedy", seed=0)

    def after_reply(sample: Game, place: Action) -> float:
        game = sample.apply(me, place)
        if game.result is None:
            game = game.apply(rival, greedy(game.update(rival)))
        return lead(game, me)

    places = [action for action in samples[0].legal_actions(me) if isinstance(action, Place)]
    places.sort(key=lambda place: -lead(samples[0].apply(me, place), me))
    return max(places[:CANDIDATES], key=lambda p: sum(after_reply(s, p) for s in samples))


if __name__ == "__main__":
    print(run(choose, "pattern-king", "duel", seats=["me", "ai:normal"], name="Search bot").result)
