"""Senses that a model's dictionary lacks, as a corpus shows them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gogi import progress
from gogi.corpus.examples import example_instances
from gogi.corpus.expansion import harvest
from gogi.corpus.shards import Workers
from gogi.dictionary import Entry
from gogi.formats.jsonl import instance_to_json
from gogi.instance import Instance, Passage
from gogi.learn.arrays import Floats, Mask
from gogi.learn.discovery import second_opinion, unexplained
from gogi.learn.novelty import Views, join
from gogi.model.tagger import Tagger
from gogi.record import Candidate
from gogi.text.analyser import Target
from gogi.text.targets import targets_of
from gogi.workbench.sampling import chosen_entries
from gogi.workbench.uses import Cues, by_typicality, views_of

_MOST_PROPOSALS = 5
_MOST_LABELS = 2000
_LINES = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    """Uses of a word that no known sense explains, the most typical first.

    `rows` has their places among the uses examined, `nearest` is the sense that the model most often gives
    them, and `novelty` their mean. `evidence` ranks proposals; it is no probability.
    """

    members: tuple[Instance, ...]
    rows: tuple[int, ...]
    cues: tuple[str, ...]
    nearest: str
    definition: str
    novelty: float
    evidence: float

    def to_dict(self) -> dict[str, Any]:
        return {
            "size": len(self.members),
            "cues": self.cues,
            "lines": [instance_to_json(member) for member in self.members[:_LINES]],
            "nearest": self.nearest,
            "definition": self.definition,
            "novelty": round(self.novelty, 4),
            "evidence": round(self.evidence, 2),
        }


@dataclass(frozen=True, slots=True)
class Discovery:
    """How many `uses` of a word were examined, and the senses proposed for it, best first."""

    word: str
    uses: int
    proposals: tuple[Proposal, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"word": self.word, "uses": self.uses, "proposals": [p.to_dict() for p in self.proposals]}


def discover(
    tagger: Tagger,
    passages: Iterable[Passage],
    *,
    words: Sequence[str] = (),
    per_word: int = 300,
    seed: int = 0,
    workers: Workers | None = None,
) -> list[Discovery]:
    """Examine up to `per_word` uses of each word, and return the words with the best proposals first.

    A ready model needs `words`. Sentences that the model has a label for are passed over.
    """
    entries = {entry.word: entry for entry in chosen_entries(tagger, words)}
    found = harvest(
        entries.values(),
        passages,
        tagger.manifest.language,
        per_example=0,
        per_word=per_word,
        exclude=(label.text for label in tagger.labels),
        seed=seed,
        workers=workers,
    )
    discoveries = []
    with progress.task("Clustering", len(entries)) as advance, progress.watch(None):
        for word, uses in found.unlabelled.items():
            discoveries.append(
                Discovery(word, len(uses), _examine(tagger, entries[word], uses) if uses else ())
            )
            advance(1)
    return sorted(discoveries, key=lambda each: -max((p.evidence for p in each.proposals), default=0))


def known_instances(tagger: Tagger, entry: Entry) -> tuple[list[Instance], Mask]:
    """Return a word's labels and examples, and which of them are labels."""
    labels = [label for label in tagger.labels if label.word == entry.word]
    labels = labels[:: len(labels) // _MOST_LABELS + 1]
    known = [*labels, *example_instances(entry, tagger.analyser)]
    return known, np.arange(len(known)) < len(labels)


def _examine(tagger: Tagger, entry: Entry, uses: Sequence[Instance]) -> tuple[Proposal, ...]:
    known, labelled = known_instances(tagger, entry)
    targets = targets_of([*uses, *known], tagger.analyser, tagger.dictionary)
    records = tagger.tag_instances(uses, top=1)
    views = views_of(targets, tagger.encoder)
    senses = [each.senses[0] for each in known]
    novelty = second_opinion(np.array([record.novelty for record in records]), views, senses, labelled)
    best = [record.candidates[0] for record in records]
    return propose(uses, targets, views, labelled=labelled, novelty=novelty, best=best)


def propose(
    uses: Sequence[Instance],
    targets: Sequence[Target],
    views: Views,
    *,
    labelled: Mask,
    novelty: Floats,
    best: Sequence[Candidate],
) -> tuple[Proposal, ...]:
    """Return the proposals among one word's uses, given the `novelty` and the `best` sense of each.

    `targets` and `views` hold the uses and then the known instances, of which `labelled` marks the labels.
    """
    rows, cues, proposals = join(views), Cues(targets), []
    for finding in unexplained(views, novelty, labelled)[:_MOST_PROPOSALS]:
        members = by_typicality(finding.members, rows)
        senses = Counter((best[member].sense, best[member].definition) for member in members)
        [((nearest, definition), _)] = senses.most_common(1)
        proposals.append(
            Proposal(
                members=tuple(uses[member] for member in members),
                rows=tuple(members.tolist()),
                cues=cues.words(members),
                nearest=nearest,
                definition=definition,
                novelty=float(novelty[members].mean()),
                evidence=finding.evidence,
            )
        )
    return tuple(proposals)
