"""Dictionaries: entries, their senses, and look-up by spelling."""

import sys
import unicodedata
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

Pos = Literal["noun", "verb", "adjective", "adverb", "other"]
"""A coarse part of speech. ``other`` covers function words, affixes and set phrases."""
Scheme = Literal["wordnet", "jmdict", "own"]
"""How senses are named: by WordNet's sense keys, by JMdict's entry and sense numbers, or in another way."""

INSTANCE = "instance"
"""The tag on a sense that is one particular person, place or thing."""


@lru_cache(1 << 12)
def fold(spelling: str) -> str:
    """Return the key under which a spelling is looked up.

    >>> fold("Ｈot_Dog"), fold("ｶﾞｽ")
    ('hot dog', 'ガス')
    """
    return unicodedata.normalize("NFKC", spelling).lower().replace("_", " ").replace("’", "'")


class Example(Struct, frozen=True, array_like=True, gc=False):
    """A phrase or sentence that shows a sense. `span` marks the target, where the dictionary does."""

    text: str
    span: tuple[int, int] | None = None


class Sense(Struct, frozen=True, array_like=True, gc=False):
    """One sense of the entry named `word`.

    `id` is unique within the entry. `forms` lists the spellings and readings to which the sense is
    restricted, if any, and `tags` holds the dictionary's own codes, such as ``v5k`` or ``arch``.
    `share` is in proportion to how often the sense occurs among the entry's uses. A wordnet also names
    its `synset`, that synset's interlingual id, and its `category`, such as ``noun.group``; the word's
    `spelling`, if it has capitals in this sense; and Princeton's sense `key`, if that is not the `id`.
    Records show a `translation` in place of the definition, which is still what models read.
    """

    word: str
    id: str
    pos: Pos | None = None
    definition: str = ""
    examples: tuple[Example, ...] = ()
    forms: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    share: float | None = None
    synset: str | None = None
    ili: str | None = None
    category: str | None = None
    spelling: str | None = None
    key: str | None = None
    translation: str = ""

    @property
    def is_bare(self) -> bool:
        """Tell whether there is only a definition to go by."""
        return not self.examples and self.share is None


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A word, with its spellings and its senses in the dictionary's order.

    `common` lists the forms and readings that the dictionary marks as frequent. A reading that is
    in `restrictions` goes only with the forms that it is paired with there.
    """

    word: str
    forms: tuple[str, ...]
    senses: tuple[Sense, ...]
    readings: tuple[str, ...] = ()
    common: tuple[str, ...] = ()
    restrictions: tuple[tuple[str, str], ...] = ()

    def readings_of(self, form: str) -> tuple[str, ...]:
        """Return the readings that a spelling can have."""
        restricted = dict(self.restrictions)
        own = (each for each in self.readings if each not in restricted or (each, form) in self.restrictions)
        return tuple(own) or self.readings

    @property
    def headword(self) -> str:
        """The entry's usual spelling."""
        return (self.forms or self.readings)[0].replace("_", " ")

    @property
    def keys(self) -> set[str]:
        """The folded spellings and readings under which the entry is found."""
        return {fold(spelling) for spelling in self.forms + self.readings}


class Edition(Struct, frozen=True):
    """What a dictionary says of itself. `by_frequency` means that the commonest senses come first."""

    name: str = "the dictionary"
    scheme: Scheme = "own"
    language: str | None = None
    by_frequency: bool = False


class Dictionary(Mapping[str, Entry]):
    """Entries by name, which can also be found by spelling."""

    edition: Edition
    notice: str | None = None  # what a reader of its definitions should be told once

    # A dictionary is compared as an object, not entry by entry, so that caches can take it as a key.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def name(self) -> str:
        return self.edition.name

    @abstractmethod
    def lookup(self, key: str) -> tuple[Entry, ...]:
        """Return the entries with this folded spelling or reading."""

    @property
    @abstractmethod
    def spellings(self) -> Sequence[str]:
        """Every folded spelling and reading, sorted. One may be listed for each entry that has it."""

    def completions(self, prefix: str, *, before: str = chr(sys.maxunicode)) -> Sequence[str]:
        """Return the `spellings` that start with `prefix`, and go on with a character `before` this one."""
        spellings, limit = self.spellings, prefix + before
        first = bisect_right(spellings, prefix)
        if first == len(spellings) or spellings[first] >= limit:
            return ()
        return spellings[first : bisect_left(spellings, limit, first)]

    def named(self, word: str) -> tuple[Entry, ...]:
        """Return the entry with this name, or else those with this spelling."""
        return (self[word],) if word in self else self.lookup(fold(word))


class MemoryDictionary(Dictionary):
    """A dictionary small enough to hold whole."""

    def __init__(self, entries: Iterable[Entry], edition: Edition | None = None) -> None:
        self.edition = edition or Edition()
        self._entries = {entry.word: entry for entry in entries}

    def __getitem__(self, word: str) -> Entry:
        return self._entries[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def lookup(self, key: str) -> tuple[Entry, ...]:
        return self._index.get(key, ())

    @cached_property
    def spellings(self) -> Sequence[str]:
        return sorted(self._index)

    @cached_property
    def _index(self) -> dict[str, tuple[Entry, ...]]:
        index: dict[str, tuple[Entry, ...]] = {}
        for entry in self._entries.values():
            for key in entry.keys:
                index[key] = (*index.get(key, ()), entry)
        return index
