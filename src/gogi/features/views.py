"""Targets as a few dense arrays, which is how novelty, clustering and discovery see them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from gogi.features.encoder import Encoder
from gogi.features.window import window_features
from gogi.learn.arrays import Floats
from gogi.text.analyser import Target

_WIDTH = 512


def hashed(features: Sequence[Sequence[str]]) -> Floats:
    """Return a short vector for each list of features. It needs no vocabulary, so unseen ones count too."""
    codes = np.array([crc32(name.encode()) for names in features for name in names], np.int64)
    cells = np.repeat(np.arange(len(features)) * _WIDTH, [len(names) for names in features]) + codes % _WIDTH
    sums = np.bincount(cells, 1 - 2 * (codes >> 31), len(features) * _WIDTH)
    return sums.astype(np.float32).reshape(-1, _WIDTH)


def views_of(targets: Sequence[Target], encoder: Encoder | None) -> list[Floats]:
    """Return the encoder's vectors of each target and of its context, and then its hashed window."""
    vectors = encoder.encode([(each.text, each.start, each.end) for each in targets]) if encoder else ()
    return [*vectors, hashed([window_features(target) for target in targets])]
