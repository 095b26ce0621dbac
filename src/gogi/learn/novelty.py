"""How badly an instance fits every known sense of its word. Imports numpy alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from gogi.learn.arrays import Floats, unit

Views = Sequence[Floats]
"""Several descriptions of the same instances, each in the shape [instances, its own width]."""

_FEWEST_UNLABELLED = 10
_RIDGE = 0.5
_USUAL_DISTANCE = 0.6
_TOWARDS_KNOWN = 0.7  # without a corpus, the centre is this fraction of the known instances' mean
# The log odds of a missing sense: a weight for each of a detector's signs, then a constant.
# `training.missing_senses` fitted them with the encoders of 0.1.0.
_BY_INSTANCES = -5.0, 2.5, -2.6
_BY_DEFINITIONS = -12.0, 4.0


class Novelty(NamedTuple):
    """One word's novelty detector, as plain arrays. It weighs two signs.

    The first is the distance to the nearest sense's centroid, over the `usual` distance of known instances.
    The second is how little the instance, seen from the `centre` of all uses, points in any sense's
    direction. Ridge regression finds those `directions`. A sense that only the corpus has pulls the centre
    towards itself, so its uses point away from every known sense.
    """

    centroids: Floats
    usual: Floats
    centre: Floats
    directions: Floats

    @classmethod
    def fit(cls, known: Views, senses: Any, unlabelled: Views | None = None) -> Self:
        """Learn from at least one instance with its sense, and from any number of unlabelled ones."""
        rows = join(known)
        labels = np.unique(senses, return_inverse=True)[1]
        answers = np.eye(labels.max() + 1, dtype=rows.dtype)[labels]
        sums = answers.T @ rows
        # Each instance is measured against its sense's other instances, as a new one would be.
        distances = (1 - (rows * unit(sums[labels] - rows)).sum(1))[np.bincount(labels)[labels] > 1]
        usual = (distances.sum() + _USUAL_DISTANCE) / (len(distances) + 1)

        centre = _TOWARDS_KNOWN * rows.mean(0)
        if unlabelled is not None and len(unlabelled[0]) >= _FEWEST_UNLABELLED:
            centre = np.vstack([rows, join(unlabelled)]).mean(0)
        seen = join(known, centre)
        if len(seen) <= len(centre):
            directions = seen.T @ np.linalg.solve(seen @ seen.T + _RIDGE * np.eye(len(seen)), answers)
        else:
            directions = np.linalg.solve(seen.T @ seen + _RIDGE * np.eye(len(centre)), seen.T @ answers)
        return cls(*(np.array(each, np.float32) for each in (unit(sums), [usual], centre, directions)))

    def __call__(self, views: Views) -> Floats:
        """Return each instance's novelty, between 0 and 1."""
        return _probability(self.signs(views), _BY_INSTANCES)

    def signs(self, views: Views) -> Floats:
        fit = (join(views, self.centre) @ self.directions).max(1)
        return np.column_stack([fit, (1 - (join(views) @ self.centroids.T).max(1)) / self.usual])


class DefinitionNovelty(NamedTuple):
    """The detector of a word that has no instance: the first view's cosine with the nearest definition."""

    definitions: Floats

    def __call__(self, views: Views) -> Floats:
        return _probability(self.signs(views), _BY_DEFINITIONS)

    def signs(self, views: Views) -> Floats:
        return np.asarray((unit(views[0]) @ unit(self.definitions).T).max(1, keepdims=True))


def join(views: Views, centre: Floats | None = None) -> Floats:
    """Set the views side by side, with equal weight, in rows of unit length.

    Given the `centre` of such rows, each view gives its direction from there instead.
    """
    if centre is not None:
        views = np.split(join(views) - centre, np.cumsum([view.shape[1] for view in views])[:-1], axis=1)
    return unit(np.hstack([unit(view) for view in views]))


def _probability(signs: Floats, weights: Sequence[float]) -> Floats:
    log_odds = signs @ np.array(weights[:-1], signs.dtype) + weights[-1]
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
