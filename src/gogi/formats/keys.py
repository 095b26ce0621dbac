"""Key files: the senses of each instance, as gold answers or a system's."""

import re
from collections.abc import Container, Iterator
from urllib.parse import quote, unquote

from gogi.errors import InputError
from gogi.formats.files import File, StrPath, open_one
from gogi.formats.jsonl import first_object, name_of, read_objects, senses_of
from gogi.formats.table import first_row, read_table

Key = dict[str, dict[str, float]]
"""For each instance's id, its senses with their weights."""

_Line = tuple[str, str, dict[str, float]]
_WEIGHTED = re.compile(r"(.+)/([0-9]*\.?[0-9]+(?:[eE]-[0-9]+)?)")
_SPACE = r"[\s]|%(?=(?:20|09|0A|0D|25|C2%A0|E3%80%80))"


def read_key(path: StrPath, *, ids: Container[str] = (), encoding: str | None = None) -> Key:
    """Read lines of ``[word] id sense[/weight]...``, or the `id` and senses of JSON Lines or a table.

    Known `ids` settle whether the lines open with a word, where the file alone leaves it open.
    """
    key: Key = {}
    with open_one(path, encoding) as file:
        if first_object(file) is not None:
            lines = (_described(data, file.at(line)) for line, data in read_objects(file))
        elif first_row(file, ("id", "sense")):
            lines = (_described(dict(row.cells), row.origin) for row in read_table(file, ("id", "sense")))
        else:
            lines = (line for line in _lines(file, ids))
        for origin, name, senses in lines:
            if key.setdefault(name, senses) != senses:
                raise InputError(f"instance {name} is answered twice; give each instance its own id", origin)
    return key


def key_line(name: str, senses: list[str], word: str | None = None) -> str:
    """Return a line of a key file. White space inside a field is written as in a URL."""
    fields = [word, name, *senses] if word else [name, *senses]
    return " ".join(re.sub(_SPACE, lambda match: quote(match[0]), field) for field in fields) + "\n"


def _described(data: dict[str, object], origin: str) -> _Line:
    if not (name := name_of(data.get("id"), "id", origin)):
        raise InputError("there is no `id`; give each instance one", origin)
    return origin, name, dict.fromkeys(senses_of(data, origin), 1.0)


def _lines(file: File, ids: Container[str]) -> Iterator[_Line]:
    numbered = enumerate(file.text().replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    rows = {
        n: fields for n, line in numbered if (fields := line.partition("!!")[0].split()) and fields[0] != "#"
    }
    rows = {
        n: [re.sub(r"(?:%(?:20|09|0A|0D|25|C2%A0|E3%80%80))+", lambda m: unquote(m[0]), f) for f in row]
        for n, row in rows.items()
    }
    column = int(_opens_with_words(list(rows.values()), ids))
    for line, fields in rows.items():
        if len(fields) <= column:
            raise InputError("this line has no instance id; write `word id sense`", file.at(line))
        weighted = [
            (m[1], float(m[2])) if (m := _WEIGHTED.fullmatch(f)) else (f, 1.0) for f in fields[column + 1 :]
        ]
        yield file.at(line), fields[column], dict(weighted)


def _opens_with_words(rows: list[list[str]], ids: Container[str]) -> bool:
    first, second = ([row[column] for row in rows if len(row) > column] for column in (0, 1))
    if known := sum(name in ids for name in second) - sum(name in ids for name in first):
        return known > 0
    if 2 * sum(len(row) > 2 for row in rows) <= len(rows):
        return False
    return len(set(first)) < len(set(second)) or all(
        "%" not in name and (name.startswith(f"{word}.") or re.fullmatch(r".+\.[nvar]", word))
        for word, name in zip(first, second, strict=False)
    )
