"""The step from targets to sense probabilities, which is all that tells one kind of model from another.

Each kind has a module with a scorer, and a function that reads it from a model folder::

    load(folder, manifest, encoder, dictionary) -> (dictionary, scorer)

`dictionary` is the one that the user named, if any.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from gogi.text.analyser import Target


class Scores(NamedTuple):
    """A probability for each of a target's candidate senses, how badly the best fits, and its reading."""

    probabilities: Sequence[float]
    novelty: float
    reading: str | None = None


class Scorer(Protocol):
    def score(self, targets: Sequence[Target]) -> Sequence[Scores | None]:
        """Score targets that have candidates. Those of one sentence come together, in order.

        `None` says that a target is none of its candidates after all, such as a chance run of words that
        spells an idiom. A target that a user has `given` is always scored.
        """

    def save(self, folder: Path) -> None:
        """Write the files that this module's `load` reads."""
