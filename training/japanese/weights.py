"""The cues' weights, by conditional logit."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

_FEWEST_CASES = 5


class Case(NamedTuple):
    """Options, each with the values of its cues, and the weight with which each was right."""

    options: list[dict[str, float]]
    right: Sequence[float]


def fit_weights(cases: Sequence[Case], variance: float = 1.0) -> dict[str, float]:
    """Return the weights under which the right options are likeliest, with a Gaussian prior."""
    counts = Counter(cue for case in cases for cue in {cue for option in case.options for cue in option})
    cues = {
        cue: i for i, cue in enumerate(sorted(c for c, count in counts.items() if count >= _FEWEST_CASES))
    }
    options = [option for case in cases for option in case.options]
    cells = [
        (value, row, cues[cue])
        for row, each in enumerate(options)
        for cue, value in each.items()
        if cue in cues
    ]
    values, rows, columns = zip(*cells, strict=True)
    X = sparse.csr_array((values, (rows, columns)), (len(options), len(cues)))
    owner = np.repeat(np.arange(len(cases)), [len(case.options) for case in cases])
    right = np.concatenate([case.right for case in cases])
    totals = np.bincount(owner, right)[owner]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = X @ weights
        log_p = scores - np.log(np.bincount(owner, np.exp(scores)))[owner]
        value = weights @ weights / (2 * variance) - right @ log_p
        return value, X.T @ (totals * np.exp(log_p) - right) + weights / variance

    weights = minimize(loss, np.zeros(len(cues)), jac=True, method="L-BFGS-B").x
    return {
        cue: round(float(weight), 3) for cue, weight in zip(cues, weights, strict=True) if abs(weight) > 0.01
    }
