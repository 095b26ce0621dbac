"""Opening what users have (plain, compressed, archived or piped) as bytes and as text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from gogi.errors import InputError
from gogi.formats.atomic import atomic_write as atomic_write
from gogi.progress import Advance

StrPath = str | os.PathLike[str]

ENCODINGS = ["utf_8", "cp932", "euc_jp", "cp1252"]
LONGEST_LINE = 64 << 20
LARGEST_WHOLE = 256 << 20
"""Bytes of a file that has to be held in memory, such as a table."""
FREE_EXPANSION, MOST_EXPANSION = 64 << 20, 200
"""Past so many bytes, a compressed file may grow only so many times. Real text grows about tenfold."""
DEEPEST_ARCHIVE = 3

_HEAD, _BLOCK = 1 << 16, 1 << 18
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_ASK_ENCODING = "save it as UTF-8, or name its encoding with --encoding"


@dataclass(slots=True)
class _Meter:
    """The bytes taken from one file on disk, and the bytes that decompression made of them."""

    name: str
    advance: Advance | None = None
    packed: int = 0
    unpacked: int = 0

    def take(self, size: int) -> None:
        self.packed += size
        if self.advance:
            self.advance(size)

    def unpack(self, size: int) -> None:
        self.unpacked += size
        check_expansion(self.packed, self.unpacked, self.name)


class _Counted(io.RawIOBase):
    """A stream that reports the size of each read, and whose faults name the file."""

    def __init__(self, stream: IO[bytes], name: str, count: Callable[[int], None]) -> None:
        self._stream, self._name, self._count = stream, name, count

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return (
            isinstance(self._stream, io.BufferedReader)
            and isinstance(self._stream.raw, io.FileIO)
            and self._stream.seekable()
        )

    def seek(self, offset: int, whence: int = 0) -> int:
        if not self.seekable():
            raise io.UnsupportedOperation
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        with intact(self._name):
            data = self._stream.read(len(buffer))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)


class File:
    """One file, decompressed, to be read once. `head` shows how it starts without using it up.

    `parts` is its path below the folder or archive that the user named.
    """

    def __init__(
        self, raw: _Counted, name: str, meter: _Meter, encoding: str | None, parts: tuple[str, ...] = ()
    ) -> None:
        self.name, self.encoding, self.parts = name, encoding, parts
        self.used = False
        self._meter = meter
        self._stream = io.BufferedReader(raw, _HEAD)
        for magic, decompress in _DECOMPRESSORS.items():
            if re.match(magic, self._stream.peek()):
                self._stream = io.BufferedReader(
                    _Counted(decompress(self._stream), name, meter.unpack), _HEAD
                )
                break
        self.head = self._stream.peek()

    @property
    def is_document(self) -> bool:
        """Whether this is an office document, such as a workbook, rather than a zip of files."""
        return self.head.startswith(b"\xd0\xcf\x11\xe0") or (
            self.head.startswith(b"PK\3\4")
            and not {"[Content_Types].xml", "mimetype"}.isdisjoint(self.zip.namelist())
        )

    @property
    def is_archive(self) -> bool:
        zipped = self.head.startswith((b"PK\3\4", b"PK\5\6"))
        return not self.is_document if zipped else self.head[257:263] in (b"ustar\0", b"ustar ")

    @property
    def is_binary(self) -> bool:
        """Whether this is no text at all. A stray control character or two does not make it so."""
        if self.head.startswith(_UTF16) or re.match("(?i)utf.?(16|32)", self.encoding or ""):
            return False
        controls = len(self.head) - len(self.head.translate(None, _CONTROLS))
        return controls > 2 + len(self.head) // 50 or self.head.startswith(
            (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff")
        )

    @cached_property
    def opening(self) -> str:
        """The first lines as text, good enough to recognise a format by."""
        if self.is_binary:
            return ""
        whole = self.head if len(self.head) < _HEAD else self.head[: self.head.rfind(b"\n") + 1]
        encoding = self.encoding or _name_encoding(whole) or "utf_8"
        return self.head.decode(encoding, "replace").lstrip("\ufeff")

    @cached_property
    def zip(self) -> zipfile.ZipFile:
        with intact(self.name):
            return zipfile.ZipFile(self.seekable)

    @cached_property
    def seekable(self) -> IO[bytes]:
        """The content, with random access: in place if it lies on disk, and otherwise in memory."""
        return self._stream if self._stream.seekable() else io.BytesIO(self.read())

    def read(self) -> bytes:
        """Return the whole content."""
        content = self._stream.read(LARGEST_WHOLE + 1)
        self.used = True
        self._check_whole(len(content))
        return content

    def text(self) -> str:
        """Return the whole text."""
        blocks, size = [], 0
        for block in self.blocks():
            blocks.append(block)
            self._check_whole(size := size + len(block))
        return "".join(blocks)

    def blocks(self) -> Iterator[str]:
        """Yield the text in pieces of whole lines, untouched but for a byte order mark."""
        self.used = True
        if self.is_binary:
            raise InputError(f"this is not a text file; if it is meant to be, {_ASK_ENCODING}", self.name)
        encoding, decoder, line, rest = self.encoding, None, 1, ""
        while block := self._stream.read(_BLOCK) + self._stream.readline(LONGEST_LINE):
            if len(block) + len(rest) >= _BLOCK + LONGEST_LINE:
                raise InputError(
                    f"a line is over {LONGEST_LINE >> 20} MB long; break it into shorter lines", self.name
                )
            if encoding is None and block.isascii():
                text = block.decode("ascii")
            else:
                encoding = encoding or _name_encoding(block)
                if encoding is None:
                    raise InputError(
                        f"the encoding is unknown, or the text is damaged; {_ASK_ENCODING}", self.name
                    )
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                try:
                    text = rest + decoder.decode(block, final=not self._stream.peek())
                except UnicodeError as error:
                    line += block.count(b"\n", 0, getattr(error, "start", 0))
                    raise InputError(f"this is not {encoding}; {_ASK_ENCODING}", self.at(line)) from None
            # In UTF-16 the byte that ends a block need not end a line.
            end = text.rfind("\n") + 1 if self._stream.peek() else len(text)
            text, rest = text[:end], text[end:]
            yield text.removeprefix("\ufeff") if line == 1 else text
            line += text.count("\n")

    def lines(self) -> Iterator[str]:
        """Yield each line with its ending, which may be LF, CRLF or CR."""
        for block in self.blocks():
            yield from io.StringIO(block, newline="")

    def at(self, line: int | None) -> str:
        """Return the origin of a line, for a message."""
        return f"{self.name}, line {line}"

    def leaves(self, depth: int = 0) -> Iterator["File"]:
        """Yield this file, or the files inside it if it is an archive."""
        if not self.is_archive:
            yield self
            return
        if depth == DEEPEST_ARCHIVE:
            raise InputError(
                f"archives are nested more than {DEEPEST_ARCHIVE} deep; unpack it first", self.name
            )
        self.used = True
        for name, root, stream in self._zipped() if self.head.startswith(b"PK") else self._tarred():
            parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
            if parts and not any(map(_is_hidden, parts)):
                name = "/".join((self.name, *parts))
                below = parts[1:] if len(parts) > 1 and parts[0] == root else parts
                raw = _Counted(stream, name, self._meter.unpack)
                yield from File(raw, name, self._meter, self.encoding, self.parts + below).leaves(depth + 1)

    def _zipped(self) -> Iterator[tuple[str, str | None, IO[bytes]]]:
        members = [member for member in self.zip.infolist() if not member.is_dir()]
        # Japanese Windows zips names in CP932, which zipfile takes for CP437.
        unmarked = {m: m.filename.encode("cp437") for m in members if not m.flag_bits & 0x800}
        encoding = _name_encoding(b"\n".join(unmarked.values())) or "cp437"
        names = {m: unmarked[m].decode(encoding, "replace") if m in unmarked else m.filename for m in members}
        roots = {root for name in names.values() if not _is_hidden(root := name.partition("/")[0])}
        for member in sorted(members, key=names.__getitem__):
            with intact(f"{self.name}/{names[member]}"):
                stream = self.zip.open(member)
            with stream:
                yield names[member], min(roots) if len(roots) == 1 else None, stream

    def _tarred(self) -> Iterator[tuple[str, str | None, IO[bytes]]]:
        with intact(self.name), tarfile.open(fileobj=self._stream, mode="r|", errors="replace") as archive:
            for member in archive:
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield member.name, stem(self.name), stream

    def _check_whole(self, size: int) -> None:
        if size > LARGEST_WHOLE:
            raise InputError(
                f"a file of this kind may hold at most {LARGEST_WHOLE >> 20} MB; split it", self.name
            )


_unread_pipes: dict[object, tuple[File, ExitStack]] = {}


@contextmanager
def open_file(path: StrPath, encoding: str | None = None, advance: Advance | None = None) -> Iterator[File]:
    """Open a file, or standard input for ``-``. `advance` is told of the bytes taken from it.

    A pipe that was only looked at is kept, so that opening it again finds it whole.
    """
    name = os.fspath(path)
    try:
        "".encode(encoding or "utf_8")
    except LookupError:
        raise InputError(
            f"there is no encoding called {encoding}; try utf-8, cp932, euc-jp or cp1252"
        ) from None
    pipe = sys.stdin.buffer if name == "-" else None if os.path.isfile(name) else name  # noqa: PTH113
    file, stack = _unread_pipes.pop(pipe, (None, ExitStack()))
    with stack:
        if file is None:
            try:
                stream = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            except OSError as error:
                raise InputError(f"{error.strerror}; check the path", name) from None
            meter = _Meter(name, advance)
            file = File(_Counted(stream, name, meter.take), name, meter, encoding)
        yield file
        if pipe and not file.used:
            _unread_pipes[pipe] = file, stack.pop_all()


def walk(path: StrPath, encoding: str | None = None, advance: Advance | None = None) -> Iterator[File]:
    """Yield a file, or every file in a folder or archive. Each is open only until the next is taken.

    A path may lead into an archive: ``corpus.zip/news``.
    """
    root = Path(path)
    if not os.path.exists(root) and (archive := next((p for p in root.parents if os.path.isfile(p)), None)):  # noqa: PTH110, PTH113
        wanted, found = f"{archive}/{root.relative_to(archive).as_posix()}/", False
        for file in walk(archive, encoding, advance):
            if f"{file.name}/".startswith(wanted):
                file.parts, found = tuple(filter(None, file.name[len(wanted) :].split("/"))), True
                yield file
        if not found:
            raise InputError(f"{archive} holds no such file; check the path", str(path))
        return
    for member in files_under(path):
        with open_file(member, encoding, advance) as file:
            file.parts = Path(member).relative_to(root).parts
            yield from file.leaves()


def files_under(path: StrPath) -> Iterator[StrPath]:
    """Yield the files of a folder in order, without hidden ones; or else the path itself."""
    if os.fspath(path) == "-" or not os.path.isdir(path):  # noqa: PTH112
        yield path
        return
    seen = set()
    for folder, folders, names in os.walk(path, followlinks=True):
        seen.add(Path(folder).resolve())
        folders[:] = sorted(f for f in folders if not _is_hidden(f) and Path(folder, f).resolve() not in seen)
        yield from (
            p for name in sorted(names) if not _is_hidden(name) and (p := Path(folder, name)).is_file()
        )


@contextmanager
def open_one(path: StrPath, encoding: str | None = None) -> Iterator[File]:
    """Open a single file, which may be alone in an archive or be named inside one."""
    with closing(walk(path, encoding)) as files:  # type: ignore[type-var]
        if (file := next(files, None)) is None:
            raise InputError("there is no file in it; check the path", str(path))
        yield file
        if (other := next(files, None)) is not None:
            raise InputError(f"it holds several files; name one, such as {other.name}", str(path))


@contextmanager
def open_text(path: StrPath, encoding: str | None = None) -> Iterator[Iterator[str]]:
    """Open a single file as its lines."""
    with open_one(path, encoding) as file:
        yield file.lines()


def stem(name: str) -> str:
    """Return a file's name without its extensions.

    >>> stem("raw/news.2020.txt.bz2")
    'news.2020'
    """
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name)).stem


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    """Refuse a compressed file that grows as no real data does."""
    if unpacked > max(FREE_EXPANSION, MOST_EXPANSION * packed):
        raise InputError(
            f"it expands more than {MOST_EXPANSION} times; if that is right, unpack it first", name
        )


def _name_encoding(data: bytes) -> str | None:
    """Return the one of `ENCODINGS` that `data` is in, or UTF-16 where a byte order mark says so."""
    if data.isascii():
        return "utf_8"
    if data.startswith(_UTF16):
        return "utf_16"
    from charset_normalizer import from_bytes

    # The library samples a few places, so it is shown only the lines that tell encodings apart.
    telling = b"\n".join(line for line in data.splitlines() if not line.isascii())
    matches = from_bytes(telling, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    return min((m.encoding for m in matches), key=lambda name: name != "utf_8", default=None)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


@contextmanager
def intact(name: str) -> Iterator[None]:
    """Turn what the decompressors and archive readers raise into an error that names the file."""
    try:
        yield
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        tarfile.TarError,
    ) as error:
        raise InputError(f"it is damaged, cut short or locked ({error}); get a whole copy", name) from None
