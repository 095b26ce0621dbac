"""The default method: a Gaussian process over a word's uses, whose prior is the dictionary.

Before any instance is seen, a sense scores by how near a use lies to its definition. The instances then
correct that score by ridge regression on the encoder's vectors and the paper's features, each trusted as
far as its source deserves. The fit has a closed form, and nothing in it is tuned for a word.
"""

import math
from typing import NamedTuple

import numpy as np

from gogi.features.window import binary_matrix
from gogi.learn.arrays import Floats, Integers, Matrix, unit
from gogi.model.classifiers import Classifier, embed, novelty_of
from gogi.model.material import Material, Source
from gogi.model.recipes import recipe_for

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


def fit_auto(material: Material) -> Classifier:
    """Fit one word from whatever it has: labels, examples, expanded sentences, or only definitions."""
    recipe, rows = recipe_for(material), _rows(material)
    sources, answers = material.sources[rows], material.answers[rows]
    design, prior = _design(material, rows), _definitions(material)
    kernel = design.kernel()
    kernel[np.diag_indices(len(rows))] += design.noise
    dual = np.linalg.solve(kernel, answers - design.dense @ prior)
    dual -= dual.mean(1, keepdims=True)  # what all senses share decides nothing

    senses = answers.shape[1]
    labels = answers[sources == Source.LABEL].sum(0)
    trust = 1 / (1 + labels.sum() / recipe.half_trust)
    order = np.log(np.arange(1, senses + 1))
    bias = recipe.by_labels * np.log(labels + 0.5)
    # That a sense has no label is evidence against it; that it has no example, where others do, is not.
    starved = ~answers.any(0) & (sources != Source.LABEL).any()
    bias += trust * (recipe.without_instances * starved - recipe.by_order * order)
    sharpness = recipe.sharpness * senses**recipe.sharpness_by_senses
    sharpness *= math.exp(trust * recipe.sharpness_by_dictionary)
    return Classifier(
        features=design.features,
        bias=(sharpness * recipe.constant * dual.sum(0) + bias).astype(np.float32),
        sparse=sharpness * design.sparse_variance[:, None] * (design.sparse.T @ dual),
        generative=np.zeros((0, senses), np.float32),
        centre=design.centre,
        dense=sharpness * (prior + design.dense_variance[:, None] * (design.dense.T @ dual)),
        novelty=novelty_of(material),
    )


def covariance(material: Material, rows: Integers) -> tuple[Floats, Floats]:
    """Return the prior covariance of these rows' scores, and the noise of each, were it labelled."""
    design = _design(material, rows)
    return design.kernel(), design.noise


def _design(material: Material, rows: Integers) -> _Design:
    recipe, centre = recipe_for(material), material.centre()
    features, sparse = binary_matrix([material.features[row] for row in rows])
    variances = np.array([recipe.variance(name) for name in features], np.float32)
    return _Design(
        features=features,
        centre=centre,
        sparse=sparse,
        sparse_variance=variances if centre.size else variances * recipe.without_encoder,
        dense=embed(material.vectors[rows], centre),
        dense_variance=np.repeat(np.array(recipe.vectors, np.float32), centre.shape[1]),
        constant=recipe.constant,
        noise=np.array([*recipe.noise, recipe.noise[0]], np.float32)[material.sources[rows]],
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
    mixture = np.array(recipe_for(material).definition, np.float32)
    return np.asarray(mixture @ directions).reshape(len(defined), directions[0].size).T
