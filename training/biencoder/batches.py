"""A task in subwords, and batches of its uses with their candidates."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from gogi.learn.arrays import limits_of, ranges

from .task import WHOLE, Task

ROW = 128
"""Texts are cut to this many subwords, and packed side by side into rows as long, to save padding."""

_DEFINITION = 48  # subwords
_CHUNK = 20_000  # texts


class Rows(NamedTuple):
    """Packed texts, as [rows, ROW]. Span `i` is the cells that `members` lists from ``offsets[i]``."""

    ids: np.ndarray
    positions: np.ndarray
    owners: np.ndarray
    members: np.ndarray
    offsets: np.ndarray


class Choices(NamedTuple):
    """The candidates of some uses, as [uses, most candidates]. Padding has a `prior` of minus infinity."""

    senses: np.ndarray
    prior: np.ndarray
    cells: np.ndarray  # among the candidates of all the task's uses, end to end


class Examples:
    """Texts and then definitions are numbered as sequences. A use spans subwords `first` to `last`."""

    def __init__(self, task: Task, tokenizer_file: Path) -> None:
        self.task = task
        self.part, self.text, starts, ends, self.choice = task.uses.T
        self.choice_limits, self.senses, self.priors = task.candidates()
        self.cell_limits = limits_of(np.diff(self.choice_limits)[self.choice])
        self.right = np.zeros(self.cell_limits[-1], bool)
        for uses, senses in (block.T for block in np.array_split(task.right, 50) if len(block)):
            choices = self.choices(uses)
            self.right[choices.cells[(choices.senses == senses[:, None]) & np.isfinite(choices.prior)]] = True

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_padding()
        texts, offsets = _tokenize(tokenizer, list(task.texts), ROW)
        definitions, _ = _tokenize(tokenizer, task.definitions, _DEFINITION)
        self.ids = np.fromiter(chain.from_iterable(texts + definitions), np.int32)
        self.limits = limits_of(list(map(len, texts + definitions)))
        self.first, self.last = self._subwords(offsets, starts, ends, tokenizer.token_to_id("▁"))
        self.usable = self.first < self.last  # or else it lies past the cut

    def _subwords(
        self, offsets: np.ndarray, starts: np.ndarray, ends: np.ndarray, space: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the range of subwords that overlap each use, as `gogi.encoders.transformer` finds it."""
        texts, step = len(self.task.texts), int(max(offsets.max(), ends.max())) + 2
        offsets[self.limits[1 : texts + 1] - 1] = step - 1  # the closing token
        places = offsets + step * np.arange(texts).repeat(np.diff(self.limits[: texts + 1]))[:, None]
        base, origin = step * self.text.astype(np.int64), self.limits[self.text]
        first = np.ascontiguousarray(places[:, 1]).searchsorted(base + starts, "right")
        last = np.ascontiguousarray(places[:, 0]).searchsorted(base + ends)
        first += (last - first > 1) & (self.ids[first] == space)
        whole = starts == WHOLE
        first[whole], last[whole] = origin[whole], self.limits[self.text[whole] + 1]
        return first - origin, last - origin

    def of_role(self, role: str) -> np.ndarray:
        parts = [number for number, part in enumerate(self.task.parts) if part.role == role]
        return np.flatnonzero(np.isin(self.part, parts) & self.usable)

    def choices(self, uses: np.ndarray) -> Choices:
        starts, ends = self.choice_limits[self.choice[uses]], self.choice_limits[self.choice[uses] + 1]
        places = np.arange((ends - starts).max())
        real = places < (ends - starts)[:, None]
        where = starts[:, None] + places * real
        prior = np.where(real, self.priors[where], np.float32(-np.inf))
        return Choices(self.senses[where], prior, self.cell_limits[uses, None] + places * real)

    def rows(self, uses: np.ndarray, senses: np.ndarray) -> Rows:
        """Pack the texts of these uses and the definitions of these senses. Spans come in that order."""
        definitions = senses + len(self.task.texts)
        sequences, owner = np.unique(np.concatenate([self.text[uses], definitions]), return_inverse=True)
        lengths = self.limits[sequences + 1] - self.limits[sequences]
        origins = _pack(lengths)
        ids, positions, owners = np.zeros((3, (origins.max() // ROW + 1) * ROW), np.int64)
        cells = ranges(origins, origins + lengths)
        ids[cells] = self.ids[ranges(self.limits[sequences], self.limits[sequences + 1])]
        positions[cells], owners[cells] = cells - origins.repeat(lengths), (1 + origins).repeat(lengths)
        first = origins[owner] + np.concatenate([self.first[uses], 0 * senses])
        last = origins[owner] + np.concatenate([self.last[uses], lengths[owner[len(uses) :]]])
        packed = (array.reshape(-1, ROW) for array in (ids, positions, owners))
        return Rows(*packed, ranges(first, last), limits_of(last - first)[:-1])


def _tokenize(tokenizer: Tokenizer, texts: list[str], longest: int) -> tuple[list[list[int]], np.ndarray]:
    """Return each text's subwords, and the offsets of them all, end to end."""
    tokenizer.enable_truncation(longest)
    ids, offsets = [], []
    for at in range(0, len(texts), _CHUNK):
        encodings = tokenizer.encode_batch(texts[at : at + _CHUNK])
        ids += [encoding.ids for encoding in encodings]
        pairs = chain.from_iterable(encoding.offsets for encoding in encodings)
        offsets.append(np.fromiter(chain.from_iterable(pairs), np.int64))
    return ids, np.concatenate(offsets).reshape(-1, 2)


def _pack(lengths: np.ndarray) -> np.ndarray:
    """Return the first cell of each sequence. A row takes the longest left, and then the shortest."""
    order, sizes = np.argsort(lengths).tolist(), lengths.tolist()
    origins, short, long, row = [0] * len(order), 0, len(order) - 1, 0
    while short <= long:
        used = 0
        while short <= long and used + sizes[order[short]] <= ROW:
            if used + sizes[order[long]] <= ROW:
                number, long = order[long], long - 1
            else:
                number, short = order[short], short + 1
            origins[number], used = row * ROW + used, used + sizes[number]
        row += 1
    return np.array(origins)
