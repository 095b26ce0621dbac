"""A small convolutional network over sentences laid end to end. It is trained in training/convolution.py."""

from collections.abc import Mapping, Sequence

import numpy as np

from gogi.learn.arrays import Floats, Integers


def neighbours(lengths: Sequence[int] | Integers, distance: int) -> Integers:
    """Return the rows `distance` before, at and after each position; -1 stands for outside its sentence.

    >>> neighbours([2, 1], 1).tolist()
    [[-1, 0, 1], [0, 1, -1], [-1, 2, -1]]
    """
    ends = np.cumsum(lengths)
    rows = np.arange(ends[-1])
    before, after = rows - distance, rows + distance
    before[before < np.repeat(ends - lengths, lengths)] = -1
    after[after >= np.repeat(ends, lengths)] = -1
    return np.column_stack([before, rows, after])


class Convolution:
    """Residual layers that each see three positions, a layer's distance apart, and a linear output."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._table, self._scale = weights["embeddings.weight"], weights["embeddings.weight.scale"]
        self._layers = [
            (int(distance), weights[f"layers.{n}.weight"].T, weights[f"layers.{n}.bias"])
            for n, distance in enumerate(weights["distances"])
        ]
        self._output, self._bias = weights["output.weight"].T, weights["output.bias"]

    def embed(self, ids: Sequence[int] | Integers) -> Floats:
        vectors: Floats = self._table[ids] * self._scale[ids, None]
        return vectors

    def states(self, vectors: Floats, lengths: Sequence[int] | Integers) -> Floats:
        """Mix each vector with those around it in its own sentence."""
        padded = np.concatenate([vectors, np.zeros((1, vectors.shape[1]), vectors.dtype)])
        for distance, weight, bias in self._layers:
            change = padded.take(neighbours(lengths, distance), axis=0).reshape(-1, len(weight)) @ weight
            change += bias
            padded[:-1] += np.maximum(change, 0, out=change)
        return padded[:-1]

    def output(self, states: Floats) -> Floats:
        vectors: Floats = states @ self._output + self._bias
        return vectors
