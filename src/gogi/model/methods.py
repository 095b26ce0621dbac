"""Step 2 of Fujita and Fujino: a word's classifier by maximum entropy, or by MHLE."""

import numpy as np

from gogi.features.window import binary_matrix
from gogi.learn.arrays import Floats
from gogi.learn.maxent import MaxEnt
from gogi.learn.mhle import MHLE, tune
from gogi.model.classifiers import Classifier, embed, novelty_of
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
    centre = material.centre()
    width = len(material.entry.senses)
    bias = np.full(width, _IMPOSSIBLE, np.float32)
    bias[senses if len(rows) else slice(None)] = 0

    def weights(coef: Floats | None, height: int) -> Floats:
        spread = np.zeros((height, width), np.float32)
        if coef is not None:
            spread[:, np.unique(senses)] = coef.T
        return spread

    discriminative: Floats | None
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
