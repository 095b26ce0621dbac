"""What clustering and discovery both do with a word's uses: see them as vectors, and sum a group up."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gogi.features.encoder import Encoder
from gogi.features.window import window_features
from gogi.learn.arrays import Floats, Integers
from gogi.model.classifiers import views
from gogi.model.material import vectors_of
from gogi.text.analyser import Target

_TELLING = 0.75


class Cue(NamedTuple):
    """A word, how many of a group's lines have it, and their log likelihood ratio against chance."""

    word: str
    lines: int
    score: float


def views_of(targets: Sequence[Target], encoder: Encoder | None) -> list[Floats]:
    vectors = vectors_of([target.mention for target in targets], encoder)
    return views([window_features(target) for target in targets], vectors)


def by_typicality(members: Integers, rows: Floats) -> Integers:
    """Order a group's members from its centre outwards."""
    return members[np.argsort(-rows[members] @ rows[members].mean(0), kind="stable")]


class Cues:
    """Finds the content words that mark a group of targets off from the rest."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self._words = [
            {t.lemma for t in (*each.tokens[: each.first], *each.tokens[each.last :]) if t.pos != "other"}
            for each in targets
        ]
        self._overall = Counter(word for words in self._words for word in words)

    def of(self, members: Integers, most: int = 6) -> list[Cue]:
        """Return the words that recur in the group most beyond their share, the most telling first."""
        inside = Counter(word for member in members for word in self._words[member])
        share = len(members) / (len(self._words) + 1)
        expected = {word: share * self._overall[word] for word, n in inside.items() if n > 1}
        cues = [
            Cue(word, n, score)
            for word, chance in expected.items()
            if (n := inside[word]) > chance and (score := n * math.log(n / chance) - n + chance) > _TELLING
        ]
        return sorted(cues, key=lambda cue: (-cue.score, cue.word))[:most]

    def words(self, members: Integers, most: int = 6) -> tuple[str, ...]:
        """Return a group's cue words, filled up with its commonest words that no other line has."""
        inside = Counter(word for member in members for word in sorted(self._words[member]))
        own = [word for word, lines in inside.most_common() if lines == self._overall[word]]
        return tuple(dict.fromkeys([*(cue.word for cue in self.of(members, most)), *own]))[:most]
