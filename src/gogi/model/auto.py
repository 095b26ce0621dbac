"""The default method: a Gaussian process over a word's uses, whose prior is the dictionary.

Before any instance is seen, a sense scores by how near a use lies to its definition. The instances then
correct that score by ridge regression on the encoder's vectors and the paper's features, each trusted as
far as its source deserves. The fit has a closed form and nothing in it is tuned for a word: the
constants are shared by all words of both languages, and were fitted by likelihood on development data.
"""

from typing import NamedTuple

import numpy as np

from gogi.features.window import binary_matrix
from gogi.learn.arrays import Floats, Integers, Matrix, unit
from gogi.model.classifiers import Classifier, embed, novelty_of
from gogi.model.material import Material, Source

# The prior variance of the weights: on the target's and the context's vector, and on each kind of feature.
_VECTORS = np.array([0.46, 0.48], np.float32)
_FEATURES = {"surf": 0.053, "lemm": 0.053, "tag": 0.038, "pos": 0.038, "word": 0.004}
_OTHER_FEATURES = 0.013
_CONSTANT = 0.03
_NOISE = np.array([0.27, 1.1, 3.8, 0.27], np.float32)  # by source
# How much the target's and the context's vector (rows) agree with a definition's headword and whole.
_DEFINITION = np.array([[0.09, 0.48], [0.0, 0.14]], np.float32)
# From regression scores to calibrated log odds.
_SHARPNESS, _SHARPNESS_GROWTH = 3.5, 0.35
_BY_LABELS, _BY_ORDER, _WITHOUT_INSTANCES = 0.28, 1.5, 2.5
_HALF_TRUST = 6.4  # labels at which the dictionary's order counts half

_MOST_ROWS = 6000


class _Design(NamedTuple):
    """Some rows as two matrices, and the prior variance of the weight on each column."""

    features: dict[str, int]
    centre: Floats
    sparse: Matrix
    sparse_variance: Floats
    dense: Floats
    dense_variance: Floats

    def kernel(self) -> Floats:
        kernel: Floats = (self.dense * self.dense_variance) @ self.dense.T + _CONSTANT
        kernel += ((self.sparse * self.sparse_variance) @ self.sparse.T).toarray()
        return kernel


def fit_auto(material: Material) -> Classifier:
    """Fit one word from whatever it has: labels, examples, expanded sentences, or only definitions."""
    rows = _rows(material)
    sources, answers = material.sources[rows], material.answers[rows]
    design, prior = _design(material, rows), _definitions(material)
    kernel = design.kernel()
    kernel[np.diag_indices(len(rows))] += _NOISE[sources]
    dual = np.linalg.solve(kernel, answers - design.dense @ prior)
    dual -= dual.mean(1, keepdims=True)  # what all senses share decides nothing

    senses = answers.shape[1]
    labels = answers[sources == Source.LABEL].sum(0)
    # Regression starves a sense that has no instance, though the dictionary vouches for it.
    by_dictionary = _WITHOUT_INSTANCES * ~answers.any(0) - _BY_ORDER * np.log(np.arange(1, senses + 1))
    bias = _BY_LABELS * np.log(labels + 0.5) + by_dictionary / (1 + labels.sum() / _HALF_TRUST)
    sharpness = _SHARPNESS * senses**_SHARPNESS_GROWTH
    return Classifier(
        features=design.features,
        bias=(sharpness * _CONSTANT * dual.sum(0) + bias).astype(np.float32),
        sparse=sharpness * design.sparse_variance[:, None] * (design.sparse.T @ dual),
        generative=np.zeros((0, senses), np.float32),
        centre=design.centre,
        dense=sharpness * (prior + design.dense_variance[:, None] * (design.dense.T @ dual)),
        novelty=novelty_of(material),
    )


def covariance(material: Material, rows: Integers) -> tuple[Floats, Floats]:
    """Return the prior covariance of these rows' scores, and the noise of each, were it labelled."""
    return _design(material, rows).kernel(), _NOISE[material.sources[rows]]


def _design(material: Material, rows: Integers) -> _Design:
    centre = material.centre()
    features, sparse = binary_matrix([material.features[row] for row in rows])
    variances = [_FEATURES.get(name[:4].rstrip("+-"), _OTHER_FEATURES) for name in features]
    dense = embed(material.vectors[rows], centre)
    return _Design(
        features, centre, sparse, np.array(variances, np.float32), dense, np.repeat(_VECTORS, centre.shape[1])
    )


def _rows(material: Material) -> Integers:
    """Return the labelled rows; if they are too many to solve for, the commonest senses give some up."""
    rows = np.flatnonzero(material.sources != Source.UNLABELLED)
    if len(rows) <= _MOST_ROWS:
        return rows
    answers = material.answers[rows] > 0
    place_in_sense = (answers.cumsum(0) * answers).max(1)
    return np.sort(rows[np.argsort(place_in_sense, kind="stable")[:_MOST_ROWS]])


def _definitions(material: Material) -> Floats:
    """Return the weights that score a use by its nearness to each definition, as [2 × width, senses]."""
    defined = material.defined()
    directions = np.zeros_like(material.definitions)
    if defined.any():
        directions[defined] = unit(material.definitions[defined] - material.definitions[defined].mean(0))
    return np.asarray(_DEFINITION @ directions).reshape(len(defined), directions[0].size).T
