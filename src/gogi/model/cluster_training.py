"""Training by Sugiyama and Okumura's method: cluster around seeds, then classify with what that shows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gogi.dictionary import Dictionary
from gogi.errors import InputError
from gogi.features.cluster_statistics import ClusterStatistics, Membership
from gogi.features.encoder import Encoder
from gogi.features.feature_sets import FeatureSpace, Usage, usages_of
from gogi.formats.files import StrPath
from gogi.formats.thesaurus import read_thesaurus
from gogi.learn.agglomeration import SeededClustering
from gogi.learn.arrays import Floats, Integers
from gogi.learn.cluster_tuning import tune
from gogi.learn.linear import Learner, Linear
from gogi.learn.seeds import Seeding, SeedPool
from gogi.model.classifiers import Classifiers
from gogi.model.clustered import STATISTICS, Clustered, WordClusters
from gogi.model.material import Material
from gogi.model.methods import fit_published
from gogi.text.analyser import Analyser

EXTRA_SEEDS = 2
"""The paper's best number of seeds, beyond one for each sense of the dictionary."""


def fit_clustered(
    materials: Iterable[Material],
    dictionary: Dictionary,
    analyser: Analyser,
    encoder: Encoder | None,
    *,
    thesaurus: StrPath | None = None,
    parser: str | None = None,
    classifier: Learner = "maxent",
    seed: int = 0,
) -> Clustered:
    """Return the scorer of ``--method cluster``. A word without labels gets its first sense."""
    codes = read_thesaurus(thesaurus) if thesaurus else {}
    base, words = {}, {}
    for material in materials:
        word, published = material.entry.word, fit_published(material, hybrid=False, seed=seed)
        base[word] = replace(published, features={}, sparse=published.sparse[:0])
        if material.answers.any():
            words[word] = _fit(
                material, usages_of(material.targets, analyser, codes, parser), classifier, seed
            )
    if not words:
        raise InputError("clustering needs labels for its seeds; give --labels, or choose another --method")
    return Clustered(Classifiers(dictionary, base, encoder), words, analyser, codes, parser)


def _fit(material: Material, usages: Sequence[Usage], classifier: Learner, seed: int) -> WordClusters:
    rows, senses = material.answers.nonzero()
    usages = [usages[row] for row in (*rows, *np.flatnonzero(~material.answers.any(1)))]
    classes, labels = np.unique(senses, return_inverse=True)
    space = FeatureSpace.fit("sugiyama", usages, seed)
    features = space.transform(usages)
    model, membership = cluster(
        np.hstack(features, dtype=np.float32), labels, len(material.entry.senses), seed
    )
    contexts, known = [usage.context for usage in usages], slice(len(rows))
    statistics = ClusterStatistics(contexts, membership).describe(
        contexts[known], membership.clusters[known], training=True
    )
    training = features.take(known).plus(statistics, STATISTICS)
    names = [material.entry.senses[column].id for column in classes]
    linear = Linear.fit(classifier, *training, labels)
    return WordClusters(names, space, model.centroids_, model.threshold, contexts, membership, linear)


def cluster(X: Floats, labels: Integers, senses: int, seed: int) -> tuple[SeededClustering, Membership]:
    """Cluster a word's training instances by the paper's best variant. The labelled rows come first."""
    labelled, count = X[: len(labels)], senses + EXTRA_SEEDS
    seeding, threshold = tune(labelled, labels, count, Seeding(), seed)
    seeds = SeedPool(labelled, labels).choose(count, seeding, seed)
    model = SeededClustering(threshold=threshold).fit(np.delete(X, seeds.mix.argmax(1), axis=0), seeds=seeds)
    # Training instances join the frozen clusters just as new ones will, so that both are described alike.
    return model, Membership(model.predict(X), labels, model.seed_labels_, seeds.mix)
