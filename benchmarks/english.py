"""Accuracy and calibration of the ready English models on the all-words sets of Raganato et al. (2017).

    python benchmarks/english.py [--data ../shared/data] [--set ALL|semeval2007] [MODEL]...

"Given" answers each instance with its lemma and part of speech. "Raw" tags each bare document as one
paragraph: an instance takes the record that overlaps it most, or of a word and its phrase the word. One that
no record overlaps counts against recall alone. "Alone" hides a sentence's neighbours.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from gogi.datasets.instances import read_instances
from gogi.instance import Instance
from gogi.metrics.senseval import score
from gogi.model.evaluation import calibration_error
from gogi.model.loading import load
from gogi.model.tagger import Tagger
from gogi.record import Record


def raw_records(tagger: Tagger, instances: Sequence[Instance], joint: str = " ") -> list[Record | None]:
    answers = []
    for _, own in groupby(instances, lambda instance: instance.id.rsplit(".", 2)[0]):
        text, spans = "", []
        for sentence, uses in groupby(own, lambda instance: instance.text):
            spans += [(len(text) + use.start, len(text) + use.end) for use in uses]
            text += sentence + joint
        records = tagger.tag(text)
        starts, ends = np.array([(record.start, record.end) for record in records]).T
        for start, end in spans:
            overlaps = np.minimum(ends, end) - np.maximum(starts, start)
            best = np.lexsort((ends - starts, -overlaps))[0]
            answers.append(records[best] if overlaps[best] > 0 else None)
    return answers


def by_key(tagger: Tagger, instances: Sequence[Instance]) -> list[Record]:
    """Answer with Princeton's sense keys, where the dictionary has ids of its own."""
    records = tagger.tag_instances(instances)
    for record in filter(lambda record: record.sense, records):
        record.sense = next(s.key for s in tagger.dictionary[record.word].senses if s.id == record.sense)
    return records


def first_sense(tagger: Tagger, instance: Instance) -> str:
    return next(sense.id for sense in tagger.dictionary[instance.word].senses if sense.pos == instance.pos)


def row(name: str, instances: Sequence[Instance], records: Sequence[Record | None]) -> str:
    pairs = [
        (each, record) for each, record in zip(instances, records, strict=True) if record and record.sense
    ]
    result = score({each.id: (record.sense,) for each, record in pairs}, {i.id: i.senses for i in instances})
    right = np.array([record.sense in each.senses for each, record in pairs])
    sure = np.array([record.status == "ok" for _, record in pairs])
    error = calibration_error([record.probability for _, record in pairs], right.tolist())
    figures = result.precision, result.recall, result.f1, 100 * sure.mean(), 100 * right[sure].mean()
    return f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} | {error:.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=["en", "en-fast"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--set", default="ALL", choices=["ALL", "semeval2007"])
    arguments = parser.parse_args()
    stem = arguments.data / "en" / "raganato" / arguments.set
    instances = list(read_instances(f"{stem}.data.xml", key=f"{stem}.gold.key.txt"))
    print(f"| {arguments.set} | Precision | Recall | F1 | `ok`, % | Right among `ok` | Calibration error |")
    print("|---" * 7 + "|")
    for model in arguments.models:
        tagger = load(model)
        given = tagger.tag_instances(instances)
        rare = [n for n, each in enumerate(instances) if first_sense(tagger, each) not in each.senses]
        alone = [replace(each, document=None) for each in instances]
        later = load(model, dictionary=arguments.data / "en/english-wordnet-2024.xml.gz")
        print(row(f"`{model}`, given", instances, given))
        print(row("… where the first sense is wrong", [instances[n] for n in rare], [given[n] for n in rare]))
        print(row("… each sentence alone", instances, tagger.tag_instances(alone)))
        print(row("… with Open English WordNet", instances, by_key(later, instances)))
        print(row(f"`{model}`, raw", instances, raw_records(tagger, instances)))
        print(row("… each sentence alone", instances, raw_records(tagger, instances, "\n\n")), flush=True)


if __name__ == "__main__":
    main()
