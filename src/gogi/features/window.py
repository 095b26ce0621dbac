"""Fujita and Fujino's features (section 4.1.1): the words around a target, its sentence and its genre."""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

import numpy as np

from gogi.learn.arrays import Matrix
from gogi.text.analyser import Target, Token

_BOUNDARY = Token(0, 0, "", "", "other", "", ())


def around(target: Target, width: int) -> list[Token]:
    """Return the target as one token, with `width` tokens on each side, padded at the boundaries."""
    tokens, core = target.tokens, target.tokens[target.first : target.last] or [_BOUNDARY]
    word = core[-1]._replace(
        surface=" ".join(token.surface for token in core), lemma=" ".join(token.lemma for token in core)
    )
    before = tokens[max(0, target.first - width) : target.first]
    after = tokens[target.last : target.last + width]
    return [*[_BOUNDARY] * (width - len(before)), *before, word, *after, *[_BOUNDARY] * (width - len(after))]


def window_features(target: Target) -> list[str]:
    """Return the names of the binary features that are on, each once."""
    window = around(target, 3)
    features = []
    for offset, token in enumerate(window[1:-1], -2):
        features += [
            f"surface{offset:+}={token.surface}",
            f"lemma{offset:+}={token.lemma}",
            f"tag{offset:+}={token.tag}",
            f"pos{offset:+}={token.pos}",
        ]
    lemmas = [token.lemma for token in window]
    features += [f"bigram{i - 3:+}={lemmas[i]} {lemmas[i + 1]}" for i in range(6)]
    features += [f"trigram{i - 3:+}={lemmas[i]} {lemmas[i + 1]} {lemmas[i + 2]}" for i in range(5)]
    features += [f"skip{i - 3:+}={lemmas[i]} {lemmas[i + 2]}" for i in range(5)]
    features += _bag(tuple(map(attrgetter("lemma"), target.tokens)))
    if target.genre:
        features.append(f"genre={target.genre}")
    return features


@lru_cache(256)  # a sentence has many targets
def _bag(lemmas: tuple[str, ...]) -> list[str]:
    return [f"word={lemma}" for lemma in dict.fromkeys(lemmas)]


def binary_matrix(rows: Sequence[Sequence[str]]) -> tuple[dict[str, int], Matrix]:
    """Number the features as they come, and return them with a sparse matrix of which row has which."""
    from scipy import sparse

    features: dict[str, int] = {}
    columns = [features.setdefault(name, len(features)) for row in rows for name in row]
    ends = np.cumsum([0, *map(len, rows)])
    shape = len(rows), len(features)
    return features, sparse.csr_array(
        (np.ones(len(columns), np.float32), np.array(columns, np.intp), ends), shape
    )
