"""The files of model-written shares and examples, which both languages have."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gogi.encoders.encoder import Mention

_LINE = re.compile(r"(\S+) (\d+)(?: (.+))?")
_EXAMPLE = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


class Line(NamedTuple):
    """The name of a sense, its percentage of its word's uses, and its examples."""

    name: str
    share: int
    examples: list[Mention]


def read_lines(folder: Path) -> Iterator[Line]:
    """Yield the lines of a folder's files, such as ``bank.n#2 30 on the [bank]|steep [banks]``."""
    for file in sorted(folder.glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            name, share, examples = _LINE.fullmatch(line).groups()
            parts = (_EXAMPLE.fullmatch(each).groups() for each in (examples.split("|") if examples else ()))
            yield Line(name, int(share), [(a + b + c, len(a), len(a + b)) for a, b, c in parts])
