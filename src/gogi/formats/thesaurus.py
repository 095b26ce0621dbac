"""Bunrui Goi Hyou: NINJAL's ``bunruidb.txt``, or a TSV with the columns ``lemma`` and ``code``."""

import re

from gogi.dictionary import fold
from gogi.errors import InputError
from gogi.formats.cells import split_list
from gogi.formats.files import StrPath, open_one

Thesaurus = dict[str, list[str]]
"""The five-digit category numbers of each folded spelling, such as ``11720``."""

_CODE = re.compile(r"\d\.\d{4}")
_NINJAL_FIELDS = {7: "code", 12: "lemma"}


def read_thesaurus(path: StrPath, *, encoding: str | None = None) -> Thesaurus:
    """Read a thesaurus. A TSV's ``spellings`` count only where they are no other row's lemma."""
    lemmas: Thesaurus = {}
    spellings: Thesaurus = {}
    with open_one(path, encoding) as file:
        delimiter, columns = ",", _NINJAL_FIELDS
        for number, line in enumerate(file.lines(), 1):
            if number == 1 and "\t" in line:
                delimiter, columns = "\t", dict(enumerate(line.strip().split("\t")))
            elif line.strip("\x1a \r\n"):
                row = {columns.get(i): cell for i, cell in enumerate(line.rstrip("\r\n").split(delimiter))}
                if "lemma" not in row or not (code := _CODE.match(row.get("code", ""))):
                    raise InputError(
                        "this is no thesaurus row; give bunruidb.txt, or a TSV with the columns "
                        "`lemma` and `code` (such as 1.1720)",
                        file.at(number),
                    )
                for table, cell in ((lemmas, row["lemma"]), (spellings, row.get("spellings", ""))):
                    for word in split_list(cell):
                        table.setdefault(fold(word).strip("-"), []).append(code[0].replace(".", ""))
    if not lemmas:
        raise InputError("the thesaurus has no rows; check the path", str(path))
    return {word: list(dict.fromkeys(codes)) for word, codes in (spellings | lemmas).items()}
