"""Fits a network to samples, for both kinds of training."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from patternhall.ai.pattern_king.network import Network, sigmoid
from patternhall.ai.pattern_king.positions import Floats

BATCH = 512


def untrained(widths: Sequence[int], numbers: np.random.Generator) -> Network:
    return Network(
        [
            numbers.normal(0, inputs**-0.5, (outputs, inputs + 1)).astype(np.float32)
            for inputs, outputs in pairwise(widths)
        ]
    )


def fit(
    network: Network, samples: Floats, targets: Floats, rate: float, numbers: np.random.Generator
) -> None:
    """Train for one pass of Adam over [sample, feature], on the cross-entropy."""
    order = numbers.permutation(len(samples))
    means = [np.zeros_like(layer) for layer in network.layers]
    squares = [np.zeros_like(layer) for layer in network.layers]
    for step, start in enumerate(range(0, len(order), BATCH), 1):
        batch = order[start : start + BATCH]
        slopes = _gradients(network, samples[batch].T, targets[batch])
        for layer, slope, mean, square in zip(network.layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)


def _gradients(network: Network, features: Floats, targets: Floats) -> list[Floats]:
    *inputs, logits = network.activations(features)
    blame = (sigmoid(logits) - targets) / len(targets)
    slopes = []
    for layer, given in zip(network.layers[::-1], inputs[::-1], strict=True):
        slopes.append(np.hstack([blame @ given.T, blame.sum(axis=1, keepdims=True)]))
        blame = layer[:, :-1].T @ blame * (given > 0)
    return slopes[::-1]
