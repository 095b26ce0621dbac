"""Clusters of a word's uses that its known instances do not account for."""

from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit, rel_entr

from gogi.learn.agglomeration import Merges, agglomerate
from gogi.learn.arrays import Floats, Integers, Mask
from gogi.learn.novelty import DefinitionNovelty, Novelty, Views, join

_FEWEST_USES = 3
_ENOUGH_USES = 20  # beyond this, size alone is no further evidence
_USUAL_USES = 40  # with more uses than this, a lack of labels counts for less
_LEAST_NOVELTY = 0.1  # below this the model knows the sense, and the labels only lack a spelling or a phrase


class Constants(NamedTuple):
    """What `training.missing_senses` fits."""

    own_corpus: float  # the log odds by which a detector overrates the uses that it was fitted with
    half_trust: float  # with this many labels, the detector fitted to them gets half its full weight
    by_definitions: float  # the weight of definitions when there are no labels
    convincing: float  # the least evidence for a finding


FITTED = Constants(own_corpus=1.0, half_trust=5.0, by_definitions=0.5, convincing=2.75)


class Finding(NamedTuple):
    """A cluster's uses, their mean novelty, and the weight of the evidence that they are a sense apart."""

    members: Integers
    novelty: float
    evidence: float


def find_senses(
    views: Views,
    senses: Any,
    labelled: Mask,
    tagged: Floats | None = None,
    definitions: Floats | None = None,
    fitted: Constants = FITTED,
) -> list[Finding]:
    """Return the clusters of uses that no known sense explains, the most convincing first.

    `views` holds the uses and then a known instance for each of `senses`. Those marked `labelled` count as
    a fair sample of the known senses; a dictionary's examples do not. `tagged` is the novelty that a model
    gave each use, if there is a model, and `definitions` has a vector for each of its senses.
    """
    size = len(views[0]) - len(senses)
    uses, known = [view[:size] for view in views], [view[size:] for view in views]
    if tagged is None:
        return unexplained(views, Novelty.fit(known, senses)(uses), labelled, fitted)
    novelty, trust = tagged, labelled.sum() / (labelled.sum() + fitted.half_trust)
    if trust:  # Needs labels: compared with dictionary examples alone, nearly every use looks new.
        with_corpus = _log_odds(Novelty.fit(known, senses, uses)(uses)) - fitted.own_corpus
        novelty = expit(_log_odds(novelty) + trust * with_corpus)
    if definitions is not None and definitions.size:  # These count for less as labels are added.
        undefined = _log_odds(DefinitionNovelty(definitions)(uses))
        novelty = expit(_log_odds(novelty) + fitted.by_definitions * (1 - trust) ** 2 * undefined)
    return unexplained(views, novelty, labelled, fitted)


def unexplained(views: Views, novelty: Floats, labelled: Mask, fitted: Constants = FITTED) -> list[Finding]:
    """Agglomerate uses and known instances together, and weigh every cluster that forms on the way.

    A cluster gains by its size, its uses' `novelty`, and the log likelihood ratio of its having so few
    labels. It loses by each known instance that it holds.
    """
    uses, labels = len(novelty), labelled.sum()
    # Centre the rows midway between uses and known instances, so that new uses cluster even if all are new.
    free, given = np.split(join(views), [uses])
    merges = agglomerate(join(views, (free.mean(0) + given.sum(0) / max(len(given), 1)) / 2))
    steps = list(takewhile(lambda step: step.similarity >= 0, merges.steps))

    def totals(of_uses: Any = 0, of_known: Any = 0) -> Floats:
        """Sum a value of each instance over the cluster that each step forms."""
        sums = np.concatenate([np.full(uses, of_uses, float), np.full(len(given), of_known, float)])
        formed = np.empty(len(steps))
        for number, (kept, absorbed, _) in enumerate(steps):
            formed[number] = sums[kept] = sums[kept] + sums[absorbed]
        return formed

    size, held = totals(of_uses=1), totals(of_known=labelled)
    expected = (size + held) * uses / (uses + labels)
    ratio = np.where(size > expected, rel_entr(size, expected) + rel_entr(held, size + held - expected), 0)
    # The more uses, the more clusters are tried, and the likelier that one lacks labels by chance.
    ratio = np.maximum(ratio - np.log(max(uses / _USUAL_USES, 1)), 0)
    evidence = np.log(np.clip(size, 1, _ENOUGH_USES)) + totals(_log_odds(novelty)) / np.maximum(size, 1)
    evidence = evidence + ratio - totals(of_known=1) / 2
    eligible = (
        (size >= _FEWEST_USES) & (totals(novelty) >= _LEAST_NOVELTY * size) & (evidence >= fitted.convincing)
    )

    findings = []
    while eligible.any():
        best = int(np.where(eligible, evidence, -np.inf).argmax())
        clusters = Merges(merges.size, steps[: best + 1]).labels()
        inside = clusters[:uses] == clusters[steps[best].kept]
        findings.append(Finding(np.flatnonzero(inside), float(novelty[inside].mean()), float(evidence[best])))
        eligible &= totals(inside) == 0  # A use belongs to one finding at most.
    return findings


def _log_odds(novelty: Floats) -> Floats:
    return np.asarray(logit(np.clip(novelty, 1e-3, 1 - 1e-3)))
