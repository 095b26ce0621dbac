"""JSON Lines, and the JSON forms of entries and instances."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from gogi.dictionary import Entry, Example, Sense
from gogi.errors import InputError
from gogi.formats.cells import column_names, parse_pos, split_list, unmark, utf8
from gogi.formats.files import File
from gogi.instance import Instance

_ENCODER = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())  # numpy's numbers too
_DECODER = json.JSONDecoder(strict=False)
_NEXT_OBJECT = re.compile(r"[^\s,\[\]]")


def first_object(file: File) -> dict[str, Any] | None:
    """Return the first object by column name, or None if this is not JSON; the file stays unread."""
    if not (match := re.match(r'\s*(?:\[\s*)?(?=\{\s*")', file.opening)):
        return None
    try:
        return _by_column(_DECODER.raw_decode(file.opening, match.end())[0])
    except (ValueError, RecursionError):  # Longer than the opening, or damaged, as reading it will say.
        return _by_column(dict.fromkeys(re.findall(r'[{,]\s*"(\w+)"\s*:', file.opening.partition("}")[0])))


def read_objects(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object by column name, with its line. Indented objects, or an array of them, do as well."""
    if re.match(r"\s*(\[|\{\s*[\r\n])", file.opening):
        text, end, line = file.text(), 0, 1
        while start := _NEXT_OBJECT.search(text, end):
            line += text.count("\n", end, start.start())
            value, end = _decode(text, start.start(), file, line)
            yield line, value
            line += text.count("\n", start.start(), end)
        return
    for line, text in enumerate(file.lines(), 1):
        if text := text.strip().lstrip("\ufeff"):
            value, end = _decode(text, 0, file, line)
            if text[end:] not in ("", ","):
                raise InputError(
                    "more follows the object; put each object on a line of its own", file.at(line)
                )
            yield line, value


def json_lines(values: Sequence[object]) -> bytes:
    """Return each value as a line of UTF-8 JSON."""
    try:
        return _ENCODER.encode_lines(values)
    except UnicodeEncodeError:  # A lone surrogate, as in a file name that is not UTF-8.
        plain = msgspec.to_builtins(values, enc_hook=_ENCODER.enc_hook)
        return utf8(
            "".join(json.dumps(each, ensure_ascii=False, separators=(",", ":")) + "\n" for each in plain)
        )


def json_line(value: object) -> bytes:
    return json_lines([value])


def entry_to_json(entry: Entry) -> dict[str, Any]:
    """Return an entry as plain data, without its empty fields."""
    senses = [
        _filled(
            id=sense.id,
            pos=sense.pos,
            definition=sense.definition,
            examples=[[example.text, *(example.span or ())] for example in sense.examples],
            forms=sense.forms,
            tags=sense.tags,
        )
        for sense in entry.senses
    ]
    return _filled(
        word=entry.word, forms=entry.forms, readings=entry.readings, common=entry.common, senses=senses
    )


def entry_from_json(data: Mapping[str, Any]) -> Entry:
    """Return the entry that `entry_to_json` described."""
    word = data["word"]
    senses = [
        Sense(
            word,
            sense["id"],
            sense.get("pos"),
            sense.get("definition", ""),
            tuple([Example(text, tuple(span) or None) for text, *span in sense.get("examples", ())]),
            tuple(sense.get("forms", ())),
            tuple(sense.get("tags", ())),
        )
        for sense in data.get("senses", ())
    ]
    forms, readings, common = (tuple(data.get(name, ())) for name in ("forms", "readings", "common"))
    return Entry(word, forms, tuple(senses), readings, common)


def instance_to_json(instance: Instance) -> dict[str, Any]:
    """Return an instance as a line of a labels file has it."""
    names = ("id", "word", "text", "start", "end", "senses", "pos", "genre")
    return _filled(**{name: getattr(instance, name) for name in names})


def instance_from_json(data: Mapping[str, Any], origin: str = "") -> Instance:
    """Return the instance that an object or a table's row describes. Brackets can replace the offsets."""
    text = text_of(data, origin)
    if all(str(data.get(name)).strip() in ("None", "") for name in ("start", "end")):
        text, spans = unmark(text)
        if len(spans) != 1:
            remedy = r"write other brackets as \[ and \]" if spans else "or give `start` and `end`"
            raise InputError(f"the text marks {len(spans)} words; put [brackets] round one, {remedy}", origin)
        [(start, end)] = spans
    else:
        start, end = _offset(data, "start", origin), _offset(data, "end", origin)
    return Instance(
        id=name_of(data.get("id"), "id", origin),
        word=name_of(data.get("word"), "word", origin) or None,
        text=text,
        start=start,
        end=end,
        senses=senses_of(data, origin),
        pos=parse_pos(name_of(data.get("pos"), "pos", origin), origin),
        genre=name_of(data.get("genre"), "genre", origin) or None,
        origin=origin,
    )


def text_of(data: Mapping[str, Any], origin: str) -> str:
    """Return an object's text, with U+FFFD for each lone surrogate, which no analyser takes."""
    if not isinstance(text := data.get("text"), str):
        raise InputError("there is no `text`; add it, as a string", origin)
    return utf8(text).decode()


def senses_of(data: Mapping[str, Any], origin: str) -> tuple[str, ...]:
    """Return an object's senses: a list, or one string with bars."""
    senses = data.get("senses", data.get("sense"))
    if isinstance(senses, list | tuple):
        return tuple(dict.fromkeys(filter(None, (name_of(sense, "senses", origin) for sense in senses))))
    return split_list(name_of(senses, "senses", origin))


def name_of(value: object, field: str, origin: str) -> str:
    """Return a string or a number as a name, and null as ``""``."""
    if isinstance(value, dict | list | bool):
        raise InputError(f"`{field}` holds a {type(value).__name__}; give a string", origin)
    if isinstance(value, float) and (value.is_integer() or value != value):  # pandas writes both.
        value = int(value) if value == value else None
    return "" if value is None else utf8(str(value).strip()).decode()


def _offset(data: Mapping[str, Any], name: str, origin: str) -> int:
    with suppress(ValueError):  # Spreadsheets and pandas write 14.0, or 14,0.
        if (number := float(re.sub(",0?0$", "", str(data.get(name))))).is_integer():
            return int(number)
    raise InputError(f"`{name}` is {data.get(name)!r:.40}; give a whole number of characters", origin)


def _decode(text: str, start: int, file: File, line: int) -> tuple[dict[str, Any], int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        line += text.count("\n", start, getattr(error, "pos", start))
        raise InputError(
            f"this is not JSON ({getattr(error, 'msg', 'too large')}); mend the line", file.at(line)
        ) from None
    if not isinstance(value, dict):
        raise InputError('this is not an object; write {"text": ...}', file.at(line))
    return _by_column(value), end


def _by_column(value: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(column_names(tuple(value)), value.values(), strict=True))


def _filled(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value or value == 0}
