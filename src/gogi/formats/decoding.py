"""Bytes to text, with nothing translated, since offsets count the code points of the untouched text."""

import codecs
import io
import logging
import math
import re
from collections.abc import Iterator

from gogi.errors import InputError
from gogi.formats.streams import LONGEST_LINE

logger = logging.getLogger(__name__)

ENCODINGS = ["utf_8", "cp932", "euc_jp", "cp1252"]
REMEDY = "save it as UTF-8, or name its encoding with --encoding"

_BLOCK = 1 << 18
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])


def name_encoding(data: bytes) -> str | None:
    """Return the one of `ENCODINGS` that whole lines are in, or UTF-16 where a byte order mark says so."""
    if data.isascii():
        return "utf_8"
    if data.startswith(_UTF16):
        return "utf_16"
    from charset_normalizer import from_bytes

    # The library samples a few places, so it is shown only the lines that tell encodings apart. With
    # its threshold, it would refuse valid text for holding many symbols.
    telling = b"\n".join(line for line in data.splitlines() if not line.isascii())
    matches = from_bytes(telling, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=lambda name: name != "utf_8", default=None)


def is_binary(head: bytes, encoding: str | None) -> bool:
    """Tell whether a file that starts so is no text. A stray control character or two does not make it so."""
    if head.startswith(_UTF16) or re.match("(?i)utf.?(16|32)", encoding or ""):
        return False
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls > 2 + len(head) // 50 or head.startswith((b"%PDF-", b"\x89PNG", b"\xff\xd8\xff"))


def decode(stream: io.BufferedReader, name: str, encoding: str | None, *, announce: bool) -> Iterator[str]:
    """Yield a stream's text in blocks of whole lines, without a byte order mark.

    The first block that is not ASCII settles the encoding. `announce` reports one that is not Unicode.
    """
    decoder, line, rest = None, 1, ""
    while block := stream.read(_BLOCK) + stream.readline(LONGEST_LINE):
        if len(block) + len(rest) >= _BLOCK + LONGEST_LINE:
            raise InputError(
                f"a line is over {LONGEST_LINE >> 20} MB long; break it into shorter lines", name
            )
        if encoding is None and not block.isascii():
            if (encoding := name_encoding(block)) is None:
                raise InputError(f"its encoding is unknown, or the text is damaged; {REMEDY}", name)
            if announce and not encoding.startswith("utf"):
                logger.warning("Reading %s as %s; if that is wrong, give --encoding", name, encoding)
        if decoder is None and encoding:
            decoder = codecs.getincrementaldecoder(encoding)()
        last = not stream.peek()
        try:
            text = rest + (decoder.decode(block, last) if decoder else block.decode("ascii"))
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(f"this is not {encoding}; {REMEDY}", f"{name}, line {line}") from None
        end = len(text) if last else text.rfind("\n") + 1  # In UTF-16, the byte 0A need not end a line.
        text, rest = text[:end], text[end:]
        yield text.removeprefix("\ufeff") if line == 1 else text
        line += text.count("\n")
