"""The few weights of `SenseVectorScorer`, fitted on uses that the encoder has not learned from."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from gogi.dictionary import Dictionary, Edition, MemoryDictionary
from gogi.encoders.encoder import Encoder, Mention
from gogi.instance import Instance
from gogi.languages import load_language
from gogi.languages.language import Target
from gogi.languages.targets import targets_of
from gogi.learn.arrays import ranked_within, softmax_within
from gogi.model.ranking import SURE
from gogi.scorers.scorer import candidate_limits
from gogi.scorers.sense_vectors.inventory import Inventory, OwnInventory
from gogi.scorers.sense_vectors.scorer import SenseVectorScorer, Settings, Weights

from .logit import fit_logit

log = logging.getLogger(__name__)

MISSING = 0.1
"""The share of uses whose sense is taken to be missing, before the context is seen."""

_PRECISION = 0.9
_EXAMPLE_WEIGHTS = (0.4, 0.8, 1.2, 1.8)


class Cases(NamedTuple):
    """Targets with the ids of their right senses. A set counts as its `weight`, whatever its size."""

    name: str
    inventory: Inventory
    targets: Sequence[Target]
    answers: Sequence[Sequence[str]]
    weight: float = 1.0

    @property
    def right(self) -> np.ndarray:
        """Whether each candidate is a right sense."""
        pairs = zip(self.targets, self.answers, strict=True)
        return np.array([sense.id in ids for target, ids in pairs for sense in target.senses])

    def best(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the probability of each target's best candidate, and whether that is right."""
        limits = candidate_limits(self.targets)
        best = ranked_within(scores, limits)[limits[:-1]]
        return softmax_within(scores, limits)[best], self.right[best]


def cases_of(
    name: str, inventory: Inventory, instances: Sequence[Instance], language: str, weight: float = 1
) -> Cases:
    """Return the instances that have a right sense among their candidates."""
    targets = targets_of(instances, load_language(language), inventory.dictionary)
    pairs = [
        (t, i.senses)
        for t, i in zip(targets, instances, strict=True)
        if any(s.id in i.senses for s in t.senses)
    ]
    return Cases(name, inventory, *zip(*pairs, strict=True), weight)


class _Remembering:
    """An encoder that encodes each mention once, however many weights are tried."""

    def __init__(self, encoder: Encoder) -> None:
        self.checkpoint, self._encoder, self._vectors = encoder.checkpoint, encoder, {}

    def encode(self, mentions: Sequence[Mention]) -> np.ndarray:
        if new := [mention for mention in dict.fromkeys(mentions) if mention not in self._vectors]:
            self._vectors |= zip(new, self._encoder.encode(new), strict=True)
        return np.array([self._vectors[mention] for mention in mentions])


class Calibration:
    """Fits the model whose sense vectors are in `folder`."""

    def __init__(self, folder: Path, language: str, encoder: Encoder) -> None:
        self._model = folder, language, _Remembering(encoder)

    def cosines(self, cases: Cases, examples: float = 0.0) -> np.ndarray:
        width = cases.inventory.describe(cases.targets[:1])[1].shape[1]
        settings = Settings({cases.inventory.name: Weights(1, [0] * width, (0, 0))}, examples)
        return SenseVectorScorer(*self._model, cases.inventory, settings).evidence(cases.targets)[0]

    def scores(self, cases: Cases, weights: Weights, examples: float = 0.0) -> np.ndarray:
        priors = cases.inventory.describe(cases.targets)[1] @ weights.prior
        return weights.scale * self.cosines(cases, examples) + priors

    def fit(self, groups: Sequence[Cases], examples: float = 0.0) -> tuple[Weights, float]:
        """Return the weights, and the mean log likelihood of the right senses."""
        cosines = np.concatenate([self.cosines(cases, examples) for cases in groups])
        features = np.column_stack([cosines, np.vstack([c.inventory.describe(c.targets)[1] for c in groups])])
        limits = candidate_limits([target for cases in groups for target in cases.targets])
        right = np.concatenate([cases.right for cases in groups])
        counts = np.concatenate([np.full(len(c.targets), c.weight / len(c.targets)) for c in groups])
        counts /= counts.mean()
        weights = fit_logit(features, limits, right, counts, start=15)

        chances, starts = softmax_within(features @ weights, limits), limits[:-1]
        hits = np.maximum.reduceat(chances * right, starts) == np.maximum.reduceat(chances, starts)
        parts = np.split(hits, np.cumsum([len(cases.targets) for cases in groups])[:-1])
        log.info(
            "; ".join(f"{c.name} {100 * part.mean():.1f}" for c, part in zip(groups, parts, strict=True))
        )
        scale, *prior = weights.round(3).tolist()
        likelihood = np.average(np.log(np.add.reduceat(chances * right, starts)), weights=counts)
        return Weights(scale, prior, _novelty(cosines, starts, right)), float(likelihood)

    def fit_own(self, groups: Sequence[Cases]) -> tuple[Weights, float]:
        """Return the weights for any dictionary, and how much its examples should count."""
        fits = {examples: self.fit(groups, examples) for examples in _EXAMPLE_WEIGHTS}
        best = max(fits, key=lambda examples: fits[examples][1])
        return structs.replace(fits[best][0], sure=self.fit_sure(groups, fits[best][0])), best

    def fit_sure(self, groups: Sequence[Cases], weights: Weights) -> float:
        """Return the least probability from which answers by bare definitions are right nine times in ten."""
        bars, precisions = np.arange(SURE, 1, 0.01), []
        for cases in groups:
            senses = [sense for target in cases.targets for sense in target.senses]
            if all(sense.is_bare for sense in senses) and not cases.inventory.dictionary.edition.by_frequency:
                chances, hits = cases.best(self.scores(cases, weights))
                passing = chances >= bars[:, None]
                precisions.append((passing @ hits.astype(float) + _PRECISION) / (passing.sum(1) + 1))
        return round(float(min(bars[np.mean(precisions, 0) >= _PRECISION], default=bars[-1])), 2)


def _novelty(cosines: np.ndarray, starts: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """A missing sense is imitated by withholding the right one."""
    known, missing = (np.maximum.reduceat(each, starts) for each in (cosines, np.where(right, -1, cosines)))
    fits = np.concatenate([known[missing > -1], missing[missing > -1]])
    novel = np.repeat([False, True], len(fits) // 2)
    model = LogisticRegression(C=1e4, class_weight={False: 1 - MISSING, True: MISSING}).fit(
        fits[:, None], novel
    )
    log.info("a withheld sense is spotted with AUROC %.3f", roc_auc_score(novel, -fits))
    return round(model.coef_.item(), 3), round(model.intercept_.item(), 3)


def variants(dictionary: Dictionary, labels: Sequence[Instance]) -> Iterator[tuple[str, OwnInventory]]:
    """Yield a dictionary as users give it: bare, with examples, with shares, and in order of frequency."""
    rng = np.random.default_rng(0)
    counts = Counter((label.word, sense) for label in labels for sense in label.senses)
    for name in ("definitions", "examples", "some examples", "shares", "order"):
        entries = []
        for entry in dictionary.values():
            shown = {"examples": 1, "some examples": 0.5}.get(name, 0)
            senses = [s if rng.random() < shown else structs.replace(s, examples=()) for s in entry.senses]
            if name == "shares":
                senses = [structs.replace(sense, share=counts[entry.word, sense.id] + 1) for sense in senses]
            elif name == "order":
                senses.sort(key=lambda sense: -counts[sense.word, sense.id])
            else:  # a benchmark's order says more than that of a table that someone types
                senses.sort(key=lambda sense: sense.definition)
            entries.append(structs.replace(entry, senses=tuple(senses)))
        yield name, OwnInventory(MemoryDictionary(entries, Edition(by_frequency=name == "order")))
