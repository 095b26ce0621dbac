"""Clusters of a word's uses that its known instances do not account for."""

from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit, rel_entr

from gogi.learn.agglomeration import Merges, agglomerate
from gogi.learn.arrays import Floats, Integers, Mask
from gogi.learn.novelty import Novelty, Views, join

_FEWEST_USES = 3
_ENOUGH_USES = 20  # beyond this, size alone is no further evidence
_OWN_CORPUS = 1.0  # the log odds by which a detector overrates the uses that it was fitted with
_HALF_TRUST = 5  # labels
_BY_DEFINITIONS = 0.5
_USUAL_USES = 40
_CONVINCING = 2.75
_LEAST_NOVELTY = 0.1  # below this the model knows the sense, and the labels only lack a spelling or a phrase


class Finding(NamedTuple):
    """A cluster's uses, and the weight of the evidence that they are a sense apart."""

    members: Integers
    evidence: float


def second_opinion(novelty: Floats, views: Views, senses: Any, labelled: Mask) -> Floats:
    """Add to the uses' `novelty` what a detector says that has these very uses as its corpus.

    Beside examples alone nearly every use looks new, so it counts as far as the known instances are labels.
    """
    if not labelled.any():
        return novelty
    uses, known = [view[: len(novelty)] for view in views], [view[len(novelty) :] for view in views]
    second = _log_odds(Novelty.fit(known, senses, uses)(uses)) - _OWN_CORPUS
    return np.asarray(expit(_log_odds(novelty) + _trust(labelled) * second))


def by_definitions(novelty: Floats, views: Views, definitions: Floats, labelled: Mask) -> Floats:
    """Add to the uses' `novelty` how far they lie from every sense's encoded definition.

    That tempers what a few examples say, and fades quickly as labels arrive.
    """
    if not definitions.size:
        return novelty
    uses = [view[: len(novelty)] for view in views]
    third = _log_odds(Novelty.from_definitions(definitions, uses)(uses))
    return np.asarray(expit(_log_odds(novelty) + _BY_DEFINITIONS * (1 - _trust(labelled)) ** 2 * third))


def _trust(labelled: Mask) -> float:
    return float(labelled.sum() / (labelled.sum() + _HALF_TRUST))


def _log_odds(novelty: Floats) -> Floats:
    return np.asarray(logit(np.clip(novelty, 1e-3, 1 - 1e-3)))


def unexplained(views: Views, novelty: Floats, labelled: Mask) -> list[Finding]:
    """Return the clusters that no known sense explains, the most convincing first.

    `views` holds the uses, each with its `novelty`, and then the known instances. Those marked `labelled`
    count as a fair sample of the known senses; a dictionary's examples do not.

    Uses and known instances are agglomerated together, and every cluster formed on the way is weighed.
    It gains by its size, its novelty, and the log likelihood ratio of its having so few labels, and it
    loses by each known instance that it holds.
    """
    uses, labels = len(novelty), labelled.sum()
    # Seen from midway between uses and known instances, even uses that are all new lie together.
    free, given = np.split(join(views), [uses])
    merges = agglomerate(join(views, (free.mean(0) + given.sum(0) / max(len(given), 1)) / 2))
    steps = list(takewhile(lambda step: step[2] >= 0, merges.steps))
    # A row an instance: whether it is a use, its novelty, that as log odds, whether known, labelled, taken.
    facts = np.zeros((merges.size, 6))
    facts[:uses, 0], facts[:uses, 1], facts[:uses, 2] = 1, novelty, _log_odds(novelty)
    facts[uses:, 3], facts[uses:, 4] = 1, labelled

    findings: list[Finding] = []
    while steps:
        running, totals = facts.copy(), np.empty((len(steps), 6))
        for total, (kept, absorbed, _) in zip(totals, steps, strict=True):
            total[:] = running[kept] = running[kept] + running[absorbed]
        size, novel, odds, known, held, taken = totals.T
        fair = (size + held) * uses / (uses + labels)
        ratio = np.where(size > fair, rel_entr(size, fair) + rel_entr(held, size + held - fair), 0)
        # The more uses, the more clusters are tried, and the likelier that one lacks labels by chance.
        ratio = np.maximum(ratio - np.log(max(uses / _USUAL_USES, 1)), 0)
        evidence = np.log(np.clip(size, 1, _ENOUGH_USES)) + odds / np.maximum(size, 1)
        eligible = (size >= _FEWEST_USES) & (novel >= _LEAST_NOVELTY * size) & (taken == 0)
        evidence = np.where(eligible, evidence + ratio - known / 2, -np.inf)
        if evidence[best := int(evidence.argmax())] < _CONVINCING:
            break
        clusters = Merges(merges.size, steps[: best + 1]).labels()
        members = np.flatnonzero(clusters[:uses] == clusters[steps[best][0]])
        facts[members, 5] = 1
        findings.append(Finding(members, float(evidence[best])))
    return findings
