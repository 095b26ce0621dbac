"""WordNet 3.0's words and sense keys as the English models carry them, without its glosses."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from gogi.dictionaries.wordnet import LETTERS, LEXNAMES, POS_OF_TYPE, WORDNET_3_0, lower_case_first
from gogi.dictionary import INSTANCE, Dictionary, Entry, Sense
from gogi.languages.english.segmentation import COLLOCATION, MAY_BE_LITERAL
from gogi.languages.english.tokens import TOKEN
from gogi.learn.arrays import limits_of

RELATIONS = {
    "!": "opposite of",
    "\\": "from",
    "<": "from",
    ";c": "in",
    "#p": "part of",
    "#m": "one of",
    "&": "similar to",
    "=": "as to",
    "+": "related to",
    "~": "such as",
    "%p": "with",
    "%m": "with",
    "%s": "made of",
    "#s": "in",
    "*": "entails",
    ">": "causes to",
    "^": "compare",
    "$": "compare",
    ";r": "in",
    ";u": "as",
    "@": "a kind of",
}
"""How a label words each of WordNet's pointers, the most telling first."""

RARITY_STEPS = 32
"""A sense's rarity is the logarithm of one over its share of its word's uses, in so many steps a unit."""

_RELATIONS = list(RELATIONS.values())
_SYNONYMS = 4  # shown in place of a definition


class PackedWordNet(Dictionary):
    """Entries are made when first asked for. Their definitions come from `wordnet`, if it is given.

    Senses are numbered by lemma, part of speech and rank. `arrays` holds, for each lemma, its
    ``first_sense`` and its ``unit_counts`` in SemCor (as one word, and as a chance run of words); for each
    sense, its ``synset``, ``pos``, ``count``, ``rarity`` (0 if no share is known), the ``kind`` that ends its
    key, the places of its ``capitals``, and whether it is a ``collocation``; and for each synset, its
    ``offset``, whether it is an ``instance``, the lemma of a ``broader`` one or -1, and a ``relation`` to a
    ``relative`` lemma, where its label needs one.
    """

    edition = WORDNET_3_0

    def __init__(self, file: Path, wordnet: Dictionary | None = None) -> None:
        self._wordnet = wordnet
        self.notice = None if wordnet is not None else "Run `gogi download wordnet` for full definitions."
        self.arrays = load_file(file)
        self._lemmas, self._kinds, places = (
            tuple(bytes(self.arrays[name]).decode().split("\n")) for name in ("lemmas", "kinds", "places")
        )
        self._capitals = [tuple(map(int, each.split())) for each in places]
        self.numbers: dict[str, int] = {}
        """The number of each sense that has been handed out, by its key."""
        self.lemma_of = np.repeat(np.arange(len(self._lemmas)), np.diff(self.arrays["first_sense"]))
        self.lookup = lru_cache(1 << 16)(self.lookup)  # type: ignore[method-assign]
        self._views = {name: array.data for name, array in self.arrays.items()}  # quicker for one number
        self._lemma_of = self.lemma_of.data

    def __getitem__(self, word: str) -> Entry:
        if " " in word or not (entries := self.lookup(word.replace("_", " "))):
            raise KeyError(word)
        return entries[0]

    def __iter__(self) -> Iterator[str]:
        return (lemma.replace(" ", "_") for lemma in self._lemmas)

    def __len__(self) -> int:
        return len(self._lemmas)

    def lookup(self, key: str) -> tuple[Entry, ...]:
        number = bisect_left(self._lemmas, key)
        if number == len(self._lemmas) or self._lemmas[number] != key:
            return ()
        return (self._entry(number),)

    @property
    def spellings(self) -> Sequence[str]:
        return self._lemmas

    def tags(self, word: str, number: int) -> tuple[str, ...]:
        """Return what the analyser should know of a word's sense, which has this number or else -1."""
        if word.isalpha() or TOKEN.fullmatch(word.replace("_", " ")):
            return ()
        is_collocation = number >= 0 and self._views["collocation"][number]
        return (MAY_BE_LITERAL, COLLOCATION) if is_collocation else (MAY_BE_LITERAL,)

    def keys_of(self, word: str) -> dict[str, int]:
        """Return the number of each of a word's senses, by its key."""
        lemma = word.replace("_", " ")
        number = bisect_left(self._lemmas, lemma)
        senses = self._senses(number) if self._lemmas[number : number + 1] == (lemma,) else ()
        return {f"{word}%{self._kinds[self._views['kind'][sense]]}": sense for sense in senses}

    def _senses(self, lemma: int) -> range:
        return range(*self._views["first_sense"][lemma : lemma + 2])

    def _entry(self, number: int) -> Entry:
        lemma, views = self._lemmas[number], self._views
        word = lemma.replace(" ", "_")
        full = self._wordnet.get(word) if self._wordnet is not None else None
        glossed = {sense.id: sense for sense in full.senses} if full else {}
        senses, labels = [], set()
        for place, sense in enumerate(self._senses(number), 1):
            ending, synset = self._kinds[views["kind"][sense]], views["synset"][sense]
            key, lexname, pos = f"{word}%{ending}", LEXNAMES[int(ending[2:4])], POS_OF_TYPE[ending[0]]
            self.numbers[key] = sense
            if known := glossed.get(key):
                definition, examples = known.definition, known.examples
            else:
                label = self._label(synset, lexname)
                definition, examples = f"{label[:-1]}; sense {place})" if label in labels else label, ()
                labels.add(label)
            tags = (lexname, *[INSTANCE] * views["instance"][synset], *self.tags(word, sense))
            name = f"{views['offset'][synset]:08}-{LETTERS[ending[0]]}"
            spelling = self._spelling(sense) if views["capitals"][sense] else None
            senses.append(
                Sense(word, key, pos, definition, examples, (), tags, None, name, None, lexname, spelling)
            )
        forms = lower_case_first(dict.fromkeys(sense.spelling or lemma for sense in senses))
        return Entry(word, forms, tuple(senses))

    def _spelling(self, sense: int) -> str:
        lemma: str = self._lemmas[self._lemma_of[sense]]
        for place in self._capitals[self._views["capitals"][sense]]:
            lemma = lemma[:place] + lemma[place].upper() + lemma[place + 1 :]
        return lemma

    def _label(self, synset: int, lexname: str) -> str:
        """Return ``bank, cant (noun.artifact: slope)`` or ``late (adj.all; opposite of early)``."""
        members, starts = self._members
        words = ", ".join(map(self._spelling, members[starts[synset] : starts[synset + 1]][:_SYNONYMS]))
        broader, relation = self._views["broader"][synset], self._views["relation"][synset]
        label = f"{words} ({lexname}: {self._lemmas[broader]}" if broader >= 0 else f"{words} ({lexname}"
        if relation:
            label += f"; {_RELATIONS[relation - 1]} {self._lemmas[self._views['relative'][synset]]}"
        return label + ")"

    @cached_property
    def _members(self) -> tuple[memoryview, memoryview]:
        """The senses of every synset, end to end and commonest first, and where each synset's start."""
        synsets = self.arrays["synset"].astype(np.int64)
        order = np.argsort((synsets << 40) - (self.arrays["count"].astype(np.int64) << 20) + self.lemma_of)
        return order.data, limits_of(np.bincount(synsets)).data
