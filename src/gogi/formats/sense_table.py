"""The dictionary table: a row a sense."""

from collections.abc import Iterator

from gogi.dictionary import Entry, Example, Sense
from gogi.errors import InputError
from gogi.formats.cells import parse_pos, split_list, unmark
from gogi.formats.files import File
from gogi.formats.table import Row, read_table


def read_sense_table(file: File) -> Iterator[Entry]:
    """Yield the entries of a table. A row with no word, as merged cells leave, belongs to the word above."""
    rows: dict[str, list[Row]] = {}
    word = pos = ""
    for row in read_table(file, ("word", "sense")):
        pos = row.get("pos") or ("" if row.get("word") else pos)
        word = row.get("word") or word
        if not word or not row.get("sense"):
            raise InputError(
                f"this row has no `{'sense' if word else 'word'}`; fill it in or delete the row", row.origin
            )
        rows.setdefault(word, []).append(Row(row.origin, row.cells | {"pos": pos}))
    for word, group in rows.items():
        senses: dict[str, Sense] = {}
        for row in group:
            if (name := row.get("sense")) in senses:
                raise InputError(
                    f"{word} already has a sense {name!r}; rename one or merge the rows", row.origin
                )
            examples = tuple(map(_example, split_list(row.get("examples"))))
            senses[name] = Sense(
                word, name, parse_pos(row.get("pos"), row.origin), row.get("definition"), examples
            )
        forms, readings = (split_list("|".join(row.get(c) for row in group)) for c in ("forms", "reading"))
        yield Entry(word, forms or (word,), tuple(senses.values()), readings)


def _example(marked: str) -> Example:
    text, spans = unmark(marked)
    return Example(text, spans[0] if spans else None)
