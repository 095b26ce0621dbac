"""What an encoder is to learn, as texts and plain arrays that depend on no tokenizer."""

import lzma
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgpack
import numpy as np

from gogi.learn.arrays import limits_of

Role = Literal["labels", "raw", "development"]

WHOLE = -1
"""As the start of a use, this stands for the mean vector of its whole text."""


class Use(NamedTuple):
    """A word in its text. `senses` are its candidates, each with a log `prior`; any of `right` is right."""

    text: str
    start: int
    end: int
    senses: tuple[int, ...]
    prior: tuple[float, ...]
    right: tuple[int, ...] = ()


class Part(NamedTuple):
    """Uses from one source. Only the student learns from a ``raw`` part; ``development`` is only scored.

    Training draws from two streams, in proportion to these weights. In `by_word`, uses come with others of
    their word, and its definitions are encoded and learned from. In `by_text`, a text comes with all its
    uses, which is cheaper but teaches nothing about definitions.
    """

    name: str
    role: Role
    by_word: float = 0.0
    by_text: float = 0.0


@dataclass
class Task:
    """Uses have a row each in `uses`: their part, text, start, end and choice.

    A choice is a set of candidates with their priors, which many uses share. `right` has the place of each
    right answer, as a use and a sense. The first `shipped` senses are those whose vectors the model keeps.
    The encoder learns nothing from the uses of a `held_out` sense's word; only that word's vectors do.
    """

    definitions: list[str]
    shipped: int
    held_out: list[int] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    texts: dict[str, int] = field(default_factory=dict)
    choices: dict[tuple[tuple[int, ...], tuple[float, ...]], int] = field(default_factory=dict)
    uses: np.ndarray = field(default_factory=lambda: np.zeros((0, 5), np.int32))
    right: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int32))

    def define(self, definitions: Sequence[str]) -> tuple[int, ...]:
        """Add senses, each as ``headword: definition``, and return their numbers."""
        self.definitions += definitions
        return tuple(range(len(self.definitions) - len(definitions), len(self.definitions)))

    def add(self, part: Part, uses: Iterable[Use]) -> None:
        rows, right = [], []
        for number, use in enumerate(uses, len(self.uses)):
            text = self.texts.setdefault(use.text, len(self.texts))
            choice = self.choices.setdefault((use.senses, use.prior), len(self.choices))
            rows += len(self.parts), text, use.start, use.end, choice
            right += [(number, sense) for sense in use.right]
        self.parts.append(part)
        self.uses = np.vstack([self.uses, np.array(rows, np.int32).reshape(-1, 5)])
        self.right = np.vstack([self.right, np.array(right, np.int32).reshape(-1, 2)])

    def texts_of(self, name: str) -> list[str]:
        """Return the texts of the part with this name."""
        texts, part = list(self.texts), [part.name for part in self.parts].index(name)
        return [texts[text] for text in np.unique(self.uses[self.uses[:, 0] == part, 1])]

    def candidates(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the choices end to end: where each starts, and their senses and priors."""
        senses = np.array([sense for senses, _ in self.choices for sense in senses])
        priors = np.array([each for _, prior in self.choices for each in prior], np.float32)
        return limits_of([len(senses) for senses, _ in self.choices]), senses, priors

    def save(self, file: Path) -> None:
        content = vars(self) | {"texts": list(self.texts), "choices": list(self.choices)}
        content |= {name: getattr(self, name).T.tobytes() for name in ("uses", "right")}
        file.write_bytes(lzma.compress(msgpack.packb(content, use_single_float=True), preset=1))

    @classmethod
    def load(cls, file: Path) -> Self:
        content = msgpack.unpackb(lzma.decompress(file.read_bytes()), use_list=False)
        for name in ("texts", "choices"):
            content[name] = {item: number for number, item in enumerate(content[name])}
        for name, width in (("uses", 5), ("right", 2)):
            content[name] = np.frombuffer(content[name], np.int32).reshape(width, -1).T
        content |= {"parts": [Part(*part) for part in content["parts"]]}
        return cls(**content | {name: list(content[name]) for name in ("definitions", "held_out")})
