"""The step from targets to sense probabilities, which is all that tells one kind of model from another.

Each kind has a module with a scorer, and a function that reads it from a model folder::

    load(folder, manifest, encoder, dictionary) -> (dictionary, scorer)

`dictionary` is the one that the user named, if any.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from gogi.languages.language import Target
from gogi.learn.arrays import Floats, Integers, limits_of


class Scores(NamedTuple):
    """The probability of each target's candidates, end to end, and how badly the best of each target's fits.

    `rejected` numbers the targets that are none of their candidates after all, such as a chance run of
    words that spells an idiom. `sure` is the probability that a bare sense needs for ``ok``, if that is
    more than others need.
    """

    probabilities: Floats
    novelty: Floats
    rejected: Sequence[int] = ()
    sure: float = 0.0


class Scorer(Protocol):
    def score(self, targets: Sequence[Target], vectors: Floats | None = None) -> Scores:
        """Score at least one target. Each has candidates, and those of a sentence come together, in order.

        `vectors` spares the encoder, where the caller has them. A target that is `given` is never rejected.
        """

    def save(self, folder: Path) -> None:
        """Write the files that this module's `load` reads."""


def candidate_limits(targets: Sequence[Target]) -> Integers:
    """Return where each target's candidates start among them all, and where the last one's end."""
    return limits_of([len(target.senses) for target in targets])
