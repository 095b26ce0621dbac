"""Dictionaries whose examples teach, or test, matching a use with a definition that is new to the model."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from msgspec import structs

from gogi.corpus.examples import example_instances
from gogi.dictionary import Dictionary, Edition, Entry, Example, MemoryDictionary, Sense
from gogi.files.jsonl import read_objects
from gogi.files.opening import open_one
from gogi.instance import Instance
from gogi.languages import load_language
from gogi.scorers.word_data import definitions_of

from .biencoder.task import Part, Task, Use

_POS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_FORM_OF = re.compile(
    r"(?i)\b(plural|participle|tense|form|spelling|indicative|comparative|superlative) of\b"
)


class Sample(NamedTuple):
    """Entries with definitions alone, and their examples as labelled instances."""

    dictionary: MemoryDictionary
    instances: list[Instance]

    def part(self, name: str) -> list[Instance]:
        """Return the instances of the ``train``, ``dev`` or ``test`` words: eight in ten, one and one."""
        return [each for each in self.instances if part_of(each.word) == name]


def part_of(word: str) -> str:
    return {0: "dev", 1: "test"}.get(crc32(word.encode()) % 10, "train")


def wiktionary(data: Path) -> Sample:
    return _sample(_wiktionary_entries(data), "en")


def wiktionary_sentences(data: Path) -> list[str]:
    """Return all the examples of the training words, even those in which the analyser misses the word."""
    entries = (entry for entry in _wiktionary_entries(data) if part_of(entry.word) == "train")
    return [example.text for entry in entries for sense in entry.senses for example in sense.examples]


def _wiktionary_entries(data: Path) -> Iterator[Entry]:
    """Yield English Wiktionary's words, without the senses that only point to another word."""
    with open_one(data / "en/wiktionary-2023.jsonl.xz") as file:
        for _, row in read_objects(file):
            word, listed = (
                row["word"],
                [s for s in row.get("senses") or row["sense"] if not _FORM_OF.search(s["definition"])],
            )
            senses = (
                Sense(
                    word,
                    str(n),
                    s["pos"] if s["pos"] in _POS.values() else "other",
                    s["definition"],
                    tuple(map(Example, s["examples"])),
                )
                for n, s in enumerate(listed, 1)
            )
            yield Entry(word, (word,), tuple(senses))


def japanese_wordnet(data: Path) -> tuple[Sample, Sample]:
    """Return Japanese WordNet's words with its own definitions, and the same with WordNet's English ones."""
    facts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with open_one(data / "ja/wn-data-jpn.tab.xz") as file:
        for synset, kind, *values in (line.rstrip("\n").split("\t") for line in file.lines()):
            facts[synset][kind] += values[-1:]
    senses = defaultdict(list)
    for synset, known in facts.items():
        for lemma in dict.fromkeys(
            lemma.replace("+", "") for lemma in known["jpn:lemma"] if known["jpn:def"]
        ):
            examples = tuple(
                Example(text) for text in known["jpn:exe"] if lemma[: max(len(lemma) - 2, 1)] in text
            )
            senses[lemma].append(Sense(lemma, synset, None, "。".join(known["jpn:def"]), examples))
    japanese = _sample((Entry(word, (word,), tuple(own)) for word, own in senses.items()), "ja")
    english = (
        structs.replace(
            entry,
            senses=tuple(
                structs.replace(s, definition="; ".join(facts[s.id]["eng:def"])) for s in entry.senses
            ),
        )
        for entry in japanese.dictionary.values()
    )
    return japanese, Sample(MemoryDictionary(english, japanese.dictionary.edition), japanese.instances)


def _sample(entries: Iterable[Entry], language: str) -> Sample:
    """Keep the words that have several senses and an example in which the word is found."""
    analyser, kept, instances = load_language(language), [], []
    for entry in entries:
        if len(entry.senses) > 1 and (found := list(example_instances(entry, analyser))):
            kept.append(
                structs.replace(entry, senses=tuple(structs.replace(s, examples=()) for s in entry.senses))
            )
            instances += found
    return Sample(MemoryDictionary(kept, Edition(language=language)), instances)


def add_sample(task: Task, name: str, sample: Sample, by_word: float, by_text: float = 0.0) -> None:
    """Add the training words as labels, and the development words to be scored."""
    task.add(Part(name, "labels", by_word, by_text), uses_in(task, sample.dictionary, sample.part("train")))
    task.add(Part(name, "development"), uses_in(task, sample.dictionary, sample.part("dev")))


def uses_in(task: Task, dictionary: Dictionary, instances: Iterable[Instance]) -> Iterator[Use]:
    numbers: dict[str, tuple[int, ...]] = {}
    for each in instances:
        entry = dictionary[each.word]
        if each.word not in numbers:
            numbers[each.word] = task.define([text for text, _, _ in definitions_of(entry)])
        senses = numbers[each.word]
        right = tuple(n for n, sense in zip(senses, entry.senses, strict=True) if sense.id in each.senses)
        yield Use(each.text, each.start, each.end, senses, (0.0,) * len(senses), right)
