"""A duel bot that guesses at the hidden cards, and judges its moves by random playouts."""

from patternhall.client import Action, Burn, DrawGoal, KingUpdate, Place, run
from patternhall.offline import Game, player

GLANCE = 250
"""The playouts after every placement."""
CANDIDATES, GUESSES, STUDY = 7, 3, 700
"""The best placements get so many guesses at the hidden cards, with so many playouts each."""


def lead(game: Game, me: int, playouts: int, seed: int) -> float:
    """My mean lead at the end. Moves that are compared share a seed, and so much of their luck."""
    scores = game.playouts(playouts, seed, seat=me).mean(axis=0)
    return float(scores[me] - scores[1 - me])


def after_reply(game: Game, rival: int) -> Game:
    """Let the rival take the points on offer, which random play would mostly miss."""
    if game.result is not None:
        return game
    seen = game.update(rival)
    replied = game.apply(rival, player("greedy", seed=0)(seen))
    scored = replied.update(rival).view.scores[rival] > seen.view.scores[rival]
    return replied if scored else game


def choose(update: KingUpdate) -> Action:
    assert update.view is not None and update.seat is not None
    if update.view.phase == "draft":
        return DrawGoal()  # A rival cannot block what it has not seen.
    me = update.seat
    guesses = [Game.from_update(update, seed) for seed in range(GUESSES)]
    actions = guesses[0].legal_actions(me)
    places = [action for action in actions if isinstance(action, Place)]
    places.sort(key=lambda place: -lead(guesses[0].apply(me, place), me, GLANCE, seed=0))

    slots = list(dict.fromkeys(place.slot for place in places))
    if Burn(slots[-1]) in actions:
        return Burn(slots[-1])  # A new tile is worth more than my worst.

    def study(place: Place) -> float:
        games = [after_reply(guess.apply(me, place), 1 - me) for guess in guesses]
        # Guesses that lead to positions which I cannot tell apart are played out together.
        alike: dict[bytes, list[Game]] = {}
        for game in games:
            alike.setdefault(game.key(me), []).append(game)
        return sum(
            len(same) * lead(same[0], me, STUDY * len(same), seed)
            for seed, same in enumerate(alike.values(), 1)
        )

    return max(places[:CANDIDATES], key=study)


if __name__ == "__main__":
    print(run(choose, "pattern-king", "duel", seats=["me", "ai:normal"], name="Search bot").result)
