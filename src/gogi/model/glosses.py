"""Tagging with any dictionary and no training step. With `Lore`, this is the ready Japanese model.

When a word first occurs, the default method fits it from its definitions and examples, unless the lore
holds a classifier for it. A use first chooses among the entries that share its spelling, and then among
the senses of each.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi import progress
from gogi.corpus.examples import example_instances
from gogi.dictionary import Dictionary, Sense
from gogi.features.encoder import Encoder
from gogi.features.window import window_features
from gogi.learn.arrays import Floats, log_softmax, softmax
from gogi.model.auto import fit_auto
from gogi.model.choices import Choice, weigh
from gogi.model.classifiers import Classifier
from gogi.model.cues import Use, follows_te
from gogi.model.folder import Manifest
from gogi.model.lore import Lore, correspondence
from gogi.model.material import Source, gather, vectors_of
from gogi.model.scorer import Scores
from gogi.resources.downloads import jmdict
from gogi.text import load_analyser
from gogi.text.analyser import Analyser, Target

_CHANCE = 0.6  # the probability of a chance match above which a phrase gets no record
_CUES_BESIDE_LABELS = 0.5  # a learned classifier has seen much of what the cues would say
_BY_ORDER = 1.5  # where the context is not looked at
_REMEMBERED = 150_000

_Answer = tuple[Scores, float]  # with the probability that the use is a chance match


class _Judge(NamedTuple):
    """A classifier, and the share of each class that goes to each of an entry's senses, if they differ."""

    classifier: Classifier
    shares: Floats | None = None

    def log_probabilities(self, features: Sequence[Sequence[str]], vectors: Floats) -> Floats:
        logits = self.classifier.logits(features, vectors)
        return log_softmax(logits) if self.shares is None else np.log(softmax(logits) @ self.shares + 1e-4)


class _Memory(NamedTuple):
    """What need be worked out only once. `found` keeps each tuple alive, so that its id stays its own."""

    found: dict[tuple[int, bool], tuple[tuple[Sense, ...], Choice]]
    choices: dict[object, Choice]
    settled: dict[Choice, list[_Answer]]
    judges: dict[str, _Judge]


class Glosses:
    """Scores targets by their dictionary. Its novelty is the doubt left in the best sense.

    A `fast` one goes by the encoder alone, without the words around the target.
    """

    def __init__(
        self,
        dictionary: Dictionary,
        analyser: Analyser,
        encoder: Encoder | None,
        lore: Lore,
        *,
        fast: bool = False,
    ) -> None:
        self._dictionary, self._analyser, self._encoder = dictionary, analyser, encoder
        self._lore, self._fast = lore, fast
        self._memory = _Memory({}, {}, {}, {})

    def score(self, targets: Sequence[Target]) -> list[Scores | None]:
        if len(self._memory.found) + len(self._memory.choices) > _REMEMBERED:
            self._memory = _Memory({}, {}, {}, {})
        memory = self._memory
        groups: dict[Choice, list[int]] = defaultdict(list)
        for number, target in enumerate(targets):
            groups[self._choice(target, memory)].append(number)
        self._add_judges({word for choice in groups for word in choice.contested}, memory.judges)
        open_ = {choice: numbers for choice, numbers in groups.items() if choice.contested or choice.rivals}
        seen = sorted(chain(*open_.values()))
        vectors = vectors_of([targets[number].mention for number in seen], self._encoder)
        rows = {number: row for row, number in enumerate(seen)}

        scores: list[Scores | None] = [None] * len(targets)
        for choice, numbers in groups.items():
            if choice in open_:
                features = [[] if self._fast else window_features(targets[number]) for number in numbers]
                answers = self._answers(choice, memory.judges, features, vectors[[rows[n] for n in numbers]])
            else:
                if choice not in memory.settled:
                    memory.settled[choice] = self._answers(choice, {}, [[]], vectors)
                answers = memory.settled[choice] * len(numbers)
            for number, (answer, chance) in zip(numbers, answers, strict=True):
                if chance < _CHANCE or targets[number].given:
                    scores[number] = answer
        return scores

    def _answers(
        self, choice: Choice, judges: dict[str, _Judge], features: list[list[str]], vectors: Floats
    ) -> list[_Answer]:
        entries = np.tile(choice.entries, (len(features), 1))
        if choice.rivals:
            classifier, places, columns = choice.rivals
            # The classifier takes its entries for equally common, and only moves their share among them.
            known = entries[:, places] + classifier.logits(features, vectors)[:, columns]
            entries[:, places] = log_softmax(known) + np.logaddexp.reduce(choice.entries[places])
        parts = []
        for word, cues, share in zip(choice.places, choice.cues, softmax(entries[:, :-1]).T, strict=True):
            if word in choice.contested:
                judge = judges[word]
                context = judge.log_probabilities(features, vectors)[:, choice.places[word]]
                if judge.shares is not None and word in self._lore.labelled:
                    logits = context + _CUES_BESIDE_LABELS * cues
                else:
                    logits = choice.trust * context + cues
            else:
                logits = cues - _BY_ORDER * np.log1p(choice.places[word])
            parts.append(share[:, None] * softmax(logits))
        probabilities = np.hstack(parts)
        best, chances = probabilities.argmax(1).tolist(), np.exp(entries[:, -1]).tolist()
        return [
            (Scores(row, 1 - row[top], choice.readings[top]), chance)
            for row, top, chance in zip(probabilities.tolist(), best, chances, strict=True)
        ]

    def _choice(self, target: Target, memory: _Memory) -> Choice:
        # The analyser gives the very same tuple for the same word, which makes the quickest of keys.
        senses, quick = target.senses, (id(target.senses), follows_te(target))
        if not target.given and (found := memory.found.get(quick)):
            return found[1]
        use = Use.of(target)
        key = use, *[(sense.word, sense.id) for sense in senses]
        if (choice := memory.choices.get(key)) is None:
            choice = memory.choices[key] = weigh(use, senses, self._dictionary, self._lore, fast=self._fast)
        if not target.given:
            memory.found[quick] = senses, choice
        return choice

    def _add_judges(self, words: set[str], judges: dict[str, _Judge]) -> None:
        """Give each word a judge: the lore's, or else one fitted now."""
        fresh = {}
        for word in sorted(word for word in words if word not in judges):
            entry, learned = self._dictionary[word], self._lore.classifier(word)
            if learned and (shares := correspondence(learned[0], entry)) is not None:
                judges[word] = _Judge(learned[1], shares)
            else:
                fresh[word] = [(Source.EXAMPLE, each) for each in example_instances(entry, self._analyser)]
        with progress.watch(None):
            for material in gather(fresh, self._dictionary, self._analyser, self._encoder):
                classifier = fit_auto(material.without_window() if self._fast else material)
                judges[material.entry.word] = _Judge(replace(classifier, novelty=None))  # half its memory

    def save(self, folder: Path) -> None:
        self._lore.save(folder)


def load(
    folder: Path, manifest: Manifest, encoder: Encoder | None, dictionary: Dictionary | None
) -> tuple[Dictionary, Glosses]:
    dictionary = jmdict() if dictionary is None else dictionary
    lore = Lore.load(folder) if manifest.scorer == "glosses" else Lore()
    analyser, fast = load_analyser(manifest.language), manifest.settings.get("fast", False)
    return dictionary, Glosses(dictionary, analyser, encoder, lore, fast=fast)
