"""The project's own data: model-written shares and examples for WordNet's senses."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..written import read_lines
from .data import Labelled, labeller
from .lexicon import Lexicon

EXAMPLES = Path(__file__).parent / "examples"
PAIRS = Path(__file__).parent / "pairs.txt"

_MARKED = re.compile(r"\[([^#]+)#(\d+)\]")
_HELD_OUT = 10  # the pairs of one word in this many are for development


class Written(NamedTuple):
    """Each sense's percentage of the uses of its lemma and part of speech, and the examples."""

    shares: dict[int, int]
    examples: list[Labelled]


def read_written(lexicon: Lexicon) -> Written:
    """Read and check the files, in which ``bank.n#2`` is the noun's second sense in WordNet 3.0."""
    written, totals, label = Written({}, []), Counter(), labeller(lexicon)
    for name, share, examples in read_lines(EXAMPLES):
        [sense] = lexicon.named(name)
        written.shares[sense] = share
        totals[name.partition("#")[0]] += share
        written.examples.extend(Labelled(text, [label(text, *span, [sense])]) for text, *span in examples)
    if wrong := [word for word, total in totals.items() if total != 100]:
        raise ValueError(f"the shares of {wrong[0]} do not add up to 100")
    return written


def read_pairs(lexicon: Lexicon) -> tuple[list[Labelled], list[Labelled]]:
    """Return the sentences that have a word in two senses: those for training, and those for development."""
    label, parts = labeller(lexicon), ([], [])
    for line in PAIRS.read_text("utf-8").splitlines():
        word, _, marked = line.partition(" ")
        text, labels = _MARKED.sub(r"\1", marked), []
        for found in _MARKED.finditer(marked):
            start = len(_MARKED.sub(r"\1", marked[: found.start()]))
            labels.append(label(text, start, start + len(found[1]), lexicon.named(f"{word}#{found[2]}")))
        parts[crc32(word.encode()) % _HELD_OUT == 0].append(Labelled(text, labels))
    return parts
