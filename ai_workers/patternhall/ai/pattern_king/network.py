"""A small network that gives a chance: that a goal is completed, or that a card is held."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from patternhall.ai.pattern_king.positions import Floats


class Network(NamedTuple):
    """Dense layers with ReLU between them. The last column of each matrix is its bias."""

    layers: list[Floats]

    def activations(self, features: Floats) -> list[Floats]:
        """Run the network on [feature, sample], and give each layer's input and then the logits."""
        found = [features]
        zeros = np.zeros(features.shape[1], np.float32)  # four times as fast as a scalar 0
        for layer in self.layers:
            if len(found) > 1:
                np.maximum(found[-1], zeros, out=found[-1])
            found.append(layer[:, :-1] @ found[-1])
            found[-1] += layer[:, -1:]
        return found

    def chances(self, features: Floats) -> Floats:
        """Turn features into chances, from [feature, ...] to [...]."""
        logits = self.activations(features.reshape(len(features), -1))[-1]
        return sigmoid(logits).reshape(features.shape[1:])


def sigmoid(logits: Floats) -> Floats:
    half = np.float32(0.5)
    chances: Floats = np.tanh(logits * half) * half + half
    return chances


@cache
def trained(name: str = "duel") -> Network:
    with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as stored:
        return Network(list(stored.values()))
