"""Senseval's precision and recall at the fine, coarse and mixed grains (Melamed and Resnik, 2000)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from gogi.errors import InputError

Grain = Literal["fine", "coarse", "mixed"]
Answer = Mapping[str, float] | Collection[str]
"""The senses answered for an instance, with weights or without."""


@dataclass(frozen=True, slots=True)
class SenseMap:
    """A hierarchy of senses: the parent of each sense that has one, and each parent's number of children."""

    parents: Mapping[str, str] = field(default_factory=dict)
    children: Mapping[str, int] = field(default_factory=dict)

    def lineage(self, sense: str) -> list[str]:
        """Return a sense and its ancestors, nearest first."""
        path = [sense]
        while (parent := self.parents.get(path[-1])) is not None and parent not in path:
            path.append(parent)
        return path


@dataclass(frozen=True, slots=True)
class Score:
    """The credit earned on `attempted` of `total` instances. The measures are in percent."""

    credit: float
    attempted: float
    total: int

    @property
    def precision(self) -> float:
        return 100 * self.credit / self.attempted if self.attempted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.credit / self.total if self.total else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.credit / (self.attempted + self.total) if self.total else 0.0

    def to_dict(self) -> dict[str, float]:
        """Return the measures and the counts, as JSON output has them."""
        return {name: getattr(self, name) for name in ("precision", "recall", "f1", "attempted", "total")}


def score(
    answers: Mapping[str, Answer],
    gold: Mapping[str, Collection[str]],
    *,
    grain: Grain = "fine",
    sense_map: SenseMap | None = None,
) -> Score:
    """Score answers against the right senses, both by instance id.

    Unweighted answers share one unit, and so do weights that sum to more. Answers for instances
    that `gold` lacks are ignored.

    >>> gold = {"1": ["shore"], "2": ["money"], "3": ["money"]}
    >>> result = score({"1": ["shore"], "2": ["shore", "money"]}, gold)
    >>> result.precision, result.recall
    (75.0, 50.0)
    """
    if grain != "fine" and sense_map is None:
        raise InputError(f"scoring at the {grain} grain needs the senses' hierarchy; give --sense-map")
    hierarchy = sense_map or SenseMap()
    labelled = {name: senses for name, senses in gold.items() if senses}
    credit = attempted = 0.0
    for name, right in labelled.items():
        answer = answers.get(name, ())
        weights = answer if isinstance(answer, Mapping) else dict.fromkeys(answer, 1.0)
        mass = sum(weights.values())
        attempted += min(mass, 1.0)
        credit += sum(w * _credit(sense, right, grain, hierarchy) for sense, w in weights.items()) / max(
            mass, 1.0
        )
    return Score(credit, attempted, len(labelled))


def _credit(sense: str, right: Collection[str], grain: Grain, hierarchy: SenseMap) -> float:
    if grain == "fine":
        return float(sense in right)
    lineage = hierarchy.lineage(sense)
    if grain == "coarse":
        return float(any(hierarchy.lineage(other)[-1] == lineage[-1] for other in right))
    if any(ancestor in right for ancestor in lineage):
        return 1.0
    # The answer is spread evenly down the hierarchy, and earns what reaches a right sense.
    earned = 0.0
    for other in right:
        share = 1.0
        for ancestor in hierarchy.lineage(other)[1:]:
            if ancestor in right:  # Already counted, with all that lies below it.
                break
            share /= hierarchy.children.get(ancestor, 1)
            if ancestor == sense:
                earned += share
                break
    return min(earned, 1.0)
