"""The development sentences as the tagger meets them, and the weights for multi-word entries."""

import logging
from collections.abc import Sequence

import numpy as np
from msgspec import structs
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression

from gogi.dictionary import Dictionary
from gogi.instance import Instance
from gogi.languages.english.inflection import OPEN_CLASSES
from gogi.languages.language import Target
from gogi.scorers.scorer import candidate_limits
from gogi.scorers.sense_vectors.scorer import Weights
from gogi.scorers.sense_vectors.wordnet import WordNetInventory

from ..calibration import Calibration, Cases, cases_of
from ..logit import fit_logit
from .data import Labelled, found_in

log = logging.getLogger(__name__)

_MISSED_UNIT = 1.5  # a missed idiom gives a reader wrong senses, while a needless compound is still true


def wordnet_cases(parts: dict[str, list[Labelled]]) -> list[Cases]:
    """Return each part twice: with lemmas and parts of speech given, and as raw text."""
    inventory = WordNetInventory()
    return [cases(name, part, inventory) for name, part in parts.items() for cases in (_given, _raw)]


def _given(name: str, sentences: list[Labelled], inventory: WordNetInventory) -> Cases:
    wordnet, instances = inventory.packed, []
    words = list(wordnet)
    for text, labels in sentences:
        for start, end, senses, _ in labels:
            entry, pos = (
                wordnet[words[wordnet.lemma_of[senses[0]]]],
                OPEN_CLASSES[wordnet.arrays["pos"][senses[0]]],
            )
            keys = tuple(sense.id for sense in entry.senses if wordnet.numbers[sense.id] in senses)
            instances.append(Instance(word=entry.word, text=text, start=start, end=end, pos=pos, senses=keys))
    return cases_of(f"{name}, given", inventory, instances, "en")


def _raw(name: str, sentences: list[Labelled], inventory: WordNetInventory, hopeless: bool = False) -> Cases:
    """Return the labelled targets in the text. A `hopeless` one has no right sense among its candidates."""
    pairs: list[tuple[Target, list[str]]] = []
    for sentence, target in found_in(sentences, inventory.packed):
        right = sentence.senses_at(target.start, target.end)
        keys = [sense.id for sense in target.senses if inventory.packed.numbers[sense.id] in right]
        if keys or (hopeless and right):
            pairs.append((target, keys))
    return Cases(f"{name}, raw", inventory, *zip(*pairs, strict=True))


def tempered(calibration: Calibration, weights: Weights, parts: dict[str, list[Labelled]]) -> Weights:
    """Scale the weights until the answers in raw text are, on average, as sure as they are right.

    The likelihood knows nothing of the words whose right sense is not among the candidates.
    """
    groups = [_raw(name, part, WordNetInventory(), hopeless=True) for name, part in parts.items()]
    scored = [(cases, calibration.scores(cases, weights)) for cases in groups]

    def excess(factor: float) -> float:
        answers = (cases.best(factor * scores) for cases, scores in scored)
        return float(np.mean([chances.mean() - hits.mean() for chances, hits in answers]))

    factor = brentq(excess, 0.5, 2)
    log.info("the weights are scaled by %.2f", factor)
    scale, *prior = (factor * np.array([weights.scale, *weights.prior])).round(3).tolist()
    return structs.replace(weights, scale=scale, prior=prior)


class _Forgetful(WordNetInventory):
    """Takes the senses that SemCor lacks for those that a later edition has added."""

    def _numbers(self, targets: Sequence[Target]) -> np.ndarray:
        numbers = super()._numbers(targets)
        return np.where(self.packed.arrays["count"][numbers] > 0, numbers, -1)


def fit_new_senses(
    calibration: Calibration, weights: Weights, examples: float, sentences: list[Labelled], whole: Dictionary
) -> Weights:
    """Return the weights with the last of the prior, which is that of a sense without a learned vector."""
    cases = _given("new senses", sentences, _Forgetful(whole))
    scores = calibration.scores(cases, structs.replace(weights, prior=[*weights.prior[:-1], 0]), examples)
    table = np.column_stack([scores, cases.inventory.describe(cases.targets)[1][:, -1]])
    scale, new = fit_logit(table, candidate_limits(cases.targets), cases.right, start=1)
    return structs.replace(weights, prior=[*weights.prior[:-1], round(float(new / scale), 3)])


def fit_units(calibration: Calibration, parts: list[list[Labelled]]) -> list[float]:
    """Return the weights of `WordNetInventory.rejected`. Each part counts alike, whatever its size."""
    inventory, rows, meant, shares = WordNetInventory(), [], [], []
    for part in parts:
        sentences, targets = zip(*found_in(part, inventory.packed), strict=True)
        units, features = inventory.unit_evidence(
            targets, calibration.cosines(Cases("", inventory, targets, ()))
        )
        rows.append(features)
        for number, _ in units:
            span = targets[number].start, targets[number].end
            inside = sentences[number].spans_in(*span)
            meant.append(inside == [span])
            shares.append(bool(inside) / sum(len(sentence.labels) for sentence in part))
    features, shares = np.concatenate(rows), shares / np.mean(shares)
    model = LogisticRegression(C=10, fit_intercept=False, class_weight={True: _MISSED_UNIT}, max_iter=1000)
    model.fit(features, meant, shares)
    log.info("multi-word units judged rightly: %.1f%%", 100 * model.score(features, meant, shares))
    return model.coef_[0].round(3).tolist()
