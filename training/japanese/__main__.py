"""Rebuild the ready model ja, or with --fast ja-fast, which needs torch. Each takes a few minutes."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from gogi.features.encoder import load_encoder
from gogi.formats.instances import read_instances
from gogi.model.folder import READY, Manifest, writing
from gogi.model.lore import Lore, fingerprint
from gogi.model.material import Material
from gogi.model.training import MULTILINGUAL
from gogi.resources.compiled import open_dictionary
from gogi.text import load_analyser

from . import homographs, indices, senses
from .frequent import frequent_entries
from .weights import fit_weights

CORPORA = ("tatoeba", "wikinews", "wikipedia", "captions")


def held_out_sentences(data: Path) -> set[str]:
    """Return every development and test sentence of the benchmarks."""
    files = [file for part in ("dev", "test") for file in data.glob(f"tanaka-*/{part}.jsonl*")]
    return {instance.text for file in files for instance in read_instances(file)}


def build(data: Path, output: Path, work: Path | None = None) -> None:
    """Save the model in `output`. Given a folder to `work` in, teach a fast encoder there and use that."""
    analyser, encoder = load_analyser("ja"), load_encoder(MULTILINGUAL)
    corpus = [data / f"raw/{name}.txt.bz2" for name in CORPORA]
    held_out = held_out_sentences(data)
    indexed = indices.read(data / "tanaka/jpn_indices.tar.bz2", held_out)
    current, older = (open_dictionary(max(data.glob(f"JMdict*.{end}"))) for end in ("zip", "xml.gz"))
    uses = indices.uses(indexed, older)
    dictionary = indices.completed(current, older, uses)
    if work:
        from .fast import teach

        teach(encoder, corpus, dictionary, analyser, work)
        encoder = load_encoder(work)

    def seen(material: Material) -> Material:
        return material.without_window() if work else material

    found = homographs.survey(indexed, dictionary, analyser)
    weights = fit_weights(list(homographs.cases(found, dictionary)))
    classifiers = {}
    for material in map(seen, homographs.materials(found, dictionary, analyser, encoder)):
        classifier = senses.fit_compact(material)
        classifier.bias[:] -= np.log(material.answers.sum(0))  # the counts hold how common each entry is
        classifiers[f"{material.entry.word}/"] = [sense.id for sense in material.entry.senses], classifier

    labels = list(read_instances(data / "tanaka-words/train.jsonl.gz"))
    labels += indices.labels(uses, older, dictionary, {label.word for label in labels})
    # News is left out, since speed is measured on it.
    prose = [data / f"raw/{name}.txt.bz2" for name in ("aozora", "tatoeba", "wikipedia", "captions")]
    counts = homographs.counts_by_name(found)
    frequent = set() if work else frequent_entries(prose, dictionary, analyser, Lore(weights, counts))
    materials = senses.materials(labels, frequent, corpus, held_out, dictionary, analyser, encoder)
    cases, rng = [], np.random.default_rng(0)
    for material in map(seen, materials):
        classes = [fingerprint(sense.definition) for sense in material.entry.senses]
        classifiers[material.entry.word] = classes, senses.fit_compact(material)
        cases += senses.cases(material, rng)
    weights |= fit_weights(cases, variance=0.3)
    # Which senses have examples says much of a word with no labels, and the edition in use may have none.
    labelled = {label.word for label in labels}
    for word in classifiers.keys() & dictionary.keys() - labelled:
        shown = np.array([bool(sense.examples) for sense in dictionary[word].senses])
        classifiers[word][1].bias[:] += shown * weights["has example"] / weights["definitions"]

    manifest = Manifest(
        language="ja",
        analyser=analyser.version,
        scorer="glosses",
        encoder=encoder.checkpoint,
        settings={"fast": bool(work)},
    )
    with writing(output, manifest) as folder:
        Lore.pack(weights, counts, classifiers, labelled).save(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--output", type=Path, help="by default, the ready model's folder")
    parser.add_argument("--fast", action="store_true")
    arguments = parser.parse_args()
    with threadpool_limits(1, "blas"), TemporaryDirectory() as work:
        output = arguments.output or READY / ("ja-fast" if arguments.fast else "ja")
        build(arguments.data / "ja", output, Path(work) if arguments.fast else None)
