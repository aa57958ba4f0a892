"""Trains the network by self-play: `python -m patternhall.ai.pattern_king.training FILE`.

Each generation plays some games with the network so far, then fits it to what became of every goal
in the recent ones, by TD(λ). The drafts are random, so that every card is met, open and secret.
"""

import argparse
from collections import defaultdict, deque
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.features import FEATURES
from patternhall.ai.pattern_king.fitting import fit, untrained
from patternhall.ai.pattern_king.information_set import read_view
from patternhall.ai.pattern_king.network import Network
from patternhall.ai.pattern_king.one_ply import play_one_ply
from patternhall.ai.pattern_king.positions import SLOT_BITS, Floats
from patternhall.engine.mode import Setup
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.engine.pattern_king.table import ROW, Action

WIDTHS = (FEATURES, 48, 24, 1)
LAMBDA = 0.6
MEMORY = 12
"""How many generations' games are learned from."""


class Lessons(NamedTuple):
    """Each goal's turns while it was open, in order, and then the next goal's."""

    features: Floats
    """[turn, 2, feature]: as it was, and with the newest face-up tiles not yet turned up."""
    last: NDArray[np.bool_]
    completed: NDArray[np.bool_]


def train(generations: int, games: int, seed: int) -> Network:
    rng, numbers = Random(seed), np.random.default_rng(seed)
    network = untrained(WIDTHS, numbers)
    memory: deque[Lessons] = deque(maxlen=MEMORY * games)
    for generation in range(generations):
        memory.extend(_play(network, rng) for _ in range(games))
        lessons = Lessons(*map(np.concatenate, zip(*memory, strict=True)))
        error = np.mean((network.chances(lessons.features[:, 0].T) - lessons.completed) ** 2)
        print(f"generation {generation + 1}: squared error {error:.4f}", flush=True)
        for rate in (0.004, 0.002, 0.0005):
            _fit(network, lessons, rate * (1 - 0.8 * generation / generations), numbers)
    return network


def _play(network: Network, rng: Random) -> Lessons:
    options = {"center": "wild"} if rng.random() < 0.1 else {}
    state = DUEL.start(DUEL.deal(rng, options), Setup(options, (None, None)))
    secrecy = [rng.choice((0, 0, 0.3, 0.8)) for _ in range(2)]
    newest_first = list(range(ROW))
    turns: dict[int, list[Floats]] = defaultdict(list)
    while state.result is None:
        seat = state.turn
        action: Action
        if state.phase == "draft":
            secret = rng.random() < secrecy[seat]
            action = {"type": "draw_goal" if secret else "pick_goal", "slot": rng.randrange(ROW)}
        else:
            view = DUEL.view(state, seat, 0)
            evaluator = Evaluator(read_view(view, seat), network=network)
            may_burn = "burn" in DUEL.prompt(state, seat)
            if may_burn:
                _note(evaluator, newest_first[: rng.choice((1, 1, 2, 3))], turns)
            action = play_one_ply(evaluator, may_burn, rng)
            if (slot := action.get("slot")) is not None:
                newest_first.sort(key=slot.__ne__)
        state = DUEL.apply(state, seat, action, 0).state
    goals = [goal for held in state.table.goals for goal in held if turns[goal["id"]]]
    lives = [turns[goal["id"]] for goal in goals]
    return Lessons(
        np.array([turn for life in lives for turn in life]),
        np.array([turn is life[-1] for life in lives for turn in life]),
        np.repeat([goal["cells"] is not None for goal in goals], [len(life) for life in lives]),
    )


def _note(evaluator: Evaluator, covered: list[int], turns: dict[int, list[Floats]]) -> None:
    twice = evaluator.now.alone()._replace(gone=np.array([0, SLOT_BITS[covered].sum()]))
    features = evaluator.describer.describe(twice).features
    for stake, both in zip(evaluator.describer.stakes, features.transpose(1, 2, 0), strict=True):
        turns[stake.card["id"]].append(both)


def _fit(network: Network, lessons: Lessons, rate: float, numbers: np.random.Generator) -> None:
    """Train for one pass over the lessons, towards their TD(λ) targets."""
    guesses = network.chances(lessons.features[:, 0].T)
    targets = lessons.completed.astype(np.float32)
    for _ in range(20):  # no goal is open for more turns
        later = np.roll((1 - LAMBDA) * guesses + LAMBDA * targets, -1)
        targets = np.where(lessons.last, targets, later)
    fit(network, lessons.features.reshape(-1, FEATURES), targets.repeat(2), rate, numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Pattern King's AI by self-play.")
    parser.add_argument("file", type=Path, help="where to write the weights, as .npz")
    parser.add_argument("--generations", type=int, default=24)
    parser.add_argument("--games", type=int, default=250, help="in each generation")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    network = train(given.generations, given.games, given.seed)
    np.savez(given.file, *network.layers)


if __name__ == "__main__":
    main()
