"""What the Japanese models know of JMdict: each sense's share, and which entry a spelling usually is."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from operator import attrgetter
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from gogi.dictionary import Dictionary, Entry, Sense, fold
from gogi.languages.japanese.language import is_kana, readings_of
from gogi.languages.language import Target, Token
from gogi.learn.arrays import Floats, Integers
from gogi.scorers.sense_vectors.editions import checksum, matched

LEARNED = "jmdict.safetensors"

_FEATURES = 13  # a share, seven of the entry and five of the sense
_UNCOUNTED = 0.1  # added to the count of every entry under a spelling
_OTHER_SPELLING = math.log(0.1)  # JMdict keeps the sense to other spellings, though writers do not always
_AFFIXES = frozenset(["suf", "n-suf", "ctr", "pref", "n-pref"])
_CLASSES = {"五段": "v5", "上一段": "v1", "下一段": "v1", "カ行変格": "vk", "サ行変格": "vs"}


def spelling_of(target: Target) -> str:
    """Return a target's dictionary form, in the script in which it is written."""
    if not (tokens := target.tokens[target.first : target.last]):
        return ""
    return fold("".join([token.surface for token in tokens[:-1]])) + tokens[-1].variants[0][0]


class JMdictInventory:
    """Any edition of JMdict, beside the arrays that training made.

    Those list the learned entries' `numbers` and `frequencies`, and the `limits` of their rows. A row has its
    sense's log `share`, `checksum` and fingerprint (`words`, between `word_limits`). A sense with no row has
    the share that is usual `by_place`. `spellings` counts the entries that a spelling stands for.
    """

    name = "jmdict"

    def __init__(self, file: Path, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._arrays = {name: array.data for name, array in load_file(file).items()}  # quick for one number
        self._spellings = msgspec.json.decode(self._arrays["spellings"], type=dict[str, dict[str, float]])
        self._learned = lru_cache(1 << 15)(self._look_up)

    def _look_up(self, word: str) -> tuple[float, dict[str, tuple[int, float]]]:
        """Return an entry's log frequency, and the row, or -1, and log share of each of its senses."""
        arrays, senses = self._arrays, self.dictionary[word].senses
        place = bisect_left(arrays["numbers"], number := int(word) if word.isdecimal() else -1)
        rows, frequency = [-1] * len(senses), 0.0
        if place < len(arrays["numbers"]) and arrays["numbers"][place] == number:
            first, last = arrays["limits"][place : place + 2]
            frequency, definitions = arrays["frequencies"][place], [sense.definition for sense in senses]
            rows = list(range(first, first + len(senses)))
            if arrays["checksums"][first:last].tolist()[: len(senses)] != list(map(checksum, definitions)):
                prints = [arrays["words"][a:b] for a, b in pairwise(arrays["word_limits"][first : last + 1])]
                rows = [-1 if other is None else first + other for other in matched(definitions, prints)]
        if len(senses) == 1:
            return frequency, {senses[0].id: (rows[0], 0.0)}
        usual = arrays["by_place"]
        shares = [
            usual[min(n, len(usual) - 1)] if row < 0 else arrays["shares"][row] for n, row in enumerate(rows)
        ]
        total = math.log(sum(map(math.exp, shares)))
        return frequency, {
            s.id: (row, share - total) for s, row, share in zip(senses, rows, shares, strict=True)
        }

    def describe(self, targets: Sequence[Target]) -> tuple[Integers, Floats]:
        # Most words have one candidate, which needs no prior.
        rows = [self._learned(s.word)[1][s.id][0] for target in targets for s in target.senses]
        sizes = np.array([len(target.senses) for target in targets])
        features = np.zeros((len(rows), _FEATURES))
        values = chain.from_iterable(row for t in targets if len(t.senses) > 1 for row in self._features(t))
        features[(sizes > 1).repeat(sizes)] = np.fromiter(values, float).reshape(-1, _FEATURES)
        return np.array(rows), features

    def _features(self, target: Target) -> Iterator[tuple[float, ...]]:
        spelling = spelling_of(target)
        token = target.tokens[target.first] if target.last - target.first == 1 else None
        kana, counts = is_kana(spelling), self._spellings.get(spelling, {})
        alone = target.senses[0].word == target.senses[-1].word
        for word, senses in groupby(target.senses, attrgetter("word")):
            entry, (frequency, learned) = self.dictionary[word], self._learned(word)
            of_entry: tuple[float, ...] = (0.0,) * 7
            if not alone:
                count = math.log(counts.get(word, 0) + _UNCOUNTED)
                of_entry = count, frequency, *_entry_features(entry, spelling, token)
            for sense in senses:
                share = learned[sense.id][1]
                allowed = sense.forms and [fold(form) for form in sense.forms if is_kana(form) == kana]
                if allowed and spelling not in allowed:
                    share += _OTHER_SPELLING
                yield share, *of_entry, *_sense_features(sense, entry, kana, token)

    def rejected(self, targets: Sequence[Target], cosines: Floats, weights: Sequence[float]) -> list[int]:
        return []


def _entry_features(entry: Entry, spelling: str, token: Token | None) -> tuple[bool, ...]:
    conjugation = next((code for name, code in _CLASSES.items() if token and name in token.tag), None)
    return (
        bool(token and token.reading in readings_of(entry)),
        bool(entry.common),
        spelling in entry.common,
        spelling in entry.forms[:1] + entry.readings[:1],
        bool(conjugation and not any(tag.startswith(conjugation) for tag in entry.senses[0].tags)),
    )


def _sense_features(sense: Sense, entry: Entry, kana: bool, token: Token | None) -> tuple[bool, ...]:
    usually_kana = "uk" in sense.tags or not entry.forms
    affix = token is not None and (token.tag.startswith(("接尾辞", "接頭辞")) or "助数詞" in token.tag)
    return (
        kana and not usually_kana,
        not kana and usually_kana,
        token is not None and sense.pos != token.pos,
        affix and _AFFIXES.isdisjoint(sense.tags),
        not affix and not _AFFIXES.isdisjoint(sense.tags[:1]),
    )
