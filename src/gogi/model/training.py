"""Training: from a dictionary, labels and a corpus, any of which may be missing, to a tagger."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from threadpoolctl import threadpool_limits

from gogi import __version__
from gogi.corpus.expansion import harvest
from gogi.corpus.shards import Workers
from gogi.dictionary import Dictionary
from gogi.errors import InputError
from gogi.features.encoder import Encoder, Hardware, load_encoder
from gogi.formats.corpus import corpus_size, read_corpus
from gogi.formats.files import StrPath
from gogi.instance import Instance
from gogi.learn.linear import Learner
from gogi.model.auto import fit_auto
from gogi.model.classifiers import Classifiers
from gogi.model.folder import READY, Manifest
from gogi.model.inventory import read_inputs
from gogi.model.material import Source, gather
from gogi.model.methods import fit_published
from gogi.model.scorer import Scorer
from gogi.model.tagger import Tagger
from gogi.text import load_analyser

Method = Literal["auto", "maxent", "mhle", "cluster"]

MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42:10"
)
"""The default encoder for every language but English."""


class _Diet(NamedTuple):
    """How many corpus sentences a method takes for each example, and unlabelled for each word."""

    per_example: int
    per_word: int


# The papers' methods take their best published settings. Even where a method learns nothing from
# unlabelled sentences, novelty does.
_DIETS = {"auto": _Diet(5, 100), "maxent": _Diet(30, 100), "mhle": _Diet(1, 300), "cluster": _Diet(0, 100)}

_KINDS = ("labels", "examples", "expanded", "unlabelled")  # by source


def train(
    *,
    dictionary: StrPath | Dictionary | None = None,
    labels: StrPath | Iterable[StrPath | Instance] = (),
    corpus: StrPath | Iterable[StrPath] = (),
    words: Sequence[str] = (),
    language: str | None = None,
    method: Method = "auto",
    encoder: StrPath | None = None,
    key: StrPath | None = None,
    thesaurus: StrPath | None = None,
    parser: str | None = None,
    classifier: Learner = "maxent",
    seed: int = 0,
    encoding: str | None = None,
    device: str = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Tagger:
    """Return a tagger for the words of a dictionary, or of the labels if there is none.

    The arguments are those of ``gogi train``. `encoder` is a name on Hugging Face, a folder, ``fast``
    or ``none``; by default `auto` has one, and the papers' methods have none.
    """
    if method not in _DIETS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(_DIETS)}")
    if (thesaurus or parser) and method != "cluster":
        raise InputError(
            "a thesaurus and a parser serve the clustering paper's features; add --method cluster"
        )
    corpus = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    corpus_size(corpus)  # a mistyped path should fail before the work starts
    senses, given, language = read_inputs(dictionary, labels, words, language, key=key, encoding=encoding)
    analyser = load_analyser(language)
    model = choose_encoder(
        encoder or (None if method == "auto" else "none"), language, Hardware(device, jobs)
    )
    instances = collect(senses, given, corpus, language, method, seed, encoding, Workers(jobs, scheduler))
    materials = gather(instances, senses, analyser, model)
    scorer: Scorer
    with threadpool_limits(1, "blas"):  # the matrices are small
        if method == "cluster":
            from gogi.model.cluster_training import fit_clustered

            scorer = fit_clustered(
                materials,
                senses,
                analyser,
                model,
                thesaurus=thesaurus,
                parser=parser,
                classifier=classifier,
                seed=seed,
            )
        else:
            fit = fit_auto if method == "auto" else partial(fit_published, hybrid=method == "mhle", seed=seed)
            scorer = Classifiers(
                senses, {material.entry.word: fit(material) for material in materials}, model
            )
    counts = Counter(_KINDS[source] for rows in instances.values() for source, _ in rows)
    manifest = Manifest(
        language=language,
        analyser=analyser.version,
        scorer="clustered" if method == "cluster" else "classifiers",
        encoder=model.checkpoint if model else None,
        settings={"method": method, "seed": seed, "gogi": __version__, "instances": dict(counts)},
    )
    return Tagger(manifest, senses, scorer, model, given)


def choose_encoder(name: StrPath | None, language: str, hardware: Hardware | None = None) -> Encoder | None:
    """Return the encoder that a user named, or else the default for the language."""
    if name == "none":
        return None
    if name == "fast":
        if language not in ("en", "ja"):
            raise InputError("there is a fast encoder for en and ja only; name another, or none")
        name = READY / f"{language}-fast" / "encoder"
    default = READY / "en" / "encoder" if language == "en" else MULTILINGUAL
    return load_encoder(os.fspath(name or default), hardware)


def collect(
    dictionary: Dictionary,
    labels: Sequence[Instance],
    corpus: Sequence[StrPath],
    language: str,
    method: Method = "auto",
    seed: int = 0,
    encoding: str | None = None,
    workers: Workers | None = None,
) -> dict[str, list[tuple[Source, Instance]]]:
    """Return each word's labels, and the examples and corpus sentences that the method takes."""
    found = harvest(
        dictionary.values(),
        read_corpus(corpus, encoding=encoding) if corpus else (),
        language,
        **_DIETS[method]._asdict(),
        exact=method != "auto",
        exclude=(label.text for label in labels if corpus),
        seed=seed,
        workers=workers,
    )
    instances: dict[str, list[tuple[Source, Instance]]] = {word: [] for word in dictionary}
    for source, rows in {
        Source.LABEL: labels,
        Source.EXAMPLE: list(found.expanded) if method == "auto" else found.barren(),
        Source.EXPANDED: found.sentences(),
        Source.UNLABELLED: [each for sample in found.unlabelled.values() for each in sample],
    }.items():
        for instance in rows:
            instances[instance.word or ""].append((source, instance))
    return instances
