"""The tagger: text → sentences → tokens → targets → sense probabilities → records."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gogi.dictionary import Dictionary, Pos
from gogi.features.encoder import Encoder
from gogi.formats.jsonl import entry_to_json, instance_to_json, json_line
from gogi.instance import Instance, Passage
from gogi.model.folder import DICTIONARY, LABELS, Manifest, writing
from gogi.model.scorer import Scorer, Scores
from gogi.record import Candidate, Record, Records
from gogi.text import load_analyser
from gogi.text.analyser import Analyser, Target
from gogi.text.cleaning import Clean
from gogi.text.targets import targets_of

SURE = 0.75
"""The least probability of a record whose status is ``ok``."""

_SENTENCES = 4000  # taken through the pipeline together


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """Tags words with their senses. Get one from `gogi.load` or `gogi.train`; threads can share it.

    `labels` holds the labelled instances that it was trained on.
    """

    manifest: Manifest
    dictionary: Dictionary
    scorer: Scorer
    encoder: Encoder | None = None
    labels: Sequence[Instance] = ()

    def __repr__(self) -> str:
        return f"<Tagger for {self.manifest.language}, with the senses of {self.dictionary.name}>"

    @property
    def analyser(self) -> Analyser:
        return load_analyser(self.manifest.language)

    def tag(self, text: str, *, top: int | None = 3, everything: bool = False) -> Records:
        """Return a record, with its `top` best senses, for each of the dictionary's words in a text.

        A ready model leaves particles and other function words alone, unless `everything` is set.
        """
        return self.tag_passages([Passage(text)], top=top, everything=everything)[0]

    def rank(
        self, text: str, start: int, end: int, *, word: str | None = None, pos: Pos | None = None
    ) -> Record:
        """Return every sense of the word at ``text[start:end]``, best first.

        `word` names its entry and `pos` its part of speech, where they are known.
        """
        return self.tag_instances([Instance(word=word, text=text, start=start, end=end, pos=pos)], top=None)[
            0
        ]

    def tag_instances(self, instances: Iterable[Instance], *, top: int | None = 3) -> Records:
        """Return one record for each instance, in order. Their labels are not looked at."""
        instances = list(instances)
        targets = targets_of(instances, self.analyser, self.dictionary)
        scores = iter(self.scorer.score([target for target in targets if target.senses]))
        records = Records()
        for instance, target in zip(instances, targets, strict=True):
            place = instance.start, instance.end, instance.surface
            if target.senses and (scored := next(scores)):
                record = _record(target, scored, top, *place)
            else:
                record = Record(
                    start=place[0], end=place[1], surface=place[2], word=instance.word, status="unknown-word"
                )
            record.id = instance.id or None
            records.append(record)
        return records

    def tag_passages(
        self, passages: Sequence[Passage], *, top: int | None = 3, everything: bool = False
    ) -> list[Records]:
        """Return the records of each passage, with its source and its offsets. Many at once is fastest."""
        analyser = self.analyser
        everything |= self.manifest.trained
        cleaned = [Clean(passage.text) for passage in passages]
        sentences = [
            (number, start, clean.text[start:end])
            for number, clean in enumerate(cleaned)
            for start, end in analyser.sentences(clean.text)
        ]
        records = [Records() for _ in passages]
        for begin in range(0, len(sentences), _SENTENCES):
            batch = sentences[begin : begin + _SENTENCES]
            found = []
            for (number, offset, text), tokens in zip(
                batch, analyser.tokenize([s[2] for s in batch]), strict=True
            ):
                for target in analyser.find(text, tokens, self.dictionary, everything=everything):
                    target.genre = passages[number].genre
                    found.append((number, offset, target))
            scores = self.scorer.score([target for _, _, target in found])
            for (number, offset, target), scored in zip(found, scores, strict=True):
                if scored:
                    passage = passages[number]
                    start, end = cleaned[number].to_original(offset + target.start, offset + target.end)
                    record = _record(
                        target,
                        scored,
                        top,
                        passage.offset + start,
                        passage.offset + end,
                        passage.text[start:end],
                    )
                    record.source = passage.source
                    records[number].append(record)
        return records

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, which may be new, empty or an earlier model."""
        with writing(Path(folder), self.manifest) as partial:
            self.scorer.save(partial)
            if self.manifest.trained:
                entries = map(entry_to_json, self.dictionary.values())
                (partial / DICTIONARY).write_bytes(b"".join(map(json_line, entries)))
                (partial / LABELS).write_bytes(b"".join(map(json_line, map(instance_to_json, self.labels))))


def _record(target: Target, scores: Scores, top: int | None, start: int, end: int, surface: str) -> Record:
    senses, probabilities = target.senses, scores.probabilities
    order = sorted(range(len(senses)), key=probabilities.__getitem__, reverse=True)
    best, probability = senses[order[0]], round(probabilities[order[0]], 4)
    return Record(
        start=start,
        end=end,
        surface=surface,
        word=best.word,
        reading=scores.reading,
        status="ok" if probability >= SURE else "unsure",
        sense=best.id,
        probability=probability,
        novelty=round(scores.novelty, 4),
        candidates=tuple(
            [Candidate(senses[i].id, round(probabilities[i], 4), senses[i].definition) for i in order[:top]]
        ),
    )
