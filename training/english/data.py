"""Labelled English: SemCor and MASC by document, and WordNet's examples and definitions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from gogi.datasets.all_words import join_tokens, read_semcor_sentences
from gogi.datasets.instances import read_instances
from gogi.dictionary import Dictionary, fold
from gogi.files.jsonl import read_objects
from gogi.files.markup import elements
from gogi.files.opening import open_one
from gogi.languages import load_language
from gogi.languages.english.inflection import forms
from gogi.languages.language import Target
from gogi.model.context import windows

from .lexicon import Lexicon

_SEMCOR_HELD_OUT, _MASC_HELD_OUT = 23, 12  # one document in this many is kept for development
_MISMAPPED = re.compile("(be|say)%2")  # MASC's sets for their commonest meanings lack WordNet's first sense
_WORD = re.compile(r"\b[a-z]{3,}\b")
_QUOTES = {"``": '"', "''": '"'}


class Label(NamedTuple):
    """The right senses of a span, and all that its spelling may have."""

    start: int
    end: int
    senses: tuple[int, ...]
    candidates: tuple[int, ...]


class Labelled(NamedTuple):
    text: str
    labels: list[Label]

    def senses_at(self, start: int, end: int) -> tuple[int, ...]:
        return next((label.senses for label in self.labels if label[:2] == (start, end)), ())

    def spans_in(self, start: int, end: int) -> list[tuple[int, int]]:
        return [(label.start, label.end) for label in self.labels if label.start < end and label.end > start]


Document = list[Labelled]


class Data(NamedTuple):
    """SemCor's documents for training and those `held_out`, and sentences from WordNet itself."""

    semcor: list[Document]
    held_out: list[Document]
    examples: list[Labelled]
    definitions: list[Labelled]


def labeller(lexicon: Lexicon) -> Callable[[str, int, int, list[int]], Label]:
    readings = cache(lexicon.readings)

    def label(text: str, start: int, end: int, senses: list[int]) -> Label:
        # The words of a multi-word unit compete with it, as they do in raw text.
        rivals = [sense for word in fold(text[start:end]).split() for sense in readings(word)]
        own = [sibling for sense in senses for sibling in lexicon.siblings(sense)]
        return Label(start, end, tuple(senses), tuple(dict.fromkeys(own + rivals)))

    return label


def in_windows(documents: Iterable[Document], size: int) -> list[Labelled]:
    """Join each document's sentences as the tagger does, and return the windows that have labels."""
    joined = []
    for document in documents:
        placed = zip(document, windows([sentence.text for sentence in document], size), strict=True)
        for text, own in groupby(placed, lambda pair: pair[1][0]):
            labels = [
                label._replace(start=label.start + shift, end=label.end + shift)
                for sentence, (_, shift) in own
                for label in sentence.labels
            ]
            joined += [Labelled(text, labels)] if labels else []
    return joined


def read_data(semcor: Path, lexicon: Lexicon) -> Data:
    label = labeller(lexicon)
    documents: dict[str, Document] = {}
    for document, _, _, words in read_semcor_sentences(semcor):
        text, labels = "", []
        for word in words:
            surface = _QUOTES.get(word.surface, word.surface.replace("_", " "))
            text += surface if surface == "n't" or not text else " " + surface
            if (senses := lexicon.numbers(word.keys)) and not word.name:
                labels.append(label(text, len(text) - len(surface), len(text), senses))
        documents.setdefault(document, []).append(Labelled(text, labels))
    # Half of the documents have only their verbs tagged.
    full = [name for name, sentences in documents.items() if sum(len(s.labels) for s in sentences) > 600]
    held = full[_SEMCOR_HELD_OUT // 2 :: _SEMCOR_HELD_OUT]
    return Data(
        semcor=[documents[name] for name in documents if name not in held],
        held_out=[documents[name] for name in held],
        examples=[Labelled(text, [label(text, *span, [sense])]) for text, span, sense in _examples(lexicon)],
        definitions=[
            Labelled(text, [label(text, *span, [sense]) for span, sense in found])
            for text, found in _definitions(lexicon, cache(lexicon.readings))
        ],
    )


def read_raganato(folder: Path, name: str, lexicon: Lexicon) -> list[Document]:
    label, documents = labeller(lexicon), {}
    for each in read_instances(folder / f"{name}.data.xml", key=folder / f"{name}.gold.key.txt"):
        labels = documents.setdefault(each.id.partition(".")[0], {}).setdefault(each.text, [])
        labels.append(label(each.text, each.start, each.end, lexicon.numbers(each.senses)))
    return [[Labelled(*pair) for pair in sentences.items()] for sentences in documents.values()]


def read_masc(file: Path, lexicon: Lexicon) -> tuple[list[Document], list[Document]]:
    """Return the documents for training, and those for development.

    A label is an Oxford sense, and any of the WordNet senses that it maps to may be the right one.
    """
    label, parts = labeller(lexicon), ([], [])

    def sentence(row: dict) -> Labelled:
        kept = (each for each in row["labels"] if not any(map(_MISMAPPED.match, each["senses"])))
        known = ((each, lexicon.numbers(each["senses"])) for each in kept)
        text = row["text"]
        return Labelled(text, [label(text, each["start"], each["end"], own) for each, own in known if own])

    with open_one(file) as opened:
        for name, rows in groupby((row for _, row in read_objects(opened)), lambda row: row["document"]):
            parts[crc32(name.encode()) % _MASC_HELD_OUT == 0].append(list(map(sentence, rows)))
    return parts


def read_gloss_corpus(folder: Path, lexicon: Lexicon) -> Iterator[Labelled]:
    """Yield WordNet's definitions with the senses that Princeton gave their single words."""
    label = labeller(lexicon)
    for path in sorted(folder.glob("*.xml.gz")):
        with open_one(path) as file:
            for definition in elements(file, "def"):
                words = [w for w in definition.iter("wf", "cf") if "".join(w.itertext()).strip()]
                text, spans = join_tokens(["".join(word.itertext()).strip() for word in words])
                senses = (lexicon.numbers(tag.get("sk") for tag in word.findall("id")) for word in words)
                pairs = zip(spans, senses, strict=True)
                yield Labelled(text, [label(text, *span, own) for span, own in pairs if own])


def count_senses(sentences: list[Labelled], lexicon: Lexicon) -> np.ndarray:
    seen = Counter(sense for sentence in sentences for label in sentence.labels for sense in label.senses)
    return np.array([seen[sense] for sense in range(len(lexicon.senses))])


def found_in(sentences: list[Labelled], dictionary: Dictionary) -> Iterator[tuple[Labelled, Target]]:
    """Yield the targets that the sentences have as raw text."""
    analyser = load_language("en")
    for sentence, tokens in zip(sentences, analyser.tokenize([s.text for s in sentences]), strict=True):
        for target in analyser.find(sentence.text, tokens, dictionary):
            yield sentence, target


def _examples(lexicon: Lexicon) -> Iterator[tuple[str, tuple[int, int], int]]:
    """Yield each example in which one of its synset's words is found, with that word's span and sense."""
    for synset, members in zip(lexicon.synsets, lexicon.by_synset, strict=True):
        for text in synset.examples:
            padded = " " + re.sub(r"\W", " ", text.lower()) + " "
            found = [
                (len(form), padded.index(f" {form} "), sense)
                for sense in members
                for head, space, rest in [re.sub(r"\W", " ", lexicon.senses[sense].lemma).partition(" ")]
                for form in (form + space + rest for form in forms(head, synset.pos))
                if f" {form} " in padded
            ]
            if found:
                length, start, sense = max(found)
                yield text, (start, start + length), sense


def _definitions(
    lexicon: Lexicon, readings: Callable[[str], list[int]]
) -> Iterator[tuple[str, list[tuple[tuple[int, int], int]]]]:
    """Yield "lemma: definition" for each sense of an ambiguous word, with the senses known in it.

    Those are the lemma's, and that of any word with just one sense within two relations of the synset.
    """
    for number, sense in enumerate(lexicon.senses):
        if len(lexicon.siblings(number)) == 1:
            continue
        text = f"{sense.lemma}: {lexicon.synsets[sense.synset].definition}"
        near = {sense.synset, *(to for _, to in lexicon.pointers[sense.synset])}
        wider = near.union(*(lexicon.related(synset, "@", "+", "\\", "=") for synset in near))
        found = [((0, len(sense.lemma)), number)]
        for word in _WORD.finditer(text, len(sense.lemma)):
            for synsets in (near, wider):
                fitting = [n for n in readings(word[0]) if lexicon.senses[n].synset in synsets]
                if len(fitting) == 1:
                    found.append((word.span(), fitting[0]))
                    break
        yield text, found
