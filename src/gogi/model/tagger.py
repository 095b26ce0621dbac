"""The tagger: text → sentences → tokens → targets → sense probabilities → records."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gogi.datasets.jsonl import instance_to_json
from gogi.dictionaries.jsonl import entry_to_json
from gogi.dictionary import Dictionary
from gogi.document import Passage
from gogi.encoders.encoder import Encoder
from gogi.errors import InputError, expect
from gogi.files.cells import mark, parse_pos
from gogi.files.jsonl import json_lines
from gogi.grouping import grouped
from gogi.instance import Instance
from gogi.languages import load_language
from gogi.languages.cleaning import Clean
from gogi.languages.language import Language, Target, Token, Window
from gogi.languages.targets import targets_of
from gogi.learn.arrays import Floats, unit
from gogi.memo import Memo
from gogi.model.context import join_documents, windows_in
from gogi.model.folder import DICTIONARY, LABELS, writing
from gogi.model.ranking import ranked, unlisted
from gogi.record import Record, Records
from gogi.scorers.manifest import Manifest
from gogi.scorers.scorer import Scorer

_TOGETHER = 35_000  # characters taken through the pipeline at once; more cost memory and gain little speed
_RELOADED: Memo[bytes, "Tagger"] = Memo(4)

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """Tags words with their senses. Get one from `gogi.load` or `gogi.train`; threads can share it.

    `labels` holds the labelled instances that it was trained on. It can be pickled, for a process pool.
    """

    manifest: Manifest
    dictionary: Dictionary
    scorer: Scorer
    encoder: Encoder | None = None
    labels: Sequence[Instance] = ()
    _reloading: list[object] = field(default_factory=list, init=False)

    def pickled_as(self, load: Callable[[], "Tagger"]) -> "Tagger":
        """Have another process call `load`, where that is quicker than sending it the whole model."""
        self._reloading[:] = os.urandom(8), load
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reloading:
            return _reloaded, (*self._reloading,)
        return Tagger, (self.manifest, self.dictionary, self.scorer, self.encoder, self.labels)

    def __repr__(self) -> str:
        return f"<Tagger for {self.manifest.language}, with the senses of {self.dictionary.name}>"

    @property
    def analyser(self) -> Language:
        return load_language(self.manifest.language)

    @property
    def edition(self) -> str | None:
        """The published dictionary whose senses it gives, such as ``JMdict 2026-03-11``, if there is one."""
        edition = training.dictionary if (training := self.manifest.training) else self.dictionary.edition
        return edition.name if edition.scheme != "own" or edition.language else None

    def tag(self, text: str, *, top: int | None = 3, everything: bool = False) -> Records:
        """Return a record, with its `top` best senses, for each of the dictionary's words in a text.

        A ready model leaves particles and other function words alone, unless `everything` is set.
        """
        expect("text", text, str, "one string; tag_passages takes many")
        return self.tag_passages([Passage(text)], top=top, everything=everything)[0]

    def rank(
        self, text: str, start: int, end: int, *, word: str | None = None, pos: str | None = None
    ) -> Record:
        """Return every sense of the word at ``text[start:end]``, best first.

        `word` names its entry and `pos` its part of speech or its tag (``NOUN``, ``NN``, ``n``), where known.
        """
        instance = Instance(word=word, text=text, start=start, end=end, pos=parse_pos(str(pos or ""), ""))
        return self.tag_instances([instance], top=None)[0]

    def tag_instances(self, instances: Iterable[Instance], *, top: int | None = 3) -> Records:
        """Return one record for each instance, in order. Their labels are not looked at."""
        _check_top(top)
        instances = _listed("instances", instances, Instance)
        found = self.records_of(self._targets_of(instances), top)
        records = Records()
        for instance, answer in zip(instances, found, strict=True):
            place = instance.start, instance.end, instance.surface
            record = answer or Record.unknown(*place, None)
            record.word = record.word or instance.word
            record.id = instance.id or None
            if record.kana and record.surface != instance.surface:  # the span leaves out an ending, or is odd
                rest = record.surface.removeprefix(instance.surface)
                record.kana = record.kana.removesuffix(rest) if record.kana[1:].endswith(rest) else None
            record.start, record.end, record.surface = place
            records.append(record)
        return records

    def embed(self, instances: Iterable[Instance]) -> Floats:
        """Return the encoder's vector for each instance's word in its context, as a row of unit length."""
        if self.encoder is None:
            raise InputError("this tagger has no encoder; train it with one, or use a ready model")
        targets = self._targets_of(_listed("instances", instances, Instance))
        return unit(self.encoder.encode([target.mention for target in targets])[:, 0])

    def _targets_of(self, instances: Sequence[Instance]) -> list[Target]:
        targets = targets_of(instances, self.analyser, self.dictionary)
        join_documents(instances, targets, self.manifest.context)
        return targets

    def tag_passages(
        self,
        passages: Sequence[Passage],
        *,
        top: int | None = 3,
        everything: bool = False,
        quote: bool = False,
    ) -> list[Records]:
        """Return the records of each passage, with its source and its offsets. Many at once is fastest.

        With `quote`, each record has its `sentence`.
        """
        _check_top(top)
        analyser, passages = self.analyser, _listed("passages", passages, Passage)
        records = [Records() for _ in passages]
        sentences = chain.from_iterable(map(self._sentences, passages, records))
        for batch in grouped(sentences, _TOGETHER, lambda sentence: len(sentence.text)):
            targets = [
                self._find(sentence.text, sentence.with_ruby(tokens, analyser), everything=everything)
                for sentence, tokens in zip(batch, analyser.tokenize([s.text for s in batch]), strict=True)
            ]
            for sentence, its_targets in zip(batch, targets, strict=True):
                for target in its_targets if sentence.passage.genre or sentence.window else ():
                    target.genre, target.window = sentence.passage.genre, sentence.window
            answers = iter(self.records_of(list(chain.from_iterable(targets)), top))
            for sentence, its_targets in zip(batch, targets, strict=True):
                sentence.add(islice(answers, len(its_targets)), quote)
        return records

    def _sentences(self, passage: Passage, records: Records) -> Iterator["_Sentence"]:
        clean, size = Clean(passage.text, passage.ruby), self.manifest.context
        spans = list(self.analyser.sentences(clean.text))
        windows = windows_in(clean.text, spans, size) if size else repeat(None)
        for (start, end), window in zip(spans, windows, strict=False):
            yield _Sentence(clean.text[start:end], start, window, clean, passage, records)

    def _find(self, text: str, tokens: list[Token], *, everything: bool) -> list[Target]:
        analyser, chosen = self.analyser, bool(self.manifest.training)
        found = analyser.find(text, tokens, self.dictionary, everything=everything or chosen)
        if everything and (unlisted := analyser.unlisted(text, tokens, found)):
            return sorted([*found, *unlisted], key=lambda target: (target.start, target.end))
        return found

    def records_of(
        self, targets: Sequence[Target], top: int | None, vectors: Floats | None = None
    ) -> list[Record | None]:
        """Return each target's record, placed in its own text, or `None` if the scorer rejects it.

        `vectors` spares the encoder, where the caller has one for each target that has candidates.
        """
        listed = [target for target in targets if target.senses]
        scores = self.scorer.score(listed, vectors) if listed else None
        found = ranked(listed, scores, top, self.analyser, self.dictionary, self.edition) if scores else []
        if len(listed) == len(targets):
            return found
        answers = iter(found)
        return [next(answers) if target.senses else unlisted(target) for target in targets]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a folder, which may be new, empty or an earlier model."""
        with writing(Path(folder), self.manifest) as partial:
            self.scorer.save(partial)
            if self.manifest.training:
                entries = list(map(entry_to_json, self.dictionary.values()))
                (partial / DICTIONARY).write_bytes(json_lines(entries))
                (partial / LABELS).write_bytes(json_lines(list(map(instance_to_json, self.labels))))


class _Sentence(NamedTuple):
    """A sentence, `start` characters into the clean text of a passage, and that passage's records."""

    text: str
    start: int
    window: Window | None
    clean: Clean
    passage: Passage
    records: Records

    def with_ruby(self, tokens: list[Token], analyser: Language) -> list[Token]:
        ruby = self.clean.ruby and self.clean.ruby_in(self.start, self.start + len(self.text))
        return analyser.with_ruby(tokens, ruby) if ruby else tokens

    def add(self, found: Iterable[Record | None], quote: bool) -> None:
        """Move records from the sentence to their places in the passage."""
        shift, clean, passage = self.start, self.clean, self.passage
        text, source, records = passage.text, passage.source, list(filter(None, found))
        self.records.extend(records)
        for record in records if quote else ():
            record.sentence = mark(self.text, record.start, record.end)
        start, end = clean.to_original(shift, shift + len(self.text))
        if text[start:end] == self.text and not passage.boundaries:  # as most are, with nothing cleaned away
            place, offset = passage.locate(start)
            for record in records:
                record.source, record.place = source, place
                record.start += offset
                record.end += offset
            return
        for record in records:
            start, end = clean.to_original(shift + record.start, shift + record.end)
            record.place, record.start = passage.locate(start)
            record.source, record.end, record.surface = source, record.start + end - start, text[start:end]


def _reloaded(key: bytes, load: Callable[[], Tagger]) -> Tagger:
    """Unpickle a tagger. A process pool sends it with every task, and a worker loads it once."""
    return _RELOADED[key] or _RELOADED.keep(key, load())


def _listed(name: str, items: Iterable[_Item], kind: type[_Item]) -> list[_Item]:
    expect(name, items, Iterable, f"a list of gogi.{kind.__name__}")
    listed = list(items)
    for item in listed:
        if not isinstance(item, kind):
            expect(f"one of the {name}", item, kind, f"a list of gogi.{kind.__name__}")
    return listed


def _check_top(top: int | None) -> None:
    if type(top) is not int:
        expect("top", top, Integral | None, "a whole number, or None for every sense")
    if top is not None and top < 1:
        raise InputError(f"top is {top}; give 1 or more, or None for every sense")
