"""Tagging with any dictionary and no training step. With `Lore`, this is the ready Japanese model.

When a word first occurs, the default method fits it from its definitions and examples, unless the lore
holds a classifier for it. A use first chooses among the entries that share its spelling, and then among
the senses of each.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi import progress
from gogi.corpus.examples import example_instances
from gogi.dictionary import Dictionary, Entry, Sense
from gogi.features.encoder import Encoder
from gogi.features.window import window_features
from gogi.learn.arrays import Floats, log_softmax, softmax
from gogi.model.auto import fit_auto
from gogi.model.classifiers import Classifier
from gogi.model.cues import Use, chance_cues, entry_cues, reading_of, sense_cues
from gogi.model.folder import Manifest
from gogi.model.lore import Lore, correspondence
from gogi.model.material import Source, gather, vectors_of
from gogi.model.scorer import Scores
from gogi.resources.downloads import jmdict
from gogi.text import load_analyser
from gogi.text.analyser import Analyser, Target

_PRIOR_USES = 2.0  # how many counted uses the cues are worth
_CHANCE = 0.6  # the probability of a chance match above which a phrase gets no record
_RARE = 0.02  # the probability below which an entry's senses are not worth a look at the context
_CUES_BESIDE_LABELS = 0.5  # a learned classifier has seen much of what the cues would say
_BY_ORDER = 1.5  # where the context is not looked at
_REMEMBERED = 60_000

_Answer = tuple[Scores, float]  # with the probability that the use is a chance match


class _Judge(NamedTuple):
    """A classifier, and the share of each class that goes to each of an entry's senses, if they differ."""

    classifier: Classifier
    shares: Floats | None = None

    def log_probabilities(self, features: Sequence[Sequence[str]], vectors: Floats) -> Floats:
        logits = self.classifier.logits(features, vectors)
        return log_softmax(logits) if self.shares is None else np.log(softmax(logits) @ self.shares + 1e-4)


class _Rivals(NamedTuple):
    """A classifier between entries that share a spelling, with their places in a choice and its columns."""

    classifier: Classifier
    places: list[int]
    columns: list[int]


@dataclass(slots=True, eq=False)
class _Choice:
    """What is known of a kind of use before its context is looked at."""

    places: dict[str, list[int]]  # of the candidates among each entry's senses
    entries: Floats  # each entry's log probability, and last that of a chance match
    cues: list[Floats]
    trust: float  # in a classifier that has only the dictionary to go by
    readings: list[str | None]
    contested: list[str]  # the entries between whose senses the context decides
    rivals: _Rivals | None
    settled: _Answer | None = None  # the answer, if the context has no say


class Glosses:
    """Scores targets by their dictionary. Its novelty is the doubt left in the best sense."""

    def __init__(
        self, dictionary: Dictionary, analyser: Analyser, encoder: Encoder | None, lore: Lore | None = None
    ) -> None:
        self._dictionary, self._analyser, self._encoder, self._lore = (
            dictionary,
            analyser,
            encoder,
            lore or Lore(),
        )
        self._choices: dict[object, _Choice] = {}
        self._judges: dict[str, _Judge] = {}

    def score(self, targets: Sequence[Target]) -> list[Scores | None]:
        if len(self._choices) + len(self._judges) > _REMEMBERED:
            self._choices, self._judges = {}, {}
        groups: dict[_Choice, list[int]] = defaultdict(list)
        for number, target in enumerate(targets):
            groups[self._choice(target)].append(number)
        judges = self._judges_of({word for choice in groups for word in choice.contested})
        seen = sorted(
            number for choice, numbers in groups.items() if choice.settled is None for number in numbers
        )
        vectors = vectors_of([targets[number].mention for number in seen], self._encoder)
        rows = {number: row for row, number in enumerate(seen)}

        scores: list[Scores | None] = [None] * len(targets)
        for choice, numbers in groups.items():
            if choice.settled:
                answers = [choice.settled] * len(numbers)
            else:
                features = [window_features(targets[number]) for number in numbers]
                answers = self._answers(choice, judges, features, vectors[[rows[n] for n in numbers]])
            for number, (answer, chance) in zip(numbers, answers, strict=True):
                if chance < _CHANCE or targets[number].given:
                    scores[number] = answer
        return scores

    def _answers(
        self, choice: _Choice, judges: dict[str, _Judge], features: list[list[str]], vectors: Floats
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

    def _choice(self, target: Target) -> _Choice:
        use, senses = Use.of(target), target.senses
        key = use, len(senses), senses[0].word, senses[0].id, senses[-1].word, senses[-1].id
        if (choice := self._choices.get(key)) is None:
            choice = self._choices[key] = self._weigh(use, senses)
        return choice

    def _weigh(self, use: Use, candidates: Sequence[Sense]) -> _Choice:
        # The lore is of JMdict, which marks every sense. It says nothing of a dictionary of your own.
        lore, senses = self._lore if candidates[0].tags else Lore(), defaultdict(list)
        for sense in candidates:
            senses[sense.word].append(sense)
        entries = [self._dictionary[word] for word in senses]
        odds = [lore.weigh(entry_cues(use, entry, senses[entry.word])) for entry in entries]
        odds.append(lore.weigh(chance_cues(use)) if use.doubtful and lore.weights else -np.inf)
        counts = lore.counts.get(use.name, {})
        uses = _PRIOR_USES * softmax(np.array(odds)) + [counts.get(word, 0) for word in (*senses, "")]
        shares = (uses + 1e-9) / (uses + 1e-9).sum()
        places = {e.word: [e.senses.index(sense) for sense in senses[e.word]] for e in entries}
        choice = _Choice(
            places=places,
            entries=np.log(shares),
            cues=[_cues(lore, use, entry, places[entry.word]) for entry in entries],
            trust=lore.weights.get("definitions", 1.0),
            readings=[reading_of(use, entry) for entry in entries for _ in senses[entry.word]],
            contested=[
                w for w, share in zip(senses, shares, strict=False) if share > _RARE and len(senses[w]) > 1
            ],
            rivals=self._rivals(use, [*senses, ""], shares),
        )
        if not choice.contested and not choice.rivals:
            [choice.settled] = self._answers(choice, {}, [[]], np.zeros(0))
        return choice

    def _rivals(self, use: Use, words: list[str], shares: Floats) -> _Rivals | None:
        if shares.max() > 1 - _RARE or not (learned := self._lore.classifier(f"{use.key}/")):
            return None
        classes, classifier = learned
        places = [place for place, word in enumerate(words) if word in classes]
        columns = [classes.index(words[place]) for place in places]
        return _Rivals(classifier, places, columns) if len(places) > 1 else None

    def _judges_of(self, words: set[str]) -> dict[str, _Judge]:
        """Return each word's judge: a remembered one, or the lore's, or else one fitted now."""
        judges, fresh = self._judges, {}
        for word in sorted(words - judges.keys()):
            entry, learned = self._dictionary[word], self._lore.classifier(word)
            if learned and (shares := correspondence(learned[0], entry)) is not None:
                judges[word] = _Judge(learned[1], shares)
            else:
                fresh[word] = [(Source.EXAMPLE, each) for each in example_instances(entry, self._analyser)]
        with progress.watch(None):
            for material in gather(fresh, self._dictionary, self._analyser, self._encoder):
                judges[material.entry.word] = _Judge(fit_auto(material))
        return judges

    def save(self, folder: Path) -> None:
        self._lore.save(folder)


def _cues(lore: Lore, use: Use, entry: Entry, places: list[int]) -> Floats:
    examples = entry.word not in lore.classifiers  # which have already seen the best edition's
    return np.array([lore.weigh(sense_cues(use, entry, place, examples=examples)) for place in places])


def load(
    folder: Path, manifest: Manifest, encoder: Encoder | None, dictionary: Dictionary | None
) -> tuple[Dictionary, Glosses]:
    dictionary = jmdict() if dictionary is None else dictionary
    lore = Lore.load(folder) if manifest.scorer == "glosses" else Lore()
    return dictionary, Glosses(dictionary, load_analyser(manifest.language), encoder, lore)
