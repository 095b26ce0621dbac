"""A dictionary's entries from a file in any format, which is recognised by its content."""

from collections.abc import Iterator

from gogi.dictionary import Entry
from gogi.formats.files import StrPath, open_one
from gogi.formats.markup import root_of
from gogi.formats.sense_table import read_sense_table
from gogi.formats.senseval import read_lexelts


def read_entries(path: StrPath, *, encoding: str | None = None) -> Iterator[Entry]:
    """Yield a dictionary's entries, each once."""
    with open_one(path, encoding) as file:
        yield from read_lexelts(file) if root_of(file) else read_sense_table(file)
