"""Random duels through `patternhall.offline`, in batches and move by move."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from itertools import count
from random import Random
from statistics import median
from time import process_time

from benchmarks.rig.figures import Figure, median_of
from patternhall.client import DrawGoal
from patternhall.offline import Game

BATCH = 1_000


async def run(seconds: float = 1, rounds: int = 3) -> AsyncIterator[Figure]:
    def rates(play: Callable[[int], int]) -> list[float]:
        return [duels_a_second(play, seconds) for _ in range(rounds)]

    for start, draws in (("the first placement", 12), ("the start of the draft", 0)):
        runs = rates(partial(batch, draws))
        name = f"playouts a CPU-second, from {start}"
        yield Figure(name, median(runs), at_least=100_000, runs=runs)
    yield median_of("duels a CPU-second, move by move", rates(partial(move_by_move, False)))
    yield median_of("    with an update before each move", rates(partial(move_by_move, True)))


def duels_a_second(play: Callable[[int], int], seconds: float) -> float:
    """Time a function that takes a seed and says how many duels it played."""
    duels, seeds, began = 0, count(), process_time()
    while (spent := process_time() - began) < seconds:
        duels += play(next(seeds))
    return duels / spent


def batch(draws: int, seed: int) -> int:
    """Deal a duel, draw some goals, and play it out with the hidden cards drawn afresh."""
    game = Game.new("pattern-king", "duel", seed)
    for _ in range(draws):
        game = game.apply(game.to_act[0], DrawGoal())
    return len(game.playouts(BATCH, seed, seat=game.to_act[0]))


def move_by_move(with_updates: bool, seed: int) -> int:
    game, rng = Game.new("pattern-king", "duel", seed), Random(seed)
    while game.result is None:
        seat = game.to_act[0]
        if with_updates:
            game.update(seat)
        game = game.apply(seat, rng.choice(game.legal_actions(seat)))
    return 1
