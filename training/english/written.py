"""The project's own data: model-written shares and examples for WordNet's senses."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from gogi.languages.english.inflection import OPEN_CLASSES

from ..written import read_lines
from .data import Labelled, labeller
from .lexicon import Lexicon

EXAMPLES = Path(__file__).parent / "examples"

_POS = dict(zip("nvar", OPEN_CLASSES, strict=True))


class Written(NamedTuple):
    """Each sense's percentage of the uses of its lemma and part of speech, and the examples."""

    shares: dict[int, int]
    examples: list[Labelled]


def read_written(lexicon: Lexicon) -> Written:
    """Read and check the files, in which ``bank.n#2`` is the noun's second sense in WordNet 3.0."""
    written, totals, label = Written({}, []), Counter(), labeller(lexicon)
    for name, share, examples in read_lines(EXAMPLES):
        word, _, number = name.rpartition("#")
        sense = lexicon.by_lemma[word[:-2].replace("_", " "), _POS[word[-1]]][int(number) - 1]
        written.shares[sense] = share
        totals[word] += share
        written.examples.extend(Labelled(text, [label(text, *span, [sense])]) for text, *span in examples)
    if wrong := [word for word, total in totals.items() if total != 100]:
        raise ValueError(f"the shares of {wrong[0]} do not add up to 100")
    return written
