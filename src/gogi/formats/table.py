"""Tables (CSV, TSV, workbooks) as spreadsheets save them, and tables in which text stays text."""

import csv
import datetime
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gogi.dictionary import Pos
from gogi.errors import InputError
from gogi.formats.atomic import atomic_write
from gogi.formats.files import LARGEST_WHOLE, LONGEST_LINE, File, StrPath, check_expansion, intact

Cell = str | int | float | None

MOST_CELLS = 20_000_000
"""Rows times columns of a worksheet, empty cells included."""

_DEEPEST_HEADER = 50
_SPELLINGS = {
    "word": "words, headword, lemma, entry, 見出し語, 見出し, 単語, 語, 対象語",
    "forms": "form, spellings, spelling, 表記, 語形",
    "reading": "readings, 読み, よみ, 読み方",
    "pos": "part of speech, 品詞",
    "sense": "senses, sense id, sense ids, label, 語義, 語義id, 語義番号",
    "definition": "definitions, gloss, 語釈, 語釈文, 定義, 定義文, 意味",
    "examples": "example, 用例, 例文",
    "text": "sentence, context, 本文, 文, 文脈, テキスト",
    "id": "番号",
    "start": "開始, 開始位置",
    "end": "終了, 終了位置",
    "genre": "ジャンル",
}
_COLUMNS = {other: name for name, others in _SPELLINGS.items() for other in (name, *others.split(", "))}
_POS_NAMES: dict[Pos, str] = {
    "noun": "noun n nn nns nnp propn 名詞 名",
    "verb": "verb v vb vt vi 動詞 動 自動詞 他動詞",
    "adjective": "adjective adj a j s jj 形容詞 形容動詞 形状詞 形 形動",
    "adverb": "adverb adv r rb 副詞 副",
    "other": "other pronoun pron preposition prep adp conjunction conj interjection interj particle prt determiner det "
    "auxiliary aux prefix suffix phrase idiom exp その他 代名詞 助詞 助動詞 連体詞 接続詞 感動詞 接頭辞 接尾辞 連語 慣用句",
}
_POS = {name: pos for pos, names in _POS_NAMES.items() for name in names.split()}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_ESCAPED = re.compile(r"\\([\[\]［］\\])")
_PIECE = re.compile(
    _ESCAPED.pattern + r"|[\[［]((?:\\.|[^\[\]［］\\]){1,200}+)[\]］]|([^\[［\\]+|.)", re.DOTALL
)


class Row(NamedTuple):
    """The cells of a row by column name, and where it stands. An empty cell is ``""``."""

    origin: str
    cells: dict[str, str]

    def get(self, column: str) -> str:
        """Return a cell without the white space around it."""
        return self.cells.get(column, "").strip()


def column_name(heading: str) -> str:
    """Return the name that a heading stands for.

    >>> column_name(" Part_of_Speech "), column_name("見出し語"), column_name("Notes")
    ('pos', 'word', 'notes')
    """
    name = re.sub(r"[\s_\-]+", " ", unicodedata.normalize("NFKC", heading).lower()).strip(" \ufeff")
    return _COLUMNS.get(name, name)


def read_table(file: File, required: Sequence[str]) -> Iterator[Row]:
    """Yield the rows below the first row that names the `required` columns, on every sheet that has one."""
    found = False
    for place, rows in _worksheets(file) if file.is_document else _delimited(file, required):
        for number, headings in islice(rows, _DEEPEST_HEADER):
            if _is_header(headings, required):
                found = True
                yield from _rows(place, number, headings, rows)
                break
    if not found:
        names = " and ".join(f"`{name}`" for name in required)
        raise InputError(f"no header row names {names}; add one above the data", file.name)


def first_row(file: File, required: Sequence[str]) -> Row | None:
    """Return the first row of a table with the `required` columns, leaving the file unread."""
    try:
        if file.is_document:
            return next(read_table(file, required), None)
        delimiter = _delimiter(file.opening, required)
        rows = enumerate(csv.reader(io.StringIO(file.opening, newline=""), delimiter=delimiter or ","), 1)
        header = next((row for _, row in rows if _is_header(row, required)), None) if delimiter else None
        return (header and next(_rows(file.name, 0, header, rows), None)) or None
    except (InputError, csv.Error):
        return None


def split_list(cell: str) -> tuple[str, ...]:
    """Return the items of a cell, which bars or line breaks separate."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[|｜\r\n]", cell)))))


def parse_pos(name: str, origin: str) -> Pos | None:
    """Return the part of speech with this name or usual abbreviation, or None for no name."""
    key = unicodedata.normalize("NFKC", name).lower().strip(" .")
    if key and (key := re.split(r"[-.,( ]", key)[0]) not in _POS:
        raise InputError(f"{name!r} is no part of speech; use noun, verb, adjective, adverb or other", origin)
    return _POS.get(key)


def mark(text: str, start: int, end: int) -> str:
    r"""Put brackets round ``text[start:end]``, escaping those that the text has.

    >>> print(mark("a bank [sic]", 2, 6))
    a [bank] \[sic\]
    """
    before, inside, after = (
        re.sub(r"([\[\]［］\\])", r"\\\1", s) for s in (text[:start], text[start:end], text[end:])
    )
    return f"{before}[{inside}]{after}"


def unmark(marked: str) -> tuple[str, list[tuple[int, int]]]:
    """Return a text without its brackets, and the span of each word that they marked.

    >>> unmark("電話を［かける］")
    ('電話をかける', [(3, 6)])
    """
    text, spans = "", []
    for escaped, inside, plain in _PIECE.findall(marked):
        if inside.strip():
            spans.append((len(text), len(text) + len(inside := _ESCAPED.sub(r"\1", inside))))
        text += escaped or inside or plain
    return text, spans


def write_table(path: StrPath, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a workbook (``.xlsx``), TSV (``.tsv``) or else CSV, in which no text runs as a formula."""
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, {"Sheet1": (columns, rows)})
        return
    with atomic_write(path) as file:
        # Without the byte order mark, Excel reads UTF-8 in the system's encoding.
        file.write(b"\xef\xbb\xbf" + csv_bytes([columns, *rows], "\t" if suffix == ".tsv" else ","))


def write_workbook(
    path: StrPath, sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]]
) -> None:
    """Write a workbook with a sheet for each title's columns and rows."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        # Cells of the text format keep what is typed into them: a sense 1-2 does not become a date.
        heading, text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for title, (columns, rows) in sheets.items():
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for y, row in enumerate([columns, *rows]):
                for x, cell in enumerate(row):
                    if cell is None or cell == "":
                        failed = sheet.write_blank(y, x, None, text)
                    elif isinstance(cell, str):
                        failed = sheet.write_string(y, x, utf8(cell).decode(), text if y else heading)
                    else:
                        failed = sheet.write_number(y, x, cell)
                    if failed:
                        raise InputError(
                            f"row {y + 1} does not fit in a worksheet; write CSV instead", str(path)
                        )
            sheet.autofit(600)
    with atomic_write(path) as file:
        file.write(content.getvalue())


def csv_bytes(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> bytes:
    """Return rows as CSV. Text that a spreadsheet would run gets an apostrophe, which `read_table` removes."""
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return utf8(output.getvalue())


def utf8(text: str) -> bytes:
    """Encode text, with U+FFFD in the place of each lone surrogate."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


_Rows = Iterator[tuple[int, Sequence[object]]]


def _is_header(cells: Sequence[object], required: Sequence[str]) -> bool:
    return {column_name(str(cell)[:50]) for cell in cells}.issuperset(required)


def _rows(place: str, header: int, headings: Sequence[object], rows: _Rows) -> Iterator[Row]:
    names = [column_name(str(heading)) for heading in headings]
    for name in _SPELLINGS:
        if names.count(name) > 1:
            twins = " and ".join(repr(h) for h, n in zip(headings, names, strict=True) if n == name)
            raise InputError(f"the columns {twins} both stand for `{name}`; rename one", f"{place} {header}")
    for number, cells in rows:
        origin = f"{place} {number}"
        if any(str(cell).strip() for cell in cells[len(names) :]):
            raise InputError(
                "this row has more cells than the header; quote cells that hold a separator", origin
            )
        if any(str(cell).strip() for cell in cells) and cells != headings:
            yield Row(
                origin, {name: _text(cell, name, origin) for name, cell in zip(names, cells, strict=False)}
            )


def _text(cell: object, column: str, origin: str) -> str:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) and column in (
        "word",
        "sense",
        "id",
    ):
        raise InputError(
            f"`{column}` became the date or time {cell}; format the column as text and retype it", origin
        )
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _delimiter(opening: str, required: Sequence[str]) -> str | None:
    for line in islice(io.StringIO(opening[: 1 << 16], newline=""), _DEEPEST_HEADER):
        fitting = [d for d in ",\t;|" if _is_header(line.replace('"', "").split(d), required)]
        if fitting:
            return max(fitting, key=line.count)
    return None


def _delimited(file: File, required: Sequence[str]) -> Iterator[tuple[str, _Rows]]:
    text = file.text()
    if (delimiter := _delimiter(text, required)) is None:
        return
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[tuple[int, Sequence[object]]] = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, [c[1:] if c.startswith("'") and _FORMULA.match(c) else c for c in cells]))
            line = reader.line_num + 1
    except csv.Error:
        if delimiter != "\t":
            raise InputError(
                "a quotation mark is unpaired; double those inside a quoted cell", file.at(line)
            ) from None
        # Spreadsheets quote the cells of TSV, and scripts do not.
        rows = [(n, row.rstrip("\r\n").split("\t")) for n, row in enumerate(io.StringIO(text, newline=""), 1)]
    yield f"{file.name}, line", iter(rows)


def _worksheets(file: File) -> Iterator[tuple[str, _Rows]]:
    import python_calamine as calamine

    if file.head.startswith(b"PK"):
        _check_workbook(file)
    file.seekable.seek(0)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(file.seekable)
        names = [s.name for s in workbook.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
        for name in names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield (
                f"{file.name}, sheet {name}, row" if len(names) > 1 else f"{file.name}, row",
                enumerate(rows, 1),
            )
    except calamine.CalamineError as error:
        raise InputError(
            f"this is no readable workbook ({error}); save it as xlsx or CSV", file.name
        ) from None


def _check_workbook(file: File) -> None:
    """Refuse a workbook that would not fit in memory: its reader fills in every cell up to the farthest."""
    members = file.zip.infolist()
    size = sum(member.file_size for member in members)
    check_expansion(sum(member.compress_size for member in members), size, file.name)
    if size > LARGEST_WHOLE:
        raise InputError(f"a workbook may hold at most {LARGEST_WHOLE >> 20} MB; save it as CSV", file.name)
    for member in members:
        with intact(file.name):
            content = file.zip.read(member)
        filled = re.findall(
            rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""", content
        )
        width = max(
            (sum((c % 32) * 26**i for i, c in enumerate(x[::-1])) for x in {x for x, _ in filled}), default=0
        )
        if width * max((int(y) for _, y in filled), default=0) > MOST_CELLS:
            raise InputError(
                f"a sheet spans over {MOST_CELLS:,} cells; delete its stray far cells", file.name
            )
