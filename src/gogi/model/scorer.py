"""The step from targets to sense probabilities, which is all that tells one kind of model from another."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gogi.text.analyser import Target


class Scores(NamedTuple):
    """A probability for each of a target's candidate senses, and how badly the best of them fits."""

    probabilities: Sequence[float]
    novelty: float


class Scorer(Protocol):
    def score(self, targets: Sequence[Target]) -> Sequence[Scores | None]:
        """Score targets that have candidates. Those of one sentence come together, in order.

        `None` says that a target is none of its candidates after all, such as a chance run of words that
        spells an idiom. A target that a user has `given` is always scored.
        """
