"""Random duels a CPU-second through `patternhall.offline`: `python -m benchmarks.offline`."""

from random import Random
from statistics import median
from time import process_time

from patternhall.offline import Game

GAMES = 500
ROUNDS = 5


def duels_a_second(with_updates: bool) -> float:
    rng, began = Random(0), process_time()
    for seed in range(GAMES):
        game = Game.new("pattern-king", "duel", seed)
        while game.result is None:
            seat = game.to_act[0]
            if with_updates:
                game.update(seat)
            game = game.apply(seat, rng.choice(game.legal_actions(seat)))
    return GAMES / (process_time() - began)


if __name__ == "__main__":
    for with_updates, label in ((False, "random duels"), (True, "with an update before each move")):
        rate = median(duels_a_second(with_updates) for _ in range(ROUNDS))
        print(f"{label}: {rate:.0f} a CPU-second")
