"""The default method: a Gaussian process over a word's uses, whose prior is the dictionary.

Before any instance is seen, a sense scores by how near a use lies to its definition. The instances then
correct that score by ridge regression on the encoder's vectors and the paper's features, each trusted as
far as its source deserves. The fit has a closed form, and nothing in it is tuned for a word.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gogi.dictionary import Dictionary
from gogi.encoders.encoder import Encoder
from gogi.languages.language import Language
from gogi.learn.arrays import Floats, Integers, Matrix, unit
from gogi.scorers.classifiers import Classifier, Classifiers, embed, novelty_of
from gogi.scorers.method import Options
from gogi.scorers.sense_vectors.inventory import log_shares
from gogi.scorers.window import binary_matrix
from gogi.scorers.word_data import Source, WordData

_MOST_ROWS = 6000


class _Design(NamedTuple):
    """Some rows as two matrices, and the prior variance of the weight on each column, and their noise."""

    features: dict[str, int]
    centre: Floats
    sparse: Matrix
    sparse_variance: Floats
    dense: Floats
    dense_variance: Floats
    constant: float
    noise: Floats

    def kernel(self) -> Floats:
        kernel: Floats = (self.dense * self.dense_variance) @ self.dense.T + self.constant
        kernel += ((self.sparse * self.sparse_variance) @ self.sparse.T).toarray()
        return kernel


def fit(
    words: Iterable[WordData],
    dictionary: Dictionary,
    analyser: Language,
    encoder: Encoder | None,
    options: Options,
) -> Classifiers:
    return Classifiers(dictionary, {data.entry.word: fit_auto(data) for data in words}, encoder)


def fit_auto(data: WordData) -> Classifier:
    """Fit one word from whatever it has: labels, examples, expanded sentences, or only definitions."""
    return replace(regress(data), novelty=novelty_of(data))


def regress(data: WordData) -> Classifier:
    """Return a word's classifier without its novelty detector."""
    fitted, rows = data.hyperparameters, _rows(data)
    sources, answers = data.sources[rows], data.answers[rows]
    design, prior = _design(data, rows), _definitions(data)
    kernel = design.kernel()
    kernel[np.diag_indices(len(rows))] += design.noise
    dual = np.linalg.solve(kernel, answers - design.dense @ prior)
    dual -= dual.mean(1, keepdims=True)  # what all senses share decides nothing

    senses = answers.shape[1]
    labels = answers[sources == Source.LABEL].sum(0)
    trust = 1 / (1 + labels.sum() / fitted.half_trust)
    # Shares are prior probabilities as they stand, so they need no weight. The order only stands in for them.
    commonness = np.array(log_shares(data.entry) or -fitted.by_order * np.log(np.arange(1, senses + 1)))
    bias = fitted.by_labels * np.log(labels + 0.5)
    # That a sense has no label is evidence against it; that it has no example, where others do, is not.
    starved = ~answers.any(0) & (sources != Source.LABEL).any()
    bias += trust * (fitted.without_instances * starved + commonness)
    sharpness = fitted.sharpness * senses**fitted.sharpness_by_senses
    sharpness *= math.exp(trust * fitted.sharpness_by_dictionary)
    return Classifier(
        features=design.features,
        bias=(sharpness * fitted.constant * dual.sum(0) + bias).astype(np.float32),
        sparse=sharpness * design.sparse_variance[:, None] * (design.sparse.T @ dual),
        generative=np.zeros((0, senses), np.float32),
        centre=design.centre,
        dense=sharpness * (prior + design.dense_variance[:, None] * (design.dense.T @ dual)),
        novelty=None,
    )


def covariance(data: WordData, rows: Integers) -> tuple[Floats, Floats]:
    """Return the prior covariance of these rows' scores, and the noise of each, were it labelled."""
    design = _design(data, rows)
    return design.kernel(), design.noise


def _design(data: WordData, rows: Integers) -> _Design:
    fitted, centre = data.hyperparameters, data.centre()
    features, sparse = binary_matrix([data.features[row] for row in rows])
    variances = np.array([fitted.variance(name) for name in features], np.float32)
    return _Design(
        features=features,
        centre=centre,
        sparse=sparse,
        sparse_variance=variances if centre.size else variances * fitted.without_encoder,
        dense=embed(data.vectors[rows], centre),
        dense_variance=np.repeat(np.array(fitted.vectors, np.float32), centre.shape[1]),
        constant=fitted.constant,
        noise=np.array([*fitted.noise, fitted.noise[0]], np.float32)[data.sources[rows]],
    )


def _rows(data: WordData) -> Integers:
    """Return the labelled rows; if they are too many to solve for, the commonest senses give some up."""
    rows = np.flatnonzero(data.sources != Source.UNLABELLED)
    if len(rows) <= _MOST_ROWS:
        return rows
    answers = data.answers[rows] > 0
    place_in_sense = (answers.cumsum(0) * answers).max(1)
    return np.sort(rows[np.argsort(place_in_sense, kind="stable")[:_MOST_ROWS]])


def _definitions(data: WordData) -> Floats:
    """Return the weights that score a use by its nearness to each definition, as [2 × width, senses]."""
    defined = data.defined()
    directions = np.zeros_like(data.definitions)
    if defined.any():
        directions[defined] = unit(data.definitions[defined] - data.definitions[defined].mean(0))
    mixture = np.array(data.hyperparameters.definition, np.float32)
    return np.asarray(mixture @ directions).reshape(len(defined), directions[0].size).T
