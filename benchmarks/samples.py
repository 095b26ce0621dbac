"""The lexical samples, as gogi's inputs."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from gogi import Instance, read_instances


class Sample(NamedTuple):
    train: list[Instance]
    test: list[Instance]
    dictionary: Path | None = None
    corpus: Path | None = None


def tanaka(data: Path) -> Sample:
    folder = data / "ja/tanaka-sample"
    train, test = (list(read_instances(folder / f"{part}.jsonl")) for part in ("train", "test"))
    return Sample(train, test, folder / "dictionary-phrases.csv", data / "ja/raw")


def senseval3(data: Path) -> Sample:
    folder = data / "en/senseval3"
    train = read_instances(folder / "EnglishLS.train")
    test = read_instances(folder / "EnglishLS.test.mod", key=folder / "EnglishLS.test.key")
    return Sample(list(train), list(test), folder / "Dictionary.xml", data / "en/raw")


def senseval2(data: Path) -> Sample:
    folder = data / "en/senseval2"
    train = read_instances(folder / "eng-lex-sample.training.xml")
    test = read_instances(folder / "eng-lex-samp.evaluation.xml", key=folder / "Senseval2.key")
    return Sample(list(train), list(test))


def coarse(data: Path) -> Sample:
    """CoarseWSD-20 has a folder a word, with a line an instance: the target's token number, then the text."""
    parts: dict[str, list[Instance]] = {"train": [], "test": []}
    for folder in zipfile.Path(data / "en/CoarseWSD-20.zip", "CoarseWSD-20/").iterdir():
        for part, instances in parts.items() if folder.is_dir() else ():
            lines, senses = (
                (folder / f"{part}.{kind}.txt").read_bytes().splitlines() for kind in ("data", "gold")
            )
            for line, sense in zip(lines, senses, strict=True):
                place, text = line.decode().split("\t")
                tokens = text.split(" ")
                start = sum(len(token) + 1 for token in tokens[: int(place)])
                end = start + len(tokens[int(place)])
                instances.append(
                    Instance(
                        word=folder.name,
                        text=text,
                        start=start,
                        end=end,
                        senses=(sense.decode(),),
                        pos="noun",
                    )
                )
    return Sample(parts["train"], parts["test"])
