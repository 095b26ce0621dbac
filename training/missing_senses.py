"""Fit the weights of `gogi.learn.novelty` or the constants of `gogi.learn.discovery`, and print them.

    python -m training.missing_senses [--data ../shared/data] novelty|discovery

The words are those of `training.default_method`, from Senseval-3 and tanaka-sample. Each is learned from half
of its labels, from ten, or from none: once whole, and once without each of its two next commonest senses.
Discovery goes by novelty, so fit that first.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from gogi.learn.discovery import FITTED, Constants, find_senses
from gogi.learn.novelty import DefinitionNovelty, Novelty
from gogi.scorers.classifiers import novelty_of, views
from gogi.scorers.word_data import Source, WordData

from .calibration import MISSING
from .default_method import words_of
from .search import coordinate_search

_FEWEST_USES, _PROPOSALS = 5, 3  # of a withheld sense; that a user reads


class Case(NamedTuple):
    """What is `known` of a word, some other `uses` of it, and which of those have the withheld sense."""

    known: WordData
    uses: WordData
    missing: np.ndarray


def cases_of(words: Sequence[WordData]) -> Iterator[Case]:
    for word in words:
        given, held = np.array_split(np.flatnonzero(word.sources == Source.LABEL), 2)
        uses = word.take(held)
        counts = uses.answers.sum(0)
        for sense in (None, *(each for each in np.argsort(-counts)[1:3] if counts[each] >= _FEWEST_USES)):
            kept = np.arange(len(counts)) != sense
            entry = structs.replace(
                word.entry, senses=tuple(s for s, k in zip(word.entry.senses, kept, strict=True) if k)
            )
            rest = replace(word, entry=entry, definitions=word.definitions[kept])
            others = np.flatnonzero(word.sources != Source.LABEL)
            for labels in (given, given[:10], given[:0]):
                rows = np.concatenate([labels, others])
                known = rest.take(rows[~word.answers[rows][:, ~kept].any(1)])
                yield Case(
                    replace(known, answers=known.answers[:, kept]), uses, ~uses.answers[:, kept].any(1)
                )


def fit_novelty(cases: Sequence[Case], sources: Sequence[Source]) -> tuple[float, ...]:
    """Return the weights of the detector that these sources lead to."""
    signs, missing = [], []
    for known, uses, absent in cases:
        detector = novelty_of(known.take(np.flatnonzero(np.isin(known.sources, sources))))
        if isinstance(detector, Novelty if sources else DefinitionNovelty):
            signs.append(detector.signs(views(uses.features, uses.vectors)))
            missing.append(absent)
    missing = np.concatenate(missing)
    weights = np.where(missing, MISSING / missing.mean(), (1 - MISSING) / (1 - missing.mean()))
    model = LogisticRegression(C=1e4).fit(np.vstack(signs), missing, weights)
    return tuple(np.append(model.coef_, model.intercept_).astype(float).round(1).tolist())


def fit_discovery(cases: Sequence[Case]) -> Constants:
    """Find the most withheld senses, with a proposal for the fewest words that lack none."""
    inputs = []
    for known, uses, _ in cases:
        shown = known.take(np.flatnonzero(known.sources <= Source.EXAMPLE))
        seen = views(uses.features + shown.features, np.concatenate([uses.vectors, shown.vectors]))
        tagged = novelty_of(known)(views(uses.features, uses.vectors))
        inputs.append(
            (seen, shown.answers.argmax(1), shown.sources == Source.LABEL, tagged, known.definitions[:, 1])
        )

    def rates(point: np.ndarray) -> tuple[float, float]:
        found, alarms = [], []
        for case, arguments in zip(cases, inputs, strict=True):
            findings = find_senses(*arguments, Constants(*point))[:_PROPOSALS]
            if case.missing.any():
                found.append(any(case.missing[each.members].mean() > 0.5 for each in findings))
            else:
                alarms.append(bool(findings))
        return np.mean(found), np.mean(alarms)

    start, steps = np.array(FITTED), np.array([0.5, 2, 0.25, 0.5])
    point = coordinate_search(lambda each: np.diff(rates(each))[0], start, steps, (1,), 0.01)
    print(
        "# found, and false alarms: {:.2f} {:.2f} before, {:.2f} {:.2f} after".format(
            *rates(start), *rates(point)
        )
    )
    return Constants(*point.tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("novelty", "discovery"))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    cases = [case for name in ("ENGLISH", "JAPANESE") for case in cases_of(words_of(name, arguments.data))]
    with threadpool_limits(1, "blas"):
        if arguments.part == "discovery":
            print(f"FITTED = {fit_discovery(cases)}")
        else:
            print(f"_BY_INSTANCES = {fit_novelty(cases, tuple(Source))}")
            print(f"_BY_DEFINITIONS = {fit_novelty(cases, ())}")


if __name__ == "__main__":
    main()
