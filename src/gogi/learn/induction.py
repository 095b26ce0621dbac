"""Sense induction: clusters without seeds, and without being told how many."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from gogi.learn.arrays import Floats, Integers, Matrix
from gogi.learn.novelty import Views, join

_NEIGHBOURS = 10
_SMALLEST = 4
_FIRST_CUT, _LATER_CUTS = 0.5, 0.2
_DIRECTIONS = 3


def induce(views: Views) -> Integers:
    """Number each instance with its cluster, by cutting a graph of neighbours wherever it is thin."""
    rows = join(views[:2])
    # Copies of a sentence would be each other's only neighbours, so they count once.
    first: dict[bytes, int] = {}
    originals = [first.setdefault(row.tobytes(), number) for number, row in enumerate(rows)]
    distinct, copies = np.unique(originals, return_inverse=True)
    clusters = np.zeros(len(distinct), np.intp)
    if len(clusters) < 2 * _SMALLEST:
        return clusters[copies]
    graph = _neighbours(rows[distinct])
    pending = [(np.arange(len(clusters)), _FIRST_CUT)]
    while pending:
        members, limit = pending.pop()
        if len(members) >= 2 * _SMALLEST:
            cost, side = _thinnest_cut(graph[members][:, members])
            if cost < limit:
                clusters[members[side]] = clusters.max() + 1
                pending += [(members[side], _LATER_CUTS), (np.delete(members, side), _LATER_CUTS)]
    return clusters[copies]


def _neighbours(rows: Floats) -> Matrix:
    size, count = len(rows), min(_NEIGHBOURS, len(rows) - 1)
    blocks = []
    for start in range(0, size, 1000):
        distance = -rows[start : start + 1000] @ rows.T
        np.fill_diagonal(distance[:, start:], np.inf)
        blocks.append(np.argpartition(distance, range(count), axis=1)[:, :count])
    weights = np.tile(np.linspace(1, 0, count, endpoint=False), size)
    graph = sparse.csr_array((weights, np.vstack(blocks).ravel(), np.arange(size + 1) * count), (size, size))
    return graph + graph.T


def _thinnest_cut(graph: Matrix) -> tuple[float, Integers]:
    degree = graph.sum(1) + 1e-9
    scale = sparse.diags_array(degree**-0.5)
    _, vectors = eigsh(
        scale @ graph @ scale, _DIRECTIONS, which="LA", v0=np.cos(np.arange(len(degree))), tol=1e-4
    )
    best = np.inf, np.arange(0)
    for order in np.argsort(scale @ vectors, axis=0).T:
        volume = degree[order].cumsum()
        cut = volume - 2 * sparse.tril(graph[order][:, order]).sum(1).cumsum()
        cost = (cut / volume + cut / (volume[-1] - volume + 1e-9))[_SMALLEST - 1 : -_SMALLEST]
        if cost.min() < best[0]:
            best = cost.min(), order[: cost.argmin() + _SMALLEST]
    return best
