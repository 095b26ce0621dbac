"""What gogi answers."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Status = Literal["ok", "unsure", "unknown-word"]


class Candidate(NamedTuple):
    """A sense that a word may have, with its probability."""

    sense: str
    probability: float
    definition: str


@dataclass(slots=True, kw_only=True)
class Record:
    """The senses of the word at ``text[start:end]``, best first.

    `id` is set for an instance, `source` for a file, and `reading` where the dictionary has one.
    `novelty` rises from 0 to 1 as no known sense fits.
    """

    id: str | None = None
    source: str | None = None
    start: int
    end: int
    surface: str
    word: str | None
    reading: str | None = None
    status: Status
    sense: str | None = None
    probability: float | None = None
    novelty: float = 1.0
    candidates: tuple[Candidate, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the record as JSON Lines output has it."""
        row = {name: getattr(self, name) for name in self.__slots__}
        for name in ("id", "source", "reading"):
            if row[name] is None:
                del row[name]
        row["candidates"] = [
            {"sense": sense, "probability": probability, "definition": definition}
            for sense, probability, definition in self.candidates
        ]
        return row
