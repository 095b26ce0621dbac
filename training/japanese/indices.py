"""Tatoeba's word indices, matched with JMdict."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gogi.dictionary import Dictionary, Entry, Example, MemoryDictionary, fold
from gogi.formats.files import open_one
from gogi.formats.tatoeba import IndexedWord, read_indexed_sentences

Indexed = list[tuple[str, list[IndexedWord]]]


def read(indices: Path, held_out: set[str]) -> Indexed:
    """Return the sentences that no benchmark holds out, with their words, shuffled."""
    with open_one(indices) as file:
        indexed = [
            (text, words) for _, _, text, words in read_indexed_sentences(file) if text not in held_out
        ]
    random.Random(0).shuffle(indexed)
    return indexed


def entries_of(word: IndexedWord, entries: Iterable[Entry]) -> list[Entry]:
    """Return those of the entries that an indexed word may name."""
    named = [
        entry
        for entry in entries
        if word.headword in entry.forms + entry.readings
        and word.reading in (None, *entry.readings)
        and word.entry in (None, entry.word)
    ]
    # An index names an entry by its first spelling, and adds to that only if it must.
    named = [entry for entry in named if (entry.forms + entry.readings)[0] == word.headword] or named
    return [entry for entry in named if entry.common] or named


def completed(current: Dictionary, older: Dictionary, indexed: Indexed) -> Dictionary:
    """Return the current edition, with the entries that it lacks taken from the edition of the indices.

    These get the sentences that the indices approve as examples.
    """
    entries = dict(current)
    examples = defaultdict(list)
    for text, words in indexed:
        for word in words:
            if word.checked and len(named := entries_of(word, older.lookup(fold(word.headword)))) == 1:
                examples[f"{named[0].word}#{word.sense or 1}"].append(Example(text, (word.start, word.end)))
    for word in sorted(set(older) - set(entries)):
        senses = (replace(sense, examples=tuple(examples[sense.id][:3])) for sense in older[word].senses)
        entries[word] = replace(older[word], senses=tuple(senses))
    return MemoryDictionary(entries.values())
