"""Vectors at four bits a number, which is how the ready models keep theirs."""

import numpy as np
from numpy.typing import NDArray

from gogi.learn.arrays import Floats

_STEP = 0.335  # in standard deviations: the best spacing of 16 even levels for normal numbers


def even_basis(vectors: Floats, width: int) -> Floats:
    """Return the main components as columns, turned at random so that all coordinates have a like spread."""
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -width:]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(width, width))).Q
    return np.asarray(components @ turn, np.float32)


def pack(vectors: Floats) -> NDArray[np.uint8]:
    """Keep each row's direction, in half as many bytes as it has numbers. All should have a like spread."""
    step = _STEP * np.sqrt(np.square(vectors).mean(1, keepdims=True)) + 1e-12
    high, low = np.hsplit(np.clip(np.floor(vectors / step) + 8, 0, 15).astype(np.uint8, order="C"), 2)
    return np.ascontiguousarray(high << 4 | low)


def unpack(packed: NDArray[np.uint8]) -> Floats:
    """Return rows that point as those that were packed, with a length of no meaning.

    >>> unpack(pack(np.array([[1.0, -1.0, 0.5, -0.5]])))
    array([[ 3.5, -3.5,  1.5, -1.5]], dtype=float32)
    """
    return np.concatenate([packed >> 4, packed & 15], axis=1) - np.float32(7.5)
