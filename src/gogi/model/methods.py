"""Step 2 of Fujita and Fujino: a word's classifier by maximum entropy, or by MHLE."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gogi.learn.arrays import Floats, Matrix
from gogi.learn.maxent import MaxEnt
from gogi.learn.mhle import MHLE, tune
from gogi.learn.novelty import Novelty
from gogi.model.classifiers import Classifier, embed, views
from gogi.model.material import Material, Source

_IMPOSSIBLE = -1e4  # the score of a sense with no instance, which these methods cannot choose


def fit_published(material: Material, *, hybrid: bool, seed: int) -> Classifier:
    """Fit maximum entropy or, if `hybrid`, MHLE.

    An encoder's vectors are no counts, which MHLE needs. They get a maximum entropy model of their own,
    whose scores are added.
    """
    rows, senses = material.answers.nonzero()
    unlabelled = np.flatnonzero(material.sources == Source.UNLABELLED) if hybrid else rows[:0]
    features, X = binary_matrix([material.features[row] for row in [*rows, *unlabelled]])
    X, U = X[: len(rows)], X[len(rows) :]
    centre = centre_of(material)
    width = len(material.entry.senses)
    bias = np.full(width, _IMPOSSIBLE, np.float32)
    bias[senses if len(rows) else 0] = 0

    def weights(coef: Floats | None, height: int) -> Floats:
        spread = np.zeros((height, width), np.float32)
        if coef is not None:
            spread[:, np.unique(senses)] = coef.T
        return spread

    discriminative = generative = dense = None
    shares = material.answers[rows, senses]
    if len(rows) and hybrid:
        original = material.sources[rows] == Source.LABEL
        model = tune(MHLE(), X, senses, U, original=original, random_state=seed).fit(X, senses, U)
        discriminative, generative = model.coef_, model.generative_coef_
    elif len(rows):
        discriminative = MaxEnt().fit(X, senses, shares).coef_
    if len(rows) and centre.size:
        dense = MaxEnt().fit(embed(material.vectors[rows], centre), senses, shares).coef_
    return Classifier(
        features=features,
        bias=bias,
        sparse=weights(discriminative, len(features)),
        generative=weights(generative, len(features) * hybrid),
        centre=centre,
        dense=weights(dense, centre.size),
        novelty=novelty_of(material),
    )


def binary_matrix(rows: Sequence[Sequence[str]]) -> tuple[dict[str, int], Matrix]:
    """Number the features as they come, and return them with a sparse matrix of which row has which."""
    features: dict[str, int] = {}
    columns = [features.setdefault(name, len(features)) for row in rows for name in row]
    ends = np.cumsum([0, *map(len, rows)])
    shape = len(rows), len(features)
    return features, sparse.csr_array(
        (np.ones(len(columns), np.float32), np.array(columns, np.intp), ends), shape
    )


def centre_of(material: Material) -> Floats:
    """Return the mean of a word's vectors. What its uses share tells no senses apart."""
    return np.asarray((material.vectors if len(material.vectors) else material.definitions).mean(0))


def novelty_of(material: Material) -> Novelty | None:
    known = material.sources != Source.UNLABELLED
    if not known.any():
        return None
    seen = views(material.features, material.vectors)
    senses = material.answers[known].argmax(1)
    return Novelty.fit([view[known] for view in seen], senses, [view[~known] for view in seen])
