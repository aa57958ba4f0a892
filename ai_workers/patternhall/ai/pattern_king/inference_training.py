"""Trains `infer`'s network: `python -m patternhall.ai.pattern_king.inference_training FILE`.

It plays games one placement deep, and fits a network to which of the suspects were really held.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np

from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.fitting import fit, untrained
from patternhall.ai.pattern_king.inference import CLUES, clues
from patternhall.ai.pattern_king.information_set import read_view
from patternhall.ai.pattern_king.network import Network
from patternhall.ai.pattern_king.one_ply import play_one_ply
from patternhall.engine.mode import Setup
from patternhall.engine.pattern_king.duel import DUEL, DuelState
from patternhall.engine.pattern_king.table import ROW, Action

WIDTHS = (CLUES, 24, 12, 1)
RATES = (0.008, 0.006, 0.004, 0.002, 0.001, 0.0003)
LESSONS = 8
"""From each game. More would be much alike."""


def train(games: int, seed: int) -> Network:
    rng = Random(seed)
    states = (state for _ in range(games) for state in rng.sample(list(_play(rng)), LESSONS))
    return _learn(states, np.random.default_rng(seed))


def _play(rng: Random) -> Iterator[DuelState]:
    """The states of one game after its draft."""
    options = {"center": "wild"} if rng.random() < 0.1 else {}
    state = DUEL.start(DUEL.deal(rng, options), Setup(options, (None, None)))
    secrecy = [rng.choice((0.4, 0.8, 1, 1)) for _ in range(2)]
    while state.result is None:
        seat = state.turn
        action: Action
        if state.phase == "draft":
            secret = rng.random() < secrecy[seat]
            action = {"type": "draw_goal" if secret else "pick_goal", "slot": rng.randrange(ROW)}
        else:
            yield state
            evaluator = Evaluator(read_view(DUEL.view(state, seat, 0), seat))
            action = play_one_ply(evaluator, "burn" in DUEL.prompt(state, seat), rng)
        state = DUEL.apply(state, seat, action, 0).state


def _learn(states: Iterable[DuelState], numbers: np.random.Generator) -> Network:
    found, held = [], []
    for state in states:
        view = DUEL.view(state, state.turn, 0)
        info = read_view(view, state.turn)
        if (lesson := clues(view, state.turn, info)) is not None:
            hand = {goal["id"] for goal in state.table.goals[1 - state.turn]}
            found.append(lesson.T)
            held += [card["id"] in hand for card in info.suspects]
    network = untrained(WIDTHS, numbers)
    for rate in RATES:
        fit(network, np.concatenate(found), np.array(held, np.float32), rate, numbers)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Pattern King's guess at secret goals.")
    parser.add_argument("file", type=Path, help="where to write the weights, as .npz")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    np.savez(given.file, *train(given.games, given.seed).layers)


if __name__ == "__main__":
    main()
