"""Corpora in which every content word is tagged: SemCor, and the XML of Raganato et al. (2017)."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gogi.dictionaries.wordnet import POS_OF_TYPE
from gogi.dictionary import Pos
from gogi.files.markup import Element, attribute, elements, root_of
from gogi.files.opening import File, StrPath, stem, walk
from gogi.instance import Instance

_UNIVERSAL: dict[str, Pos] = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


class Word(NamedTuple):
    """A token of SemCor. `tag` is its Penn tag, empty for punctuation.

    A name has its class in `name`, and the `keys` of that class rather than of its own words.
    """

    surface: str
    tag: str
    keys: tuple[str, ...]
    name: str | None


class Sentence(NamedTuple):
    """A sentence of SemCor, with the name of its document and its line there."""

    document: str
    number: str
    line: int
    words: tuple[Word, ...]


def read_semcor_sentences(path: StrPath) -> Iterator[Sentence]:
    """Yield the sentences of a SemCor file, folder or archive."""
    for file in walk(path):
        if root_of(file) == "contextfile":
            yield from _sentences(file)


def read_semcor(file: File) -> Iterator[Instance]:
    """Yield an instance for each tagged word that is no name."""
    for sentence in _sentences(file):
        text, spans = join_tokens([word.surface for word in sentence.words])
        for position, (word, (start, end)) in enumerate(zip(sentence.words, spans, strict=True)):
            if word.keys and not word.name:
                lemma, _, kind = word.keys[0].rpartition("%")
                yield Instance(
                    id=f"{sentence.document}.{sentence.number}.{position}",
                    word=lemma,
                    text=text,
                    start=start,
                    end=end,
                    senses=word.keys,
                    document=sentence.document,
                    pos=POS_OF_TYPE.get(kind[:1]),
                    origin=file.at(sentence.line + position + 1),
                )


def read_raganato(file: File) -> Iterator[Instance]:
    """Yield each instance with its lemma and part of speech. The senses are in a separate key."""
    for sentence in elements(file, "sentence"):
        tokens = list(sentence.iter("wf", "instance"))
        text, spans = join_tokens([token.text or "" for token in tokens])
        for token, (start, end) in zip(tokens, spans, strict=True):
            if token.tag == "instance":
                yield Instance(
                    id=attribute(token, "id", file),
                    word=token.get("lemma"),
                    text=text,
                    start=start,
                    end=end,
                    document=next((each.get("id") for each in sentence.iterancestors("text")), None),
                    pos=_UNIVERSAL.get(token.get("pos")),
                    origin=file.at(token.sourceline),
                )


def join_tokens(tokens: Sequence[str], space: str = " ") -> tuple[str, list[tuple[int, int]]]:
    """Return tokens as one text, and the span of each. An underscore inside a token is a space.

    >>> join_tokens(["It", "took_off"])
    ('It took off', [(0, 2), (3, 11)])
    """
    words, spans, start = [token.replace("_", " ").strip() or token for token in tokens], [], 0
    for word in words:
        spans.append((start, start + len(word)))
        start += len(word) + len(space)
    return space.join(words), spans


def _sentences(file: File) -> Iterator[Sentence]:
    document = stem(file.name)
    for count, element in enumerate(elements(file, "s"), 1):
        words = tuple(map(_word, element.iter("wf", "punc")))
        yield Sentence(document, element.get("snum", str(count)), element.sourceline, words)


def _word(token: Element) -> Word:
    lemma, numbers = token.get("lemma"), token.get("wnsn", "").split(";")
    # WordNet 3.0's keys leave out the marker of an adjective's position.
    kinds = re.sub(r"\((?:a|p|ip)\)", "", token.get("lexsn", "")).split(";")
    # Sense number 0 marks a sense that WordNet has since dropped.
    keys = [
        f"{lemma}%{kind}" for i, kind in enumerate(kinds) if lemma and kind and numbers[i : i + 1] != ["0"]
    ]
    return Word(token.text or "", token.get("pos", ""), tuple(keys), token.get("pn"))
