"""A word in its context."""

from dataclasses import dataclass, field
from numbers import Integral

from gogi.dictionary import Pos
from gogi.errors import InputError, expect


@dataclass(frozen=True, slots=True, kw_only=True)
class Instance:
    """One use of a word: ``text[start:end]``, counted in code points.

    `senses` lists every right answer, and is empty when the instance is unlabelled. `word` names a
    dictionary entry; without it the entry is found from the text. `origin` says where the instance
    was read, for error messages. Neighbouring instances of one `document` are context for each other.
    """

    id: str = ""
    word: str | None = None
    text: str
    start: int
    end: int
    senses: tuple[str, ...] = ()
    pos: Pos | None = None
    genre: str | None = None
    document: str | None = field(default=None, compare=False, repr=False)
    origin: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if (type(self.text), type(self.start), type(self.end), type(self.senses)) != (str, int, int, tuple):
            self._check_types()
        if not (0 <= self.start < self.end <= len(self.text) and self.surface.strip()):
            raise InputError(
                f"start {self.start} and end {self.end} mark no word in a text of {len(self.text)} "
                "characters; count code points from 0, with end just past the word",
                self.origin,
            )

    def _check_types(self) -> None:
        expect("text", self.text, str, "a string")
        for name in ("start", "end"):
            expect(name, getattr(self, name), Integral, "a whole number of characters")
        expect("senses", self.senses, tuple | list, 'a tuple, such as ("shore",)')

    @property
    def surface(self) -> str:
        return self.text[self.start : self.end]
