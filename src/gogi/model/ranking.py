"""From a batch's scores to its records."""

from collections.abc import Sequence
from itertools import compress, count, pairwise
from operator import attrgetter, ne

import numpy as np
from msgspec.structs import replace

from gogi.dictionary import Dictionary
from gogi.languages.language import Language, Target
from gogi.learn.arrays import Floats, limits_of, ranges, ranked_within
from gogi.record import Candidate, Record
from gogi.scorers.scorer import Scores, candidate_limits

SURE = 0.75
"""The least probability of a record whose status is ``ok``."""
NOVEL = 0.5
"""The novelty from which a record is ``unsure`` whatever its probability, since no sense seems to fit."""

_WORD = attrgetter("word")


def ranked(
    targets: Sequence[Target],
    scores: Scores,
    top: int | None,
    language: Language,
    dictionary: Dictionary,
    edition: str | None = None,
) -> list[Record | None]:
    """Return each target's record, placed in the target's own text, or `None` if the scorer rejected it."""
    limits = candidate_limits(targets)
    starts, sizes = limits[:-1], np.diff(limits)
    order = ranked_within(scores.probabilities, limits)
    shown = np.minimum(sizes, min(top, len(order))) if top else sizes
    chosen, firsts = order[ranges(starts, starts + shown)], limits_of(shown).tolist()
    owners = list(map(targets.__getitem__, np.arange(len(targets)).repeat(shown).tolist()))
    places: list[int] = (chosen - starts.repeat(shown)).tolist()
    senses = [owner.senses[place] for owner, place in zip(owners, places, strict=True)]
    candidates = [
        Candidate(sense.id, probability, sense.translation or sense.definition)
        for sense, probability in zip(senses, _rounded(scores.probabilities[chosen]), strict=True)
    ]

    words = list(map(_WORD, senses))
    leading = map(words.__getitem__, np.repeat(firsts[:-1], shown).tolist())
    rivals = list(compress(count(), map(ne, words, leading)))
    cited = language.cite([owners[place] for place in rivals], [words[place] for place in rivals], dictionary)
    for place, citation in zip(rivals, cited, strict=True):
        headword = senses[place].spelling or citation.headword
        candidates[place] = replace(candidates[place], headword=headword, reading=citation.reading)

    cited = language.cite(targets, [words[first] for first in firsts[:-1]], dictionary)
    # Python makes a call with more than 15 keywords far more slowly, so four fields are set afterwards.
    records = [
        Record(
            start=target.start,
            end=target.end,
            surface=target.text[target.start : target.end],
            kind=target.kind,
            word=(best := senses[first]).word,
            headword=best.spelling or citation.headword,
            reading=citation.reading,
            kana=citation.kana,
            inflection=citation.inflection,
            pos=best.pos,
            status="ok"
            if (probability := candidates[first].probability) >= SURE and novelty < NOVEL
            else "unsure",
            sense=best.id,
            probability=probability,
            novelty=novelty,
            candidates=tuple(candidates[first:last]),
        )
        for target, citation, (first, last), novelty in zip(
            targets, cited, pairwise(firsts), _rounded(scores.novelty), strict=True
        )
    ]
    for record, first in zip(records, firsts, strict=False):
        best = senses[first]
        record.synset, record.ili, record.category = best.synset, best.ili, best.category
        record.edition = edition
        if candidates[first].probability < scores.sure and best.is_bare:
            record.status = "unsure"
    kept: list[Record | None] = [*records]
    for number in scores.rejected:
        kept[number] = None
    return kept


def unlisted(target: Target) -> Record:
    """Return the record of a target without candidates."""
    record = Record.unknown(
        target.start, target.end, target.text[target.start : target.end], None, target.kind
    )
    record.kana, record.inflection = target.kana, target.inflection
    return record


def _rounded(values: Floats) -> list[float]:
    rounded: list[float] = values.astype(np.float64).round(4).tolist()
    return rounded
