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
from gogi.dictionary import Dictionary, Sense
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
_REMEMBERED = 60_000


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


@dataclass(slots=True)
class _Choice:
    """What is known of a kind of use before its context: candidates, by entry, and their log odds."""

    senses: dict[str, list[Sense]]
    entries: Floats
    cues: list[Floats]
    readings: list[str | None]
    chance: float
    contested: list[str]  # the entries between whose senses the context decides
    rivals: _Rivals | None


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
        groups: dict[int, tuple[_Choice, list[int]]] = {}
        for number, target in enumerate(targets):
            choice = self._choice(target)
            if target.given or choice.chance < _CHANCE:
                groups.setdefault(id(choice), (choice, []))[1].append(number)
        judges = self._judges_of({word for choice, _ in groups.values() for word in choice.contested})
        seen = sorted(n for c, numbers in groups.values() if c.contested or c.rivals for n in numbers)
        rows = {number: row for row, number in enumerate(seen)}
        vectors = vectors_of([targets[number].mention for number in seen], self._encoder)

        scores: list[Scores | None] = [None] * len(targets)
        for choice, numbers in groups.values():
            looked = [number for number in numbers if number in rows]
            features = [window_features(targets[number]) for number in looked]
            probabilities = self._probabilities(choice, judges, features, vectors[[rows[n] for n in looked]])
            answers = [
                Scores(row, 1 - max(row), choice.readings[row.index(max(row))])
                for row in probabilities.tolist()
            ]
            for place, number in enumerate(numbers):
                scores[number] = answers[place % len(answers)]
        return scores

    def _probabilities(
        self, choice: _Choice, judges: dict[str, _Judge], features: list[list[str]], vectors: Floats
    ) -> Floats:
        """Return a row for each use, or one for all if their contexts have no say."""
        height = max(len(features), 1)
        entries = np.tile(choice.entries, (height, 1))
        if choice.rivals:
            classifier, places, columns = choice.rivals
            # The classifier takes its entries for equally common, and only moves their share among them.
            known = entries[:, places] + classifier.logits(features, vectors)[:, columns]
            entries[:, places] = log_softmax(known) + np.logaddexp.reduce(choice.entries[places])
        parts = []
        for (word, senses), cues, share in zip(
            choice.senses.items(), choice.cues, softmax(entries).T, strict=True
        ):
            if word in choice.contested:
                judge, ids = judges[word], [sense.id for sense in self._dictionary[word].senses]
                context = judge.log_probabilities(features, vectors)[
                    :, [ids.index(sense.id) for sense in senses]
                ]
                if judge.shares is None:
                    logits = self._lore.weights.get("definitions", 1.0) * context + cues
                else:
                    logits = context + _CUES_BESIDE_LABELS * cues
            else:
                logits = cues - 1.5 * np.log(np.arange(1, len(senses) + 1))
            parts.append(share[:, None] * softmax(logits))
        return np.hstack(parts)

    def _choice(self, target: Target) -> _Choice:
        use, senses = Use.of(target), target.senses
        key = use, len(senses), senses[0].word, senses[0].id, senses[-1].word, senses[-1].id
        if (choice := self._choices.get(key)) is None:
            choice = self._choices[key] = self._weigh(use, senses)
        return choice

    def _weigh(self, use: Use, candidates: Sequence[Sense]) -> _Choice:
        lore, senses = self._lore, defaultdict(list)
        for sense in candidates:
            senses[sense.word].append(sense)
        entries = [self._dictionary[word] for word in senses]
        odds = [lore.weigh(entry_cues(use, entry, senses[entry.word])) for entry in entries]
        # Only the lore can tell a chance match, and only in the dictionary whose marks it knows.
        marked = lore.weights and any(sense.tags for sense in candidates)
        odds.append(lore.weigh(chance_cues(use)) if use.doubtful and marked else -np.inf)
        counts = lore.counts.get(use.name, {}) if marked else {}
        uses = _PRIOR_USES * softmax(np.array(odds)) + [counts.get(word, 0) for word in (*senses, "")]
        shares = (uses[:-1] + 1e-9) / (uses[:-1] + 1e-9).sum()
        return _Choice(
            senses=senses,
            entries=np.log(shares),
            cues=[
                np.array([lore.weigh(sense_cues(use, sense)) for sense in each]) for each in senses.values()
            ],
            readings=[reading_of(use, entry) for entry in entries for _ in senses[entry.word]],
            chance=uses[-1] / uses.sum(),
            contested=[
                word
                for word, share in zip(senses, shares, strict=True)
                if share > _RARE and len(senses[word]) > 1
            ],
            rivals=self._rivals(use, list(senses)),
        )

    def _rivals(self, use: Use, words: list[str]) -> _Rivals | None:
        classes, classifier = (len(words) > 1 and self._lore.classifier(f"{use.key}/")) or ([], None)
        places = [place for place, word in enumerate(words) if word in classes]
        if classifier is None or len(places) < 2:
            return None
        return _Rivals(classifier, places, [classes.index(words[place]) for place in places])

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


def load(
    folder: Path, manifest: Manifest, encoder: Encoder | None, dictionary: Dictionary | None
) -> tuple[Dictionary, Glosses]:
    dictionary = jmdict() if dictionary is None else dictionary
    lore = Lore.load(folder) if manifest.scorer == "glosses" else Lore()
    return dictionary, Glosses(dictionary, load_analyser(manifest.language), encoder, lore)
