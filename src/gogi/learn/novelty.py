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
_TOWARDS_KNOWN = 0.7  # where the centre of all uses is taken to lie, when no corpus shows it
_CONSTANT, _BY_FIT, _BY_DISTANCE = -2.6, -5.0, 2.5  # log odds
_DEFINED_CONSTANT, _BY_DEFINITION = 4.0, -12.0


class Novelty(NamedTuple):
    """One word's novelty detector, as plain arrays. It weighs two signs.

    The first is the distance to the nearest sense's centroid, relative to the `usual` one of known
    instances. The second is how little the instance points towards any sense, as ridge regression finds
    their `directions` from the `centre` of all uses. Whatever a corpus holds and the known instances lack
    draws that centre towards itself, and so comes to lie on the far side of it.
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

    @classmethod
    def from_definitions(cls, definitions: Floats, views: Views) -> Self:
        """Serve a word that has no instance, by the cosine of the first view with the nearest definition.

        `views` only shows the widths.
        """
        width = sum(view.shape[1] for view in views)
        directions = np.zeros((width, len(definitions)), np.float32)
        directions[: definitions.shape[1]] = (
            unit(definitions).T * np.sqrt(len(views)) * _BY_DEFINITION / _BY_FIT
        )
        usual = np.array([_BY_DISTANCE / (_DEFINED_CONSTANT - _CONSTANT)], np.float32)  # every distance is 1
        return cls(np.zeros((1, width), np.float32), usual, np.zeros(width, np.float32), directions)

    def __call__(self, views: Views) -> Floats:
        """Return each instance's novelty, between 0 and 1."""
        distance = (1 - (join(views) @ self.centroids.T).max(1)) / self.usual
        fit = (join(views, self.centre) @ self.directions).max(1)
        return np.asarray((1 + np.tanh((_CONSTANT + _BY_FIT * fit + _BY_DISTANCE * distance) / 2)) / 2)


def join(views: Views, centre: Floats | None = None) -> Floats:
    """Set the views side by side, with equal weight, in rows of unit length.

    Given the `centre` of such rows, each view gives its direction from there instead.
    """
    if centre is not None:
        views = np.split(join(views) - centre, np.cumsum([view.shape[1] for view in views])[:-1], axis=1)
    return unit(np.hstack([unit(view) for view in views]))
