"""What every language's analyser provides, and the tokens and targets that it yields."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from gogi.dictionary import Dictionary, Entry, Pos, Sense
from gogi.document import Ruby
from gogi.languages.patterns import Patterns
from gogi.record import Kind

Span = tuple[int, int]
Window = tuple[str, int]
"""A text that holds a sentence among its neighbours, and where that sentence starts in it."""
Flag = Literal["name", "pronoun", "auxiliary", ""]

PREDICATES = ("verb", "adjective")


class Token(Struct, gc=False):
    """A token of a sentence. White space is never one.

    `tag` is the analyser's detailed part of speech. `variants` holds every folded dictionary form
    that the token may stand for, each with the part of speech it would then have, likeliest first.
    `kind` is the same for tokens that differ only in their place. `joined` is 1 or 2 where the analyser
    takes the token to continue a term or a compound.
    """

    start: int
    end: int
    surface: str
    lemma: str
    pos: Pos
    tag: str
    variants: tuple[tuple[str, Pos], ...]
    reading: str = ""
    kind: str = ""
    flag: Flag = ""
    joined: int = 0


class Target(Struct, gc=False):
    """A word to disambiguate: ``text[start:end]``, which is ``tokens[first:last]`` and their endings.

    `text` is one sentence, or the context that came with an instance. `senses` holds the candidates,
    entry by entry if they belong to several, and is empty for a word that the dictionary lacks. A
    target is `given` when a user pointed at it, and then it must be answered. A name has no
    candidates. `kana` and `inflection` are as in a record, before the entry is chosen.
    """

    text: str
    tokens: Sequence[Token]
    first: int
    last: int
    start: int
    end: int
    senses: tuple[Sense, ...]
    genre: str | None = None
    given: bool = False
    kind: Kind = "word"
    kana: str | None = None
    inflection: tuple[str, ...] = ()
    window: Window | None = None

    @property
    def mention(self) -> tuple[str, int, int]:
        """What an encoder is asked for: the text or its `window`, and the word's span without endings."""
        end = self.tokens[self.last - 1].end if self.first < self.last else self.end
        text, shift = self.window or (self.text, 0)
        return text, shift + self.start, shift + (end if end < self.end else self.end)


class Citation(Struct, frozen=True, gc=False):
    """An entry as a dictionary would print it for one use, and how that use is then read."""

    headword: str
    reading: str | None = None
    kana: str | None = None
    inflection: tuple[str, ...] = ()


class Language(ABC):
    """Splits one language's text, and finds a dictionary's words in it. Safe to share between threads."""

    language: str
    version: str
    unit = "words"  # in which the size of a corpus is given
    head_final = False  # a predicate ends its clause, and what follows a word settles its form
    nouns_inflect = True
    endings = ""  # the characters that can follow a verb's bare stem, if they are few
    patterns = Patterns()
    has_readings = False  # its records have `kana`
    context: int | None = None  # characters on each side that settle a word's analysis, if not the sentence

    def size(self, text: str) -> int:
        """Return the length of a text, in `unit`."""
        return len(text) if self.unit == "characters" else len(text.split())

    def cite(self, targets: Sequence[Target], words: Sequence[str], dictionary: Dictionary) -> list[Citation]:
        """Return each target's headword and readings, as a use of the entry named beside it."""
        entries = map(dictionary.__getitem__, set(words))
        citations = {
            entry.word: Citation(entry.headword, next(iter(entry.readings), None)) for entry in entries
        }
        return [citations[word] for word in words]

    def matches(self, text: str, tokens: Sequence[Token], dictionary: Dictionary) -> list[Target]:
        """Return the words that `find` gives, and then any that it hides but that a user may point at."""
        return self.find(text, tokens, dictionary, everything=True)

    def unlisted(self, text: str, tokens: Sequence[Token], found: Sequence[Target]) -> list[Target]:
        """Return the names and other words that deserve a record with ``--all``, though none was found."""
        return []

    def with_ruby(self, tokens: list[Token], ruby: Sequence[Ruby]) -> list[Token]:
        """Return a sentence's tokens, read as its author says."""
        return tokens

    def stems(self, entry: Entry) -> set[str]:
        """Return the `inflections` of all an entry's spellings."""
        return {stem for key in entry.keys for stem in self.inflections(key, entry)}

    @abstractmethod
    def sentences(self, text: str) -> Iterator[Span]:
        """Yield the span of each sentence; none is longer than `sentences.LONGEST`."""

    @abstractmethod
    def tokenize(self, sentences: Sequence[str]) -> list[list[Token]]:
        """Return the tokens of each sentence, with offsets into that sentence."""

    @abstractmethod
    def find(
        self, text: str, tokens: Sequence[Token], dictionary: Dictionary, *, everything: bool = False
    ) -> list[Target]:
        """Return the dictionary's words in a sentence, in order.

        A homograph of another word is passed over. So are function words and names, unless
        `everything` is set, as it is for a dictionary whose few words the user chose.
        """

    @abstractmethod
    def senses_at(
        self, tokens: Sequence[Token], first: int, last: int, dictionary: Dictionary
    ) -> tuple[Sense, ...]:
        """Return the candidates for ``tokens[first:last]``, which a user has pointed at."""

    @abstractmethod
    def inflections(self, spelling: str, entry: Entry) -> set[str]:
        """Return strings of which one starts every use of this spelling, for a scan of raw text."""
