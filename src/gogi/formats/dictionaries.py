"""A dictionary's entries from a file in any format, which is recognised by its content."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from gogi.dictionary import Entry
from gogi.errors import InputError
from gogi.formats.files import File, StrPath, open_one, walk
from gogi.formats.iwanami import read_iwanami
from gogi.formats.jamdict import jamdict_edition, read_jamdict
from gogi.formats.jmdict import read_jmdict
from gogi.formats.lmf import read_lmf
from gogi.formats.markup import root_of
from gogi.formats.sense_table import read_sense_table
from gogi.formats.senseval import read_lexelts
from gogi.formats.wordnet import read_wordnet
from gogi.formats.yomitan import read_yomitan, yomitan_title

_XML_READERS: dict[str, Callable[[File], Iterator[Entry]]] = {
    r"<(!DOCTYPE )?JMdict\b": read_jmdict,
    r"<LexicalResource\b": read_lmf,
    r"<lexelt\b[^>]*>\s*<sense\b": read_lexelts,
    r"<entry\s[^>]*\bid\s*=": read_iwanami,
}
_EDITIONS = {
    r"JMdict created: (\S+)": r"JMdict \1",
    r"""<Lexicon\b(?=[^>]*\slabel="([^"]*)")[^>]*\sversion="([^"]*)\"""": r"\1 \2",
    r"(?m)^ +\d+ (WordNet \d[\d.]*) Copyright": r"\1",
}


def read_entries(path: StrPath, *, encoding: str | None = None) -> Iterator[Entry]:
    """Yield a dictionary's entries, each once."""
    seen = set()
    for entry in _recognise(path, encoding)[1]:
        if entry.word in seen:
            raise InputError(f"it has two entries named {entry.word}; merge them", str(path))
        seen.add(entry.word)
        yield entry
    if not seen:
        raise InputError("it has no entries; add a word and its senses", str(path))


def edition(path: StrPath, *, encoding: str | None = None) -> str:
    """Return a dictionary's own name and version, such as ``WordNet 3.0``, or else the name of its file."""
    return _recognise(path, encoding)[0]


def _recognise(path: StrPath, encoding: str | None) -> tuple[str, Iterator[Entry]]:
    """Return a dictionary's edition, and its entries, which are read only when they are asked for."""
    name = Path(path).name
    for file in walk(path, encoding):
        member = Path(file.name).name
        if file.parts and re.fullmatch(r"data\.(noun|verb|adj|adv)", member):
            return _edition(file) or "WordNet", read_wordnet(path)
        if file.parts and re.fullmatch(r"term_bank_\d+\.json", member):
            return yomitan_title(path), read_yomitan(path)
        if not file.parts and file.head.startswith(b"SQLite format 3\0"):
            return jamdict_edition(path), read_jamdict(path)
        name = (root_of(file) and _edition(file)) or name
    return name, _read_file(path, encoding)


def _edition(file: File) -> str | None:
    return next(
        (m.expand(name) for sign, name in _EDITIONS.items() if (m := re.search(sign, file.opening))), None
    )


def _read_file(path: StrPath, encoding: str | None) -> Iterator[Entry]:
    with open_one(path, encoding) as file:
        if not root_of(file):
            yield from read_sense_table(file)
        elif reader := next((r for sign, r in _XML_READERS.items() if re.search(sign, file.opening)), None):
            yield from reader(file)
        else:
            raise InputError(
                "this XML is no dictionary; give JMdict, WN-LMF, Senseval's or Iwanami", file.name
            )
