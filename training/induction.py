"""Fit the weights by which sense induction merges clusters, and print them for `gogi.learn.induction`.

    python -m training.induction [--data ../shared/data]

The words are those of the training parts of Senseval-2, Senseval-3 (at its coarse grain) and
tanaka-sample. Each is taken whole, in a short sample, and with the uses of one sense alone. The script also
prints the scores on these same cases.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import samples
from gogi import Instance
from gogi.datasets.senseval import read_sense_map
from gogi.encoders.encoder import Hardware
from gogi.languages import load_language
from gogi.languages.targets import targets_of
from gogi.learn.induction import Clusters, MergeWeights
from gogi.metrics.purity import agreement
from gogi.model.inventory import read_inputs
from gogi.model.training import choose_encoder
from gogi.workbench.clustering import Inducer, encoded

SETS = {  # each with its language, and how many uses of a word are taken
    "Senseval-3": (samples.senseval3, "en", 110),
    "Senseval-2": (samples.senseval2, "en", 60),
    "tanaka-sample": (samples.tanaka, "ja", 50),
}
SHORT, FEWEST_OF_ONE_SENSE = 30, 25
ONE_SENSE_WEIGHT = 0.4  # of the cases with one sense, beside those with several
MARGINS = np.arange(-1, 2, 0.05)


class Case(NamedTuple):
    kind: tuple[str, bool]  # its set, and whether it has one sense
    clusters: Clusters
    senses: np.ndarray


def words_of(data: Path, name: str) -> Iterator[list[Instance]]:
    read, _, most = SETS[name]
    uses = [use for use in read(data).train if len(use.senses) == 1 and use.senses[0] not in ("U", "P")]
    random.Random(0).shuffle(uses)
    parents = read_sense_map(data / "en/senseval3/EnglishLS.sensemap")[0] if name == "Senseval-3" else {}
    words = defaultdict(list)
    for use in uses:
        [sense] = use.senses
        while parents.get(sense, sense) != sense:
            sense = parents[sense]
        words[use.word].append(replace(use, senses=(sense,)))
    for word, own in sorted(words.items()):
        if not (name == "Senseval-2" and word.endswith(".a")):
            yield list(map(in_sentence, own[:most])) if name.startswith("Senseval") else own[:most]


def in_sentence(use: Instance) -> Instance:
    """Cut a paragraph down to the sentence, which is what a concordance gives."""
    for start, end in load_language("en").sentences(use.text):
        if start <= use.start and use.end <= end:
            return replace(use, text=use.text[start:end], start=use.start - start, end=use.end - start)
    return use


def subsets(senses: np.ndarray) -> Iterator[np.ndarray]:
    commonest = [sense for sense, count in Counter(senses).most_common(2) if count >= FEWEST_OF_ONE_SENSE]
    for rows in np.arange(len(senses)), *(np.flatnonzero(senses == sense) for sense in commonest):
        yield rows
        if len(rows) >= 2 * SHORT:
            yield rows[:SHORT]


def read_cases(data: Path, name: str) -> tuple[list[Case], list[Case]]:
    """Return a set's cases without WordNet's posteriors, and with them."""
    language = SETS[name][1]
    encoder = choose_encoder(None, language)
    inducer, plain, listed = Inducer(encoder, Hardware()), [], []
    for uses in words_of(data, name):
        targets = targets_of(uses, load_language(language), read_inputs(None, uses, (), language)[0])
        views, senses = encoded(targets, encoder), np.array([use.senses[0] for use in uses])
        posteriors = inducer.posteriors(targets, views)
        for rows in subsets(senses):
            kind, own = (name, len(set(senses[rows])) == 1), [view[rows] for view in views]
            plain.append(Case(kind, Clusters(own), senses[rows]))
            if posteriors is not None:
                listed.append(Case(kind, Clusters(own, posteriors[rows]), senses[rows]))
    return plain, listed


def pairs(case: Case, weights: MergeWeights | None) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield pairs of clusters as their features, how alike their senses are, and how much they matter.

    These are the pairs that `weights` would merge, or without any, all pairs of the first clusters.
    """
    clusters = case.clusters
    senses = np.unique(case.senses[clusters.sample], return_inverse=True)[1]
    counts = np.zeros((clusters.first.max() + 1, senses.max() + 1))
    np.add.at(counts, (clusters.first, senses), 1)
    for groups in [step for step, _ in clusters.merges(weights)] if weights else [np.eye(len(counts))]:
        if len(groups) > 1:
            features, held = clusters.features(groups), groups @ counts
            left, right = np.triu_indices(len(groups), 1)
            sizes, directions = held.sum(1), held / np.linalg.norm(held, axis=1, keepdims=True)
            alike = np.minimum((directions[left] * directions[right]).sum(1), 1)
            matter = np.sqrt(sizes[left] * sizes[right]) / sizes.sum()
            chosen = [(features @ weights).argmax()] if weights else slice(None)
            yield features[chosen], alike[chosen], matter[chosen] / len(alike[chosen])


def fit(cases: list[Case], names: list[str]) -> MergeWeights:
    """Fit by likelihood on the merges that the last fit makes, then set the constant by adjusted Rand."""
    kinds = Counter(case.kind for case in cases)
    worth = np.array([(ONE_SENSE_WEIGHT if case.kind[1] else 1) / kinds[case.kind] for case in cases])
    columns, weights, seen = [MergeWeights._fields.index(name) for name in names], None, []
    for _ in range(3):
        for case, share in zip(cases, worth, strict=True):
            seen += [
                (rows[:, columns], alike, share * matter) for rows, alike, matter in pairs(case, weights)
            ]
        rows, alike, matter = map(np.concatenate, zip(*seen, strict=True))
        model = LogisticRegression(C=3000, solver="newton-cholesky").fit(
            np.vstack([rows, rows]), np.repeat([1, 0], len(rows)), np.r_[matter * alike, matter * (1 - alike)]
        )
        weights = MergeWeights(**dict(zip(names, model.coef_[0], strict=True)), constant=model.intercept_[0])
    scores = np.array([scores_by_margin(case, weights) for case in cases])
    best = np.convolve(worth @ scores, np.ones(5), "same").argmax()  # the middle of a plateau, not a spike
    for name, single in sorted(kinds):
        own = scores[[case.kind == (name, single) for case in cases], best]
        print(f"# {name}, {len(own)} cases: {'left whole' if single else 'adjusted Rand'} {own.mean():.3f}")
    weights = weights._replace(constant=weights.constant - MARGINS[best])
    return MergeWeights(*np.round(weights, 2).tolist())


def scores_by_margin(case: Case, weights: MergeWeights) -> list[float]:
    """Return the adjusted Rand index if merging stops at the log odds of each of `MARGINS`."""
    steps = list(case.clusters.merges(weights))
    stops = [next(n for n, (_, odds) in enumerate(steps) if odds < margin) for margin in MARGINS]
    scores = {stop: agreement(case.senses, case.clusters.assign(steps[stop][0])).ari for stop in set(stops)}
    return [scores[stop] for stop in stops]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    plain, listed = defaultdict(list), []
    for name, (_, language, _) in SETS.items():
        without, with_posteriors = read_cases(data, name)
        plain[language] += without
        listed += with_posteriors
    for title, cases, names in [
        ("ENGLISH_LISTED", listed, ["target", "context", "posteriors"]),
        ("ENGLISH_UNLISTED", plain["en"], ["target", "context"]),
        ("JAPANESE", plain["ja"], ["target", "context"]),
        ("ANY_ENCODER", plain["en"] + plain["ja"], ["separation"]),
    ]:
        print(f"{title} = {fit(cases, [*names, 'smallness'])}", flush=True)


if __name__ == "__main__":
    main()
