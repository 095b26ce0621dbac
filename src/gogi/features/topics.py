"""Soft topic tags (Cai et al. 2007): each word keeps its whole posterior over LDA's topics."""

import numpy as np

from gogi.learn.arrays import Floats

TOPICS = 5


def fit_topics(counts: Floats, random_state: int = 0) -> Floats:
    """Return each topic's distribution over the words of `counts`, in the shape [topics, words]."""
    from sklearn.decomposition import LatentDirichletAllocation

    if not counts.any():
        return np.zeros((TOPICS, counts.shape[1]))
    lda = LatentDirichletAllocation(TOPICS, max_iter=5, mean_change_tol=0.03, random_state=random_state)
    weights: Floats = lda.fit(counts).components_
    return np.asarray(weights / weights.sum(1, keepdims=True))


def soft_tags(counts: Floats, topics: Floats) -> Floats:
    """Return the mean topic posterior of each context's words, in the shape [contexts, topics].

    A context without a known word gets zeros.
    """
    tags = np.ones((len(counts), len(topics)))
    for _ in range(20):
        mixture = tags + 1 / len(topics)
        tags = mixture * (counts / (mixture @ topics) @ topics.T)
    return np.asarray(tags / np.maximum(counts.sum(1, keepdims=True), 1))
