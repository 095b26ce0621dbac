"""How badly an instance fits every known sense of its word. Imports numpy alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from gogi.learn.arrays import Floats, unit

Views = Sequence[Floats]
"""Several descriptions of the same instances, each in the shape [instances, its own width]."""

_FEWEST_UNLABELLED = 10
_RIDGE = 0.5
_USUAL_DISTANCE = 0.4
# Log odds: a constant, then the weights of the contrast and of the relative distance.
_WITH_CORPUS = (-8.0, 3.0, 2.8)
_WITHOUT_CORPUS = (-7.5, 0.0, 5.0)


class Novelty(NamedTuple):
    """One word's novelty detector, as plain arrays. It weighs two signs.

    The first is the distance to the nearest sense's centroid, relative to that of the known instances.
    The second is a contrast with the corpus. Seen from the centre of all uses, the known ones lie to one
    side only if the corpus holds something that they lack, and `direction` points to that side.
    """

    centroids: Floats
    centre: Floats
    direction: Floats
    weights: Floats

    @classmethod
    def fit(cls, known: Views, senses: Any, unlabelled: Views | None = None) -> Self:
        """Learn from at least one instance with its sense, and from any number of unlabelled ones."""
        rows = join(known)
        labels = np.unique(senses, return_inverse=True)[1]
        sums = np.eye(labels.max() + 1, dtype=rows.dtype)[labels].T @ rows
        # Each instance is measured against its sense's other instances, as a new one would be.
        distances = (1 - (rows * unit(sums[labels] - rows)).sum(1))[np.bincount(labels)[labels] > 1]
        usual = (distances.sum() + _USUAL_DISTANCE) / (len(distances) + 1)

        centre = direction = np.zeros_like(rows[0])
        constant, contrast, distance = _WITHOUT_CORPUS
        if unlabelled is not None and len(unlabelled[0]) >= _FEWEST_UNLABELLED:
            constant, contrast, distance = _WITH_CORPUS
            centre = np.vstack([rows, join(unlabelled)]).mean(0)
            seen = join(known, centre)
            if len(seen) <= len(centre):
                direction = (
                    np.linalg.solve(seen @ seen.T + _RIDGE * np.eye(len(seen)), np.ones(len(seen))) @ seen
                )
            else:
                direction = np.linalg.solve(seen.T @ seen + _RIDGE * np.eye(len(centre)), seen.sum(0))
        arrays = unit(sums), centre, direction, (constant, contrast, distance / usual)
        return cls(*(np.array(array, np.float32) for array in arrays))

    def __call__(self, views: Views) -> Floats:
        """Return each instance's novelty, between 0 and 1."""
        rows = join(views)
        constant, contrast, distance = self.weights
        odds = constant + distance * (1 - (rows @ self.centroids.T).max(1))
        odds += contrast * (1 - join(views, self.centre) @ self.direction)
        return np.asarray((1 + np.tanh(odds / 2)) / 2)


def join(views: Views, centre: Floats | None = None) -> Floats:
    """Set the views side by side, with equal weight, in rows of unit length.

    Given the `centre` of such rows, each view gives its direction from there instead.
    """
    if centre is not None:
        views = np.split(join(views) - centre, np.cumsum([view.shape[1] for view in views])[:-1], axis=1)
    return unit(np.hstack([unit(view) for view in views]))
