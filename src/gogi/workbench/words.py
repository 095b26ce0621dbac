"""The words that a command works on."""

from collections.abc import Sequence

from gogi.dictionary import Entry
from gogi.errors import InputError
from gogi.model.inventory import entries_named
from gogi.model.tagger import Tagger


def chosen_entries(tagger: Tagger, words: Sequence[str]) -> list[Entry]:
    """Return the entries with these names or spellings, or else all those of a trained model."""
    if not words and not tagger.manifest.trained:
        raise InputError("a ready model knows every word; choose some with --words")
    return list((entries_named(words, tagger.dictionary) or tagger.dictionary).values())


def title(entry: Entry) -> str:
    """Return what to call an entry, which JMdict knows only by its number."""
    return f"{(entry.forms or entry.readings)[0]} ({entry.word})" if entry.word.isdigit() else entry.word
