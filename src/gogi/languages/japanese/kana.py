"""Kana and kanji."""

import re
from functools import lru_cache
from os.path import commonprefix

from gogi.dictionary import Entry, fold

KANJI = "㐀-鿿豈-﫿\U00020000-\U0003134f々〆〇"

_KANA = re.compile(r"[ぁ-ヿ]+")
_NOT_KANA = re.compile("[^ぁ-ゔー]+")
_KANJI = re.compile(f"[{KANJI}]")
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


@lru_cache(1 << 12)
def hiragana(text: str) -> str:
    return text.translate(_HIRAGANA)


@lru_cache(1 << 14)
def is_kana(text: str) -> bool:
    return _KANA.fullmatch(text) is not None


@lru_cache(1 << 14)
def has_kanji(text: str) -> bool:
    return _KANJI.search(text) is not None


def readings_of(entry: Entry) -> set[str]:
    """Return an entry's readings in hiragana, counting any spelling in kana as one."""
    spellings = entry.readings + tuple([form for form in entry.forms if not _KANJI.search(form)])
    return {hiragana(key) for key in map(fold, spellings) if is_kana(key)}


def reinflect(reading: str, spelling: str, other: str) -> str:
    """Return the reading of another form of a word, from that of one form.

    >>> reinflect("ひく", "引く", "引い"), reinflect("ひい", "引い", "引く")
    ('ひい', 'ひく')
    """
    stem = len(commonprefix([spelling, other]))  # noqa: RUF071 (these are words, not paths)
    return reading[: max(0, len(reading) - len(spelling) + stem)] + hiragana(other[stem:])


def fits(reading: str, spelling: str) -> bool:
    """Tell whether a reading has the kana that a spelling shows.

    >>> fits("かいもん", "買いもん"), fits("かいもの", "買いもん")
    (True, False)
    """
    shown = _NOT_KANA.split(hiragana(spelling.replace("ヶ", "箇").replace("ヵ", "箇")))
    reading, place = hiragana(reading), len(shown[0])
    if len(shown) == 1:
        return reading == shown[0]
    for kana in shown[1:-1]:  # a pattern would have to be compiled for each word
        place = reading.find(kana, place + 1) % (len(reading) + 1) + len(kana)
    return reading.startswith(shown[0]) and reading[place + 1 :].endswith(shown[-1]) and place < len(reading)


@lru_cache(1 << 10)
def is_latin(text: str) -> bool:
    return fold(text).isascii()
