"""A search for a few constants, where the loss is the product's own code and so has no gradient."""

from collections.abc import Callable, Sequence

import numpy as np


def coordinate_search(
    loss: Callable[[np.ndarray], float],
    start: np.ndarray,
    steps: np.ndarray,
    rounds: Sequence[float],
    least: float,
) -> np.ndarray:
    """Move each number by its step while that gains the `least` amount. Each round scales the steps."""
    point, best = start.astype(float), loss(start)
    for scale in rounds:
        for move in scale * np.diag(steps)[steps > 0]:
            for sign in (1, -1):
                before = best
                while (tried := loss(point + sign * move)) < best - least:
                    point, best = point + sign * move, tried
                if best < before:
                    break
        print(f"# loss {best:.4f}", flush=True)
    return point
