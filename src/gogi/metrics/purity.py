"""How well clusters agree with senses."""

from typing import Any, NamedTuple

import numpy as np

from gogi.errors import InputError


class Agreement(NamedTuple):
    """Purity, inverse purity, their harmonic mean `f`, and the adjusted Rand index.

    `f` flatters: one cluster scores 2p/(1+p) when the commonest sense has the share p. Its `ari` is zero.
    """

    purity: float
    inverse_purity: float
    f: float
    ari: float


def agreement(senses: Any, clusters: Any) -> Agreement:
    """Compare each instance's cluster with its sense.

    >>> agreement(["a", "a", "a", "b"], [0, 0, 0, 0])[:2]
    (0.75, 1.0)
    """
    size = len(senses)
    if not 0 < size == len(clusters):
        raise InputError(f"{size} senses came with {len(clusters)} clusters; give one each, and at least one")
    rows, columns = (np.unique(values, return_inverse=True)[1] for values in (clusters, senses))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    purity, inverse = float(table.max(1).sum() / size), float(table.max(0).sum() / size)
    both, by_cluster, by_sense = (float((n * (n - 1)).sum()) for n in (table, table.sum(1), table.sum(0)))
    chance, best = by_cluster * by_sense / max(size * (size - 1), 1), (by_cluster + by_sense) / 2
    ari = (both - chance) / (best - chance) if best > chance else 1.0
    return Agreement(purity, inverse, 2 * purity * inverse / (purity + inverse), ari)
