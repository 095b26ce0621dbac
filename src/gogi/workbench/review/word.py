"""One word under review: its lines, encoded once, and the classifier that its labels give."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from gogi.corpus.shards import Workers
from gogi.dictionary import Dictionary, Entry, MemoryDictionary, Sense
from gogi.documents.reading import corpus_size
from gogi.encoders.encoder import Encoder
from gogi.errors import InputError
from gogi.files.opening import StrPath
from gogi.instance import Instance
from gogi.learn.arrays import Floats, softmax, stratified_folds
from gogi.model.inventory import UNLISTED
from gogi.model.tagger import Tagger
from gogi.model.training import collect
from gogi.scorers.classifiers import Classifier
from gogi.scorers.gaussian_process import fit_auto, regress
from gogi.scorers.word_data import Source, WordData, answers_of, definitions_of, gather, vectors_of
from gogi.workbench.discovery import Proposal, examine
from gogi.workbench.review.decisions import Place, digest, place
from gogi.workbench.review.notes import Notes, moved
from gogi.workbench.review.refusal import Conflict, Refusal
from gogi.workbench.review.usefulness import most_useful

POOL = 300
"""Corpus lines drawn for each word, to choose from."""

_READABLE = 80  # tokens

Rows = list[tuple[Source, Instance]]


def check_reviewable(tagger: Tagger, corpus: Sequence[StrPath]) -> None:
    if not (training := tagger.manifest.training) or training.method != "auto":
        raise InputError(
            "only a model from `gogi train` with the default method can be reviewed; train one on your words"
        )
    corpus_size(corpus)  # a mistyped path should fail before the work starts


def draw_rows(
    dictionary: Dictionary,
    labels: Sequence[Instance],
    corpus: Sequence[StrPath],
    language: str,
    *,
    seed: int = 0,
    encoding: str | None = None,
    workers: Workers | None = None,
) -> dict[str, Rows]:
    """Return what `train` would learn each word from, each use once, with a larger pool of lines."""
    rows = collect(
        dictionary, labels, corpus, language, seed=seed, encoding=encoding, workers=workers, pool=POOL
    )
    for word, own in rows.items():
        unique: dict[Place, tuple[Source, Instance]] = {}
        for source, line in own:
            unique.setdefault(place(line), (source, line))  # the most trusted source comes first
        rows[word] = list(unique.values())
    return rows


@dataclass(frozen=True, eq=False)
class WordReview:
    """`lines` has an instance for each row of `data`. A change returns a new object, so undo is free."""

    lines: Sequence[Instance]
    data: WordData
    skipped: frozenset[int] = frozenset()
    notes: Notes = field(default_factory=dict)

    @classmethod
    def of(cls, entry: Entry, rows: Rows, tagger: Tagger, skipped: Sequence[Instance] = ()) -> Self:
        """Analyse and encode a word's rows, as `tagger` does."""
        places = set(map(place, skipped))
        rows = [row for row in rows if row[0] == Source.EXAMPLE or place(row[1]) not in places]
        first, rows = len(rows), rows + [(Source.UNLABELLED, line) for line in skipped]
        dictionary = MemoryDictionary([entry], tagger.dictionary.edition)
        [data] = gather({entry.word: rows}, dictionary, tagger.analyser, tagger.encoder)
        return cls([line for _, line in rows], data, frozenset(range(first, len(rows))))

    @property
    def entry(self) -> Entry:
        return self.data.entry

    @cached_property
    def version(self) -> str:
        """A name for the word's senses, labels and skipped lines, which any decision changes."""
        decided = [self.lines[row] for row in (*self.rows(Source.LABEL), *self.skipped)]
        senses = [(sense.id, sense.definition) for sense in self.entry.senses]
        return digest(senses, sorted((line.text, line.start, line.senses) for line in decided))

    def rows(self, *sources: Source) -> list[int]:
        return [row for row, source in enumerate(self.data.sources.tolist()) if source in sources]

    @cached_property
    def classifier(self) -> Classifier:
        return fit_auto(self.data)

    @cached_property
    def probabilities(self) -> Floats:
        """Each line's probability of each sense."""
        return softmax(self.classifier.logits(self.data.features, self.data.vectors))

    def offer(self, count: int = 1) -> list[int]:
        """Return the corpus lines, neither labelled nor skipped, whose labels would teach most.

        Very long ones, which are mostly lists and tables, wait until the others are done.
        """
        rows = [row for row in self.rows(Source.EXPANDED, Source.UNLABELLED) if row not in self.skipped]
        readable = [row for row in rows if len(self.data.targets[row].tokens) <= _READABLE]
        candidates = np.array(readable if len(readable) >= count else rows)
        return most_useful(self.data, self.probabilities, candidates, count) if rows else []

    @cached_property
    def held_out(self) -> dict[int, int]:
        """For each label, the sense that five-fold cross-validation gives its line."""
        data, rows = self.data, np.array(self.rows(Source.LABEL), np.intp)
        folds = stratified_folds(data.answers[rows].argmax(1))
        guesses: dict[int, int] = {}
        for fold in set(folds.tolist()):
            hidden, sources = rows[folds == fold], data.sources.copy()
            sources[hidden] = Source.UNLABELLED
            rest = replace(data, sources=sources, answers=data.answers.copy())
            rest.answers[hidden] = 0
            logits = regress(rest).logits([data.features[row] for row in hidden], data.vectors[hidden])
            guesses |= dict(zip(hidden.tolist(), logits.argmax(1).tolist(), strict=True))
        return guesses

    def proposals(self, tagger: Tagger) -> tuple[Proposal, ...]:
        """Return what `discover` would propose from these lines. Each proposal's `rows` index `lines`."""
        if not (uses := self.rows(Source.UNLABELLED)):
            return ()
        mentions = [target.mention for target in self.data.targets] + definitions_of(self.entry)
        encoded = dict(zip(mentions, [*self.data.vectors, *self.data.definitions], strict=True))
        found = examine(tagger, self.entry, [self.lines[row] for row in uses], encoded).proposals
        return tuple(replace(each, rows=tuple(uses[row] for row in each.rows)) for each in found)

    def labelled(self, rows: Iterable[int], senses: tuple[str, ...]) -> Self:
        """Give these lines the senses or, with none, take away any label and never offer them again."""
        if unknown := set(senses).difference(sense.id for sense in self.entry.senses):
            raise Refusal("This word has no sense “{0}”.", min(unknown))
        rows, lines, sources = list(rows), list(self.lines), self.data.sources.copy()
        for row in rows:
            lines[row] = replace(lines[row], senses=senses)
        sources[rows] = Source.LABEL if senses else Source.UNLABELLED
        data = replace(self.data, sources=sources, answers=answers_of(self.entry, lines))
        skipped = self.skipped.difference(rows) if senses else self.skipped.union(rows)
        return replace(self, lines=lines, data=data, skipped=skipped)

    def unskipped(self, rows: Iterable[int]) -> Self:
        return replace(self, skipped=self.skipped.difference(rows))

    def revised(self, entry: Entry, successors: Mapping[str, str], encoder: Encoder | None) -> Self:
        """Change the word's senses. The lines of a sense that is gone follow it to its successor."""
        lines = [
            replace(line, senses=tuple(dict.fromkeys(successors.get(sense, sense) for sense in line.senses)))
            for line in self.lines
        ]
        definitions = vectors_of(definitions_of(entry), encoder)
        data = replace(self.data, entry=entry, answers=answers_of(entry, lines), definitions=definitions)
        return replace(self, lines=lines, data=data, notes=moved(self.notes, successors))

    def replayed(self, old: Self, new: Self) -> Self:
        """Make the change from `old` to `new` here, where other decisions may have been made since."""
        if self is old:
            return new
        rows = [row for row in range(len(self.lines)) if old._status(row) != new._status(row)]
        lines, sources = list(self.lines), self.data.sources.copy()
        for row in rows:
            lines[row], sources[row] = new.lines[row], new.data.sources[row]
        used = {sense for line in lines for sense in line.senses}
        edited = old._listed() != new._listed()
        # U comes and goes with its first label, so it stays while another has it.
        choices = [new] if edited else [new, self] if self.entry == old.entry else [self]
        base = next((each for each in choices if used <= {sense.id for sense in each.entry.senses}), None)
        overtaken = any(self._status(row) != old._status(row) for row in rows)
        if not base or overtaken or (edited and self._listed() != old._listed()):
            raise Conflict("A later decision in another tab builds on that one, so it stays as it is.")
        data = replace(base.data, sources=sources, answers=answers_of(base.entry, lines))
        skipped = self.skipped.difference(rows) | new.skipped.intersection(rows)
        return replace(base, lines=lines, data=data, skipped=skipped)

    def _status(self, row: int) -> tuple[object, ...]:
        return self.lines[row].senses, self.data.sources[row], row in self.skipped

    def _listed(self) -> list[Sense]:
        return [sense for sense in self.entry.senses if sense.definition != UNLISTED.get(sense.id)]
