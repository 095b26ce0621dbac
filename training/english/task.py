"""Everything that the English models learn from, as one `Task`. Its shipped senses are the synsets."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from gogi.grouping import grouped
from gogi.languages import load_language
from gogi.model.context import windows
from gogi.scorers.sense_vectors.packed_wordnet import PackedWordNet
from gogi.scorers.sense_vectors.wordnet import WORDNET

from .. import dictionaries
from ..biencoder.task import WHOLE, Part, Task, Use
from .data import Data, Labelled, in_windows, read_gloss_corpus, read_masc, read_raganato
from .lexicon import Lexicon
from .prose import raw_documents, read_prose
from .written import read_pairs, read_written

CONTEXT = 420
"""The most characters in a window, which is then seldom too long for the encoder to see whole."""

_WINDOWS = (CONTEXT, 280, 0)  # documents are cut in each of these ways, since users give lone sentences too
_PRIOR = 0.6  # weight of a sense's log count, which the vectors then need not learn
_RARE_HELD_OUT = 40  # one of WordNet's examples in this many is for development
_MOST_RAW, _MOST_UNAMBIGUOUS = 400, 10  # uses in raw text with the same candidates
_JOINTS = (" and ", ", and ", ", but ", " while ", "; ", ", then ", " after ", ". ", ". ")


class Choices:
    """Turns labels into uses, whose candidates are synsets with a prior from WordNet's counts."""

    def __init__(self) -> None:
        self.wordnet = PackedWordNet(WORDNET)
        self._counts, self._synsets = (self.wordnet.arrays[name].tolist() for name in ("count", "synset"))
        self.among = cache(self.among)

    def among(self, senses: tuple[int, ...], trust: float, own: tuple[int, ...] = ()) -> tuple[tuple, tuple]:
        """A label that WordNet has counted is taken off its `own` prior, as a new use would be."""
        seen = {self._synsets[sense]: max(self._counts[sense] - (sense in own), 0) for sense in senses[::-1]}
        return tuple(seen), tuple(
            (trust * _PRIOR * np.log1p(2 * np.array([*seen.values()]))).round(1).tolist()
        )

    def uses(self, texts: Iterable[Labelled], trust: float, *, counted: bool = False) -> Iterator[Use]:
        """`trust` says how far the texts draw their senses by frequency, as a dictionary's do not."""
        for text, labels in texts:
            for start, end, senses, candidates in labels:
                right = tuple(self._synsets[sense] for sense in senses)
                yield Use(text, start, end, *self.among(candidates, trust, senses * counted), right)


def build_task(data: Path, lexicon: Lexicon, labelled: Data) -> Task:
    folder, choices = data / "en", Choices()
    task = Task([lexicon.gloss(synset) for synset in range(len(lexicon.synsets))], len(lexicon.synsets))
    masc, masc_held_out = read_masc(folder / "masc.jsonl.xz", lexicon)
    examples = [each for number, each in enumerate(labelled.examples) if number % _RARE_HELD_OUT]
    written, (pairs, pairs_held_out) = read_written(lexicon).examples, read_pairs(lexicon)
    unlabelled = chain(
        ([sentence.text for sentence in document] for document in masc),
        ([text] for text in dictionaries.wiktionary_sentences(data)),
        *(raw_documents(folder / "raw" / name) for name in ("oanc.zip", "gutenberg.zip")),
    )
    prose = read_prose(unlabelled, lexicon)
    for name, texts, trust in (
        ("SemCor", in_windows(labelled.held_out, CONTEXT), 1),
        ("semeval2007", in_windows(read_raganato(folder / "raganato", "semeval2007", lexicon), CONTEXT), 1),
        ("MASC", in_windows(masc_held_out, CONTEXT), 1),
        ("examples", labelled.examples[::_RARE_HELD_OUT], 0),
        ("pairs", pairs_held_out, 0),
    ):
        task.add(Part(name, "development"), choices.uses(_given(texts, lexicon), trust))
    for size in _WINDOWS:
        semcor = choices.uses(in_windows(labelled.semcor, size), 1, counted=True)
        task.add(Part(f"SemCor {size}", "labels"), semcor)
        task.add(Part(f"MASC {size}", "labels"), choices.uses(in_windows(masc, size), 1))
    for name, texts, trust in (
        ("prose 280", in_windows(prose, 280), 1),
        ("prose 0", in_windows(prose, 0), 1),
        ("examples", examples, 0),
        ("written", written, 0),
        ("joined", _joined(examples + written), 0),
        ("pairs", pairs, 0),
        ("definitions", map(_with_whole, labelled.definitions), 0),
        ("gloss corpus", read_gloss_corpus(folder / "gloss-corpus", lexicon), 0.5),
    ):
        task.add(Part(name, "labels"), choices.uses(texts, trust))
    dictionaries.add_sample(task, "Wiktionary", dictionaries.wiktionary(data), by_word=1)
    return task


def raw_uses(texts: list[str]) -> Iterator[Use]:
    """Yield the uses in raw text, without a common word's endless ones."""
    analyser, choices, seen = load_language("en"), Choices(), Counter()
    for block in grouped(texts, 100_000, len):
        for text, tokens in zip(block, analyser.tokenize(block), strict=True):
            for target in analyser.find(text, tokens, choices.wordnet):
                seen[senses := tuple([choices.wordnet.numbers[sense.id] for sense in target.senses])] += 1
                if senses and seen[senses] <= (_MOST_RAW if len(senses) > 1 else _MOST_UNAMBIGUOUS):
                    yield Use(*target.mention, *choices.among(senses, 1))


def raw_windows(corpus: Path) -> list[str]:
    """Return shuffled windows of ordinary text, mostly of words."""
    rng, found = random.Random(0), {}
    for sentences in raw_documents(corpus):
        found |= dict(windows(sentences, rng.choice(_WINDOWS)))
    usable = [t for t in found if 30 < len(t) <= CONTEXT and sum(map(str.islower, t)) > 0.7 * len(t)]
    return rng.sample(usable, len(usable))


def _given(texts: Iterable[Labelled], lexicon: Lexicon) -> Iterator[Labelled]:
    """Leave each label only the candidates of its own lemma and part of speech."""
    for text, labels in texts:
        yield Labelled(text, [x._replace(candidates=tuple(lexicon.siblings(x.senses[0]))) for x in labels])


def _with_whole(definition: Labelled) -> Labelled:
    """Make a definition's mean vector a use of its sense too, so that any definition can be matched."""
    text, labels = definition
    return Labelled(text, [*labels, labels[0]._replace(start=WHOLE)])


def _joined(examples: list[Labelled]) -> Iterator[Labelled]:
    """Join examples of two senses of a word, so that each use learns to follow its own neighbours."""
    rng, waiting = random.Random(0), {}
    for example in rng.sample(examples, len(examples)):
        [label] = example.labels
        other = waiting.pop(label.candidates[0], None)
        if other is None:
            waiting[label.candidates[0]] = example
        elif other.labels[0].senses != label.senses:
            opening = other.text.rstrip(".!?") + rng.choice(_JOINTS)
            moved = label._replace(start=label.start + len(opening), end=label.end + len(opening))
            yield Labelled(opening + example.text, [*other.labels, moved])
