"""One text, saved in several formats."""

import csv
import json
import re
import zipfile
from html import escape
from pathlib import Path

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def saved_as(plain: Path) -> dict[str, Path]:
    """Return the files by the names of their formats. They lie beside the plain one."""
    paragraphs = [
        " ".join(each.split()) for each in re.split(r"\n\s*\n", plain.read_text("utf-8")) if each.strip()
    ]
    endings = {"JSON Lines": "jsonl", "HTML": "html", "Subtitles": "srt", "CSV": "csv", "Word": "docx"}
    files = {name: plain.with_suffix(f".{ending}") for name, ending in endings.items()}
    for name, pieces in {
        "JSON Lines": (json.dumps({"text": each}) + "\n" for each in paragraphs),
        "HTML": (f"<p>{escape(each)}</p>" for each in paragraphs),
        "Subtitles": (
            f"{n}\n{_time(9 * n)} --> {_time(9 * n + 2)}\n{each}\n\n" for n, each in enumerate(paragraphs, 1)
        ),
    }.items():
        files[name].write_text("".join(pieces), "utf-8")
    with files["CSV"].open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([each] for each in ("text", *paragraphs))
    with zipfile.ZipFile(files["Word"], "w") as archive:
        body = "".join(f"<p><r><t>{escape(each)}</t></r></p>" for each in paragraphs)
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", f'<document xmlns="{_WORD}"><body>{body}</body></document>')
    return files


def _time(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"
