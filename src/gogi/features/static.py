"""The fast encoder: subword embeddings and a few convolutions, taught by a transformer."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from gogi.features.encoder import Checkpoint, Mention
from gogi.learn.arrays import Floats, Integers
from gogi.learn.convolution import Convolution

_BLOCK = 1024  # mentions encoded at once; more would fall out of the processor's cache


class Subwords(NamedTuple):
    """Texts laid end to end. Mention `i` is in text ``texts[i]``, and covers ``ids[firsts[i]:lasts[i]]``."""

    ids: Integers
    lengths: list[int]
    texts: Integers
    firsts: Integers
    lasts: Integers


def split(tokenizer: Tokenizer, mentions: Sequence[Mention]) -> Subwords:
    """Tokenise each text once. A span that the tokenizer drops takes a subword beside it."""
    numbers: dict[str, int] = {}
    texts = np.array([numbers.setdefault(text, len(numbers)) for text, _, _ in mentions])
    encodings = tokenizer.encode_batch(list(numbers), add_special_tokens=False)
    ids = [encoding.ids or [0] for encoding in encodings]
    lengths = [len(each) for each in ids]
    pairs = chain.from_iterable([encoding.offsets or [(0, 0)] for encoding in encodings])
    offsets = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2)
    # With each text's number in the high bits of its offsets, one search serves them all.
    offsets += np.repeat(np.arange(len(ids), dtype=np.int64) << 32, lengths)[:, None]
    _, starts, ends = zip(*mentions, strict=True)
    bases, limits = texts.astype(np.int64) << 32, np.cumsum(lengths)[texts]
    firsts = np.minimum(np.searchsorted(offsets[:, 1], bases + starts, side="right"), limits - 1)
    lasts = np.maximum(np.searchsorted(offsets[:, 0], bases + ends), firsts + 1)
    return Subwords(np.fromiter(chain.from_iterable(ids), np.int64), lengths, texts, firsts, lasts)


class StaticEncoder:
    """Runs a network made by training/distillation.py, with numpy. Safe to share between threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._tokenizer = Tokenizer.from_file(str(checkpoint.folder() / "tokenizer.json"))
        weights = load_file(checkpoint.folder() / "model.safetensors")
        self._network, self._topic = Convolution(weights), weights["topic.weight"].T

    def encode(self, mentions: Sequence[Mention]) -> tuple[Floats, Floats]:
        if not mentions:
            return np.zeros((0, 0), np.float32), np.zeros((0, 0), np.float32)
        parts = [self._encode(mentions[at : at + _BLOCK]) for at in range(0, len(mentions), _BLOCK)]
        spans, contexts = zip(*parts, strict=True)
        return np.concatenate(spans), np.concatenate(contexts)

    def _encode(self, mentions: Sequence[Mention]) -> tuple[Floats, Floats]:
        ids, lengths, texts, firsts, lasts = split(self._tokenizer, mentions)
        ends = np.cumsum(lengths)
        starts = ends - lengths
        vectors = self._network.embed(ids)
        # The convolutions see a few words each way, and the text's mean embedding brings in the rest.
        vectors += np.repeat(_means(vectors, starts, ends) @ self._topic, lengths, axis=0)
        states = self._network.states(vectors, lengths)
        spans, contexts = _means(states, firsts, lasts), _means(states, starts, ends)
        return self._network.output(spans), self._network.output(contexts)[texts]


def _means(rows: Floats, starts: Integers, ends: Integers) -> Floats:
    means: Floats = rows[starts]
    for number in np.flatnonzero(ends - starts > 1).tolist():  # several times faster than add.reduceat
        means[number] = np.add.reduce(rows[starts[number] : ends[number]])
    means /= (ends - starts)[:, None].astype(np.float32)
    return means
