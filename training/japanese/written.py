"""The project's own data: model-written shares and examples, and model-labelled lines of the corpora."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gogi.dictionary import Dictionary, fold
from gogi.instance import Instance
from gogi.languages import load_language
from gogi.languages.japanese.kana import hiragana

from ..written import read_lines
from .corpora import Corpora

HOME = Path(__file__).parent

_IRREGULAR = {
    "する": "しさせす",
    "ずる": "じぜ",
    "くる": "きこ",
    "いい": "よ",
    "ない": "なまずぬんね",
    "ある": "な",
}


@dataclass
class Written:
    """Percentages for the senses of an entry, and for the entries under a spelling, with examples of each."""

    shares: dict[str, int] = field(default_factory=dict)
    spellings: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    examples: list[Instance] = field(default_factory=list)


def read_written(dictionary: Dictionary) -> Written:
    """Read and check the files. They number senses as the JMdict of jamdict-data does."""
    written, totals = Written(), Counter()
    for line in read_lines(HOME / "examples"):
        spelling, _, name = line.name.rpartition("=")
        word = name.partition("#")[0]
        senses = tuple(sense.id for sense in dictionary[word].senses if spelling or sense.id == name)
        if not senses:
            raise ValueError(f"JMdict has no sense {name}")
        (written.spellings[spelling] if spelling else written.shares)[name] = line.share
        totals[spelling or word] += line.share
        stems = _stems([spelling] if spelling else dictionary[word].keys)
        for text, start, end in line.examples:
            if not _plain(text[start:end]).startswith(stems):
                raise ValueError(f"the brackets of {text} do not hold the headword")
            written.examples.append(Instance(word=word, text=text, start=start, end=end, senses=senses))
    if wrong := [name for name, total in totals.items() if total != 100]:
        raise ValueError(f"the shares of {wrong[0]} do not add up to 100")
    return written


def _stems(spellings: Iterable[str]) -> tuple[str, ...]:
    """Return strings of which one starts every form of these spellings."""
    stems = set()
    for spelling in map(_plain, spellings):
        stems.add(re.sub("(?<=.)[うくぐすつぬぶむるいだ]$", "", spelling))
        stems.update(spelling[:-2] + stem for stem in _IRREGULAR.get(spelling[-2:], ""))
    return tuple(stems)


def _plain(text: str) -> str:
    return hiragana(fold(text))


def corpus_labels(name: str, corpora: Corpora) -> Iterator[Instance]:
    """Yield the labels in a file. Each line points to a corpus, a line of it, and a span of that."""
    analyser, rows = load_language("ja"), (HOME / f"labels/{name}.txt").read_text("utf-8").splitlines()
    for corpus, number, start, end, senses in map(str.split, rows):
        line, start, end = corpora.lines[corpus][int(number) - 1], int(start), int(end)
        left, right = next(span for span in analyser.sentences(line) if span[1] > start)
        span = {"start": start - left, "end": end - left}
        yield Instance(text=line[left:right], senses=tuple(senses.split("|")), genre=corpus, **span)
