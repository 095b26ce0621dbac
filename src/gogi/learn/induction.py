"""Sense induction: clusters without seeds, and without being told how many.

The uses are cut into more clusters than a word has senses. Then the two that most likely share a sense are
merged, until no two do. A logistic regression judges that, with weights that `training.induction` fits.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from gogi.learn.arrays import Floats, Integers, unit
from gogi.learn.novelty import Views

_SAMPLE = 2000  # instances that settle the clusters
_MOST_CLUSTERS, _USES_A_CLUSTER, _SMALLEST = 16, 6, 3
_NEIGHBOURS = 5
_VIEW_WEIGHTS = 1.0, 0.7, 0.3  # of the target, the context and the posteriors, in a squared distance
_SIZE_PRIOR = 0.15


class MergeWeights(NamedTuple):
    """The log odds that two clusters have one sense, as a weight for each of `Clusters.features`.

    `target` and `context` weigh the cosine between the clusters in these views, `posteriors` the distance
    between their sense probabilities, `separation` their distance over their spread, and `smallness` one over
    the root of the smaller's size.
    """

    target: float = 0
    context: float = 0
    posteriors: float = 0
    separation: float = 0
    smallness: float = 0
    constant: float = 0


# For the encoder of `en`, on a word that WordNet has, and on any other.
ENGLISH_LISTED = MergeWeights(target=5.15, context=1.55, posteriors=-3.65, smallness=-0.49, constant=-3.2)
ENGLISH_UNLISTED = MergeWeights(target=11.81, context=0.93, smallness=0.03, constant=-9.54)
JAPANESE = MergeWeights(target=6.44, context=4.55, smallness=5.88, constant=-10.8)
# Cosines differ from one encoder to the next, while a distance over the clusters' spread has no scale.
ANY_ENCODER = MergeWeights(separation=-5.25, smallness=2.82, constant=2.09)


class Clusters:
    """One word's uses in small clusters, each likely to hold one sense.

    `posteriors` has each use's probability of each sense in some inventory, which need not be complete.
    """

    def __init__(self, views: Views, posteriors: Floats | None = None, random_state: int = 0) -> None:
        nothing = np.zeros((len(views[0]), 0), np.float32)
        # With an encoder, leave out the window's words: they split senses by wording.
        context = unit(views[1]) if len(views) > 1 else nothing
        parts = [unit(views[0]), context, nothing if posteriors is None else np.sqrt(posteriors)]
        self._rows = unit(
            np.hstack([part * weight**0.5 for part, weight in zip(parts, _VIEW_WEIGHTS, strict=True)])
        )
        # Copies of a sentence would make a perfect cluster, so they count once.
        distinct = list({row.tobytes(): number for number, row in enumerate(self._rows)}.values())
        self.sample = np.random.default_rng(random_state).permutation(distinct)[:_SAMPLE]
        self.first = _overcluster(self._rows[self.sample])
        members = np.eye(self.first.max() + 1)[self.first]
        sums = [members.T @ part[self.sample] for part in (*parts, self._rows)]
        self._sizes, self._products = members.sum(0), np.array([each @ each.T for each in sums])

    def features(self, groups: Floats) -> Floats:
        """Describe each pair of `groups`, whose rows mark the first clusters that they hold.

        Only different uses are compared, so a small cluster seems no tighter or farther than a large one.
        """
        sizes, products = groups @ self._sizes, groups @ self._products @ groups.T
        left, right = np.triu_indices(len(groups), 1)
        within = np.maximum((products.diagonal(0, 1, 2) - sizes) / (sizes * (sizes - 1)), 1e-3)
        between = products[:, left, right] / (sizes[left] * sizes[right])
        cosines = between / np.sqrt(within[:, left] * within[:, right])
        distances = np.sqrt(np.maximum(within[:, left] + within[:, right] - 2 * between, 0))
        spread = np.sqrt(np.maximum(2 - within[3, left] - within[3, right], 1e-6))
        smallness = np.minimum(sizes[left], sizes[right]) ** -0.5
        return np.column_stack(
            [*cosines[:2], distances[2], distances[3] / spread, smallness, np.ones(len(left))]
        )

    def merges(self, weights: MergeWeights) -> Iterator[tuple[Floats, float]]:
        """Yield the groups at each step, and the log odds of the merge that comes next."""
        groups = np.eye(len(self._sizes))
        while len(groups) > 1:
            odds = self.features(groups) @ weights
            yield groups, odds.max()
            pair = np.column_stack(np.triu_indices(len(groups), 1))[odds.argmax()]
            groups = np.vstack([np.delete(groups, pair, 0), groups[pair].sum(0)])
        yield groups, -np.inf

    def assign(self, groups: Floats) -> Integers:
        """Number every use, in the sample or not, with its nearest group."""
        return _reassign(self._rows[self.sample], groups.argmax(0)[self.first], self._rows)


def induce(
    views: Views, weights: MergeWeights = ANY_ENCODER, posteriors: Floats | None = None, random_state: int = 0
) -> Integers:
    """Number each instance with its cluster."""
    clusters = Clusters(views, posteriors, random_state)
    return clusters.assign(next(groups for groups, odds in clusters.merges(weights) if odds < 0))


def _overcluster(rows: Floats) -> Integers:
    """Ward's method, refined by k-means, after each row has been drawn towards its nearest neighbours."""
    if len(rows) < 2 * _SMALLEST:
        return np.zeros(len(rows), np.intp)
    rows = unit(rows - rows.mean(0))
    count = min(_NEIGHBOURS, len(rows) // 2)
    rows = unit(rows + rows[np.argpartition(-rows @ rows.T, count)[:, :count]].mean(1))
    tree = linkage(np.sqrt(squareform(np.maximum(1 - rows @ rows.T, 0), checks=False)), "ward")
    clusters = fcluster(tree, np.clip(len(rows) // _USES_A_CLUSTER, 2, _MOST_CLUSTERS), "maxclust") - 1
    for _ in range(3):
        clusters = _reassign(rows, clusters, rows)
    sizes = np.bincount(clusters)  # the last step may have left one too small to measure
    clusters[sizes[clusters] < _SMALLEST] = sizes.argmax()
    return np.unique(clusters, return_inverse=True)[1]


def _reassign(sample: Floats, clusters: Integers, rows: Floats) -> Integers:
    """Take a step of k-means in which a large cluster draws more, as a common sense should."""
    members = np.eye(clusters.max() + 1, dtype=sample.dtype)[clusters]
    sizes = members.sum(0)
    centroids = members.T @ sample / sizes[:, None]
    lengths = (centroids**2).sum(1)
    variance = 1 - sizes @ lengths / len(sample)
    closeness = 2 * rows @ centroids.T - lengths + _SIZE_PRIOR * variance * np.log(sizes)
    closeness[:, sizes < min(_SMALLEST, sizes.max())] = -np.inf
    return np.unique(closeness.argmax(1), return_inverse=True)[1]
