"""WordNet as numbered senses and synsets."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gogi.dictionaries.wordnet import read_synsets
from gogi.dictionary import Pos, fold
from gogi.languages.english.inflection import OPEN_CLASSES, lemmas

_POS = dict(zip("nvar", OPEN_CLASSES, strict=True))


class WordSense(NamedTuple):
    key: str
    lemma: str
    pos: Pos
    synset: int
    rank: int
    tagged: int


class Lexicon:
    """Senses are numbered by lemma, part of speech and rank; synsets in the database's order."""

    def __init__(self, path: Path) -> None:
        self.synsets = list(read_synsets(path))
        number = {synset.id: n for n, synset in enumerate(self.synsets)}
        self.pointers = [[(symbol, number[to]) for symbol, to in s.pointers] for s in self.synsets]
        self.senses = sorted(
            {
                WordSense(member.key, fold(member.spelling), synset.pos, n, member.rank, member.count)
                for n, synset in enumerate(self.synsets)
                for member in synset.members
            },
            key=lambda sense: (sense.lemma, OPEN_CLASSES.index(sense.pos), sense.rank, sense.key),
        )
        self.by_key = {sense.key: n for n, sense in enumerate(self.senses)}
        self.by_lemma: dict[tuple[str, Pos], list[int]] = defaultdict(list)
        self.by_synset: list[list[int]] = [[] for _ in self.synsets]
        for n, sense in enumerate(self.senses):
            self.by_lemma[sense.lemma, sense.pos].append(n)
            self.by_synset[sense.synset].append(n)

    def numbers(self, keys: Iterable[str]) -> list[int]:
        """Return the senses with these keys, but for any that WordNet 3.0 lacks."""
        return [self.by_key[key] for key in keys if key in self.by_key]

    def named(self, name: str) -> list[int]:
        """Return the senses with a name such as ``take_off.v#2``, or ``cell.n#1,5`` for two."""
        word, _, numbers = name.rpartition("#")
        senses = self.by_lemma[word[:-2].replace("_", " "), _POS[word[-1]]]
        return [senses[int(number) - 1] for number in numbers.split(",")]

    def siblings(self, sense: int) -> list[int]:
        """Return the senses with this one's lemma and part of speech, itself among them."""
        return self.by_lemma[self.senses[sense].lemma, self.senses[sense].pos]

    def readings(self, form: str) -> list[int]:
        """Return the senses of every lemma that a folded word may be a form of."""
        return [
            sense
            for pos in OPEN_CLASSES
            for lemma in lemmas(form, pos)
            for sense in self.by_lemma.get((lemma, pos), ())
        ]

    def related(self, synset: int, *symbols: str) -> list[int]:
        return [to for symbol, to in self.pointers[synset] if symbol in symbols]

    def gloss(self, synset: int) -> str:
        words = ", ".join(member.spelling for member in self.synsets[synset].members[:4]).replace("_", " ")
        return f"{words}: {self.synsets[synset].definition}"
