"""Fit the constants of the default method, and print them for `gogi.scorers.hyperparameters`.

    python -m training.default_method [--data ../shared/data] [ENGLISH] [JAPANESE] [JMDICT] [GENERAL]

The search sets out from today's constants, and takes the likelihood of labels that an episode holds back.
ENGLISH has the training part of Senseval-3, JAPANESE the training and development parts of tanaka-sample, and
JMDICT the model-labelled development lines of `ja`. Each has its language's default encoder. GENERAL, for
other languages, has JAPANESE's words and their encoder.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields, replace
from itertools import cycle
from pathlib import Path

import numpy as np
from msgspec import structs
from threadpoolctl import threadpool_limits

from gogi.dictionaries.downloads import packaged_jmdict
from gogi.dictionary import MemoryDictionary
from gogi.languages import load_language
from gogi.learn.arrays import softmax
from gogi.model.inventory import read_inputs
from gogi.model.training import MULTILINGUAL, choose_encoder, collect
from gogi.scorers import hyperparameters
from gogi.scorers.gaussian_process import regress
from gogi.scorers.hyperparameters import Hyperparameters
from gogi.scorers.word_data import Source, WordData, gather

from .japanese.corpora import Corpora
from .japanese.written import corpus_labels
from .search import coordinate_search

Episode = tuple[WordData, WordData]
"""What is learned from, and the labels that are held back."""

_MOST_LABELS, _FEWEST_LABELS, _HELD_BACK = 100, 6, 50
_EVERYTHING, _NO_CORPUS, _LABELS = tuple(Source), (Source.LABEL, Source.EXAMPLE), (Source.LABEL,)
# The labels, the other sources, and whether there are definitions and an encoder. Each word takes a few.
_EPISODES = (
    (0, _EVERYTHING, True, True),
    (10, _EVERYTHING, True, True),
    (0, _LABELS, True, True),
    (50, _EVERYTHING, True, True),
    (0, _NO_CORPUS, True, True),
    (20, _LABELS, False, True),
    (3, _EVERYTHING, True, True),
    (0, _EVERYTHING, True, True),
    (10, _EVERYTHING, True, False),
    (3, _LABELS, True, True),
    (50, _LABELS, False, True),
)
_PER_WORD = 4
_ROUNDS = (1, 1, 0.5)
_POSITIVE = "vectors words phrases ngrams tags sentence constant without_encoder noise sharpness half_trust"


def words_of(name: str, data: Path) -> list[WordData]:
    """Return the encoded words of a set, with up to a hundred labels each."""
    if name == "JMDICT":
        jmdict, corpus = packaged_jmdict(), []
        labels = [
            replace(each, word=word, senses=each.senses[:1])
            for each in corpus_labels("development", Corpora(data / "ja"))
            if (word := each.senses[0].partition("#")[0]) in jmdict and len(jmdict[word].senses) > 1
        ]
        common = [
            word for word, count in Counter(each.word for each in labels).items() if count >= _FEWEST_LABELS
        ]
        dictionary, language = MemoryDictionary(map(jmdict.__getitem__, common), jmdict.edition), "ja"
    else:
        folder = data / ("en/senseval3" if name == "ENGLISH" else "ja/tanaka-sample")
        entries, *parts = (
            ("Dictionary.xml", "EnglishLS.train")
            if name == "ENGLISH"
            else ("dictionary-phrases.csv", "train.jsonl", "dev.jsonl")
        )
        dictionary, labels, language = read_inputs(folder / entries, [folder / part for part in parts])
        corpus = [folder.parent / "raw"]
    seen: Counter[str] = Counter()
    kept = []
    for label in map(labels.__getitem__, np.random.default_rng(0).permutation(len(labels))):
        seen[label.word] += 1
        kept += [label] if label.word in dictionary and seen[label.word] <= _MOST_LABELS else []
    instances = collect(dictionary, kept, corpus, language)
    encoder = choose_encoder(MULTILINGUAL if name == "GENERAL" else None, language)
    return list(gather(instances, dictionary, load_language(language), encoder))


def episodes_of(words: Sequence[WordData]) -> Iterator[Episode]:
    kinds, rng = cycle(_EPISODES), np.random.default_rng(0)
    for whole in words:
        for _, (count, sources, defined, encoded) in zip(range(_PER_WORD), kinds, strict=False):
            word, labels = whole, rng.permutation(np.flatnonzero(whole.sources == Source.LABEL))
            if not defined:
                senses = tuple(structs.replace(sense, definition="") for sense in word.entry.senses)
                word = replace(word, entry=structs.replace(word.entry, senses=senses))
            if not encoded:
                word = replace(word, vectors=word.vectors[..., :0], definitions=word.definitions[..., :0])
            given, held = np.split(labels, [min(count, len(labels) // 2)])
            others = np.flatnonzero(np.isin(word.sources, sources[1:]))
            yield word.take(np.concatenate([given, others])), word.take(held[:_HELD_BACK])


def measure(episodes: Sequence[Episode], constants: Hyperparameters) -> tuple[float, float]:
    """Return the mean negative log likelihood of the labels that were held back, and the accuracy."""
    losses, hits = [], []
    for known, held in episodes:
        classifier = regress(replace(known, hyperparameters=constants))
        chances, right = softmax(classifier.logits(held.features, held.vectors)), held.answers > 0
        losses += (-np.log((chances * right).sum(1) + 1e-6)).tolist()
        hits += right[np.arange(len(right)), chances.argmax(1)].tolist()
    return float(np.mean(losses)), float(np.mean(hits))


def fit(name: str, words: Sequence[WordData]) -> Hyperparameters:
    """JMDICT has few labels a word, and differs from JAPANESE only in how far the encoder is trusted."""
    start, episodes = getattr(hyperparameters, name), list(episodes_of(words))
    values = dict(zip((field.name for field in fields(start)), map(np.array, astuple(start)), strict=True))
    names = np.repeat(list(values), [value.size for value in values.values()])
    positive, point = np.isin(names, _POSITIVE.split()), np.concatenate([v.ravel() for v in values.values()])
    point[positive] = np.log(point[positive])
    steps = np.where(positive & (names != "sharpness"), 0.7, 0.16)
    steps *= np.isin(names, ["vectors", "definition"]) if name == "JMDICT" else 1

    def constants(point: np.ndarray) -> Hyperparameters:
        rounded = np.array(
            [float(f"{number:.2g}") for number in np.where(positive, np.exp(point), point.round(2))]
        )
        return Hyperparameters(
            **{n: _nested(rounded[names == n].reshape(v.shape)) for n, v in values.items()}
        )

    fitted = constants(
        coordinate_search(lambda p: measure(episodes, constants(p))[0], point, steps, _ROUNDS, 3e-4)
    )
    print(f"# loss and accuracy: {measure(episodes, start)} before, {measure(episodes, fitted)} after")
    return fitted


def _nested(array: np.ndarray) -> float | tuple:
    return tuple(map(_nested, array)) if array.ndim else float(array)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=["ENGLISH", "JAPANESE", "JMDICT", "GENERAL"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    for name in arguments.names:
        words = words_of(name, arguments.data)
        with threadpool_limits(1, "blas"):
            print(f"{name} = {fit(name, words)}", flush=True)


if __name__ == "__main__":
    main()
