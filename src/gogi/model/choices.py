"""The choice that a kind of use leaves, as far as it can be weighed without the context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gogi.dictionary import Dictionary, Entry, Sense
from gogi.learn.arrays import Floats, softmax
from gogi.model.classifiers import Classifier
from gogi.model.cues import Use, chance_cues, entry_cues, reading_of, sense_cues
from gogi.model.lore import Lore

_PRIOR_USES = 2.0  # how many counted uses the cues are worth
_RARE = 0.02  # the probability below which an entry is not worth a look at the context


class Rivals(NamedTuple):
    """A classifier between entries that share a spelling, with their places in a choice and its columns."""

    classifier: Classifier
    places: list[int]
    columns: list[int]


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    places: dict[str, list[int]]  # of the candidates among each entry's senses
    entries: Floats  # each entry's log probability, and last that of a chance match
    cues: list[Floats]  # the log odds of each entry's candidates
    trust: float  # in a classifier that has only the dictionary to go by
    readings: list[str | None]
    contested: list[str]  # the entries between whose senses the context decides
    rivals: Rivals | None


def weigh(use: Use, candidates: Sequence[Sense], dictionary: Dictionary, lore: Lore, *, fast: bool) -> Choice:
    """Weigh the candidates. A `fast` model leaves an entry that the lore lacks to the cues alone."""
    if not candidates[0].tags:  # JMdict marks every sense, and its lore says nothing of other dictionaries
        lore, fast = Lore(), False
    senses = defaultdict(list)
    for sense in candidates:
        senses[sense.word].append(sense)
    entries = [dictionary[word] for word in senses]
    doubtful = use.doubtful and lore.weights
    shares = np.array([1.0, 0.0])
    if len(entries) > 1 or doubtful:
        odds = [lore.weigh(entry_cues(use, entry, senses[entry.word])) for entry in entries]
        odds.append(lore.weigh(chance_cues(use)) if doubtful else -np.inf)
        counts = lore.counts.get(use.name, {})
        shares = _PRIOR_USES * softmax(np.array(odds)) + [counts.get(word, 0) for word in (*senses, "")]
        shares /= shares.sum()
    places = {entry.word: [entry.senses.index(sense) for sense in senses[entry.word]] for entry in entries}
    return Choice(
        places=places,
        entries=np.log(shares + 1e-9),
        cues=[_cues(lore, use, entry, places[entry.word]) for entry in entries],
        trust=lore.weights.get("definitions", 1.0),
        readings=[reading for e in entries for reading in [reading_of(use, e)] * len(places[e.word])],
        contested=[
            word
            for word, share in zip(senses, shares.tolist(), strict=False)
            if share > _RARE and len(senses[word]) > 1 and (not fast or word in lore.classifiers)
        ],
        rivals=_rivals(lore, use, [*senses, ""]) if shares.max() < 1 - _RARE else None,
    )


def _cues(lore: Lore, use: Use, entry: Entry, places: list[int]) -> Floats:
    if len(places) == 1:
        return np.zeros(1)
    examples = entry.word not in lore.classifiers  # which have already seen the best edition's
    return np.array([lore.weigh(sense_cues(use, entry, place, examples=examples)) for place in places])


def _rivals(lore: Lore, use: Use, words: list[str]) -> Rivals | None:
    if not (learned := lore.classifier(f"{use.key}/")):
        return None
    classes, classifier = learned
    places = [place for place, word in enumerate(words) if word in classes]
    columns = [classes.index(words[place]) for place in places]
    return Rivals(classifier, places, columns) if len(places) > 1 else None
