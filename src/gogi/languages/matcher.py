"""Finds every run of tokens that a dictionary lists, in any language."""

from collections.abc import Callable, Container, Sequence
from itertools import chain, count
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct

from gogi.dictionary import Dictionary, Sense
from gogi.languages.language import Target, Token
from gogi.memo import Memos


class Lookup(Struct, gc=False):
    """What a dictionary says of a run of tokens. A function word or a name is not `content`.

    The run is extended only by a token that has one of its `followers` among its own `keys`, or by any
    token if `followers` is `None`. A language chooses what keys are: words, say, or first characters.
    """

    senses: tuple[Sense, ...] = ()
    content: bool = False
    followers: Container[str] | None = ()
    keys: tuple[str, ...] = ()


AnyToken = TypeVar("AnyToken", bound=Token)
AnyLookup = TypeVar("AnyLookup", bound=Lookup)


class Matcher(Generic[AnyToken, AnyLookup]):
    """Extends a run from each token while a longer entry may follow. A run is looked up only once."""

    def __init__(self, look_up: Callable[[Sequence[AnyToken], Dictionary], AnyLookup]) -> None:
        self._look_up = look_up
        self._memos: Memos[str, AnyLookup] = Memos()

    def runs(
        self, tokens: Sequence[AnyToken], dictionary: Dictionary
    ) -> tuple[list[AnyLookup], list[tuple[int, int, AnyLookup]]]:
        """Return the look-up of each token, and the first token, end and look-up of each longer run tried."""
        memo = self._memos.of(dictionary)
        alone = [memo[t.kind] or memo.keep(t.kind, self._look_up([t], dictionary)) for t in tokens]
        longer, size = [], len(tokens)
        for first, found in enumerate(alone):
            last, run = first + 1, ""
            while last < size:
                if (followers := found.followers) is not None:
                    for key in alone[last].keys if followers else ():  # twice as fast as `any`
                        if key in followers:
                            break
                    else:
                        break
                run, token, last = run or tokens[first].kind, tokens[last], last + 1
                run += ("\n" if token.start > tokens[last - 2].end else "\t\r\f"[token.joined]) + token.kind
                found = memo[run] or memo.keep(run, self._look_up(tokens[first:last], dictionary))
                longer.append((first, last, found))
        return alone, longer

    def matches(
        self, text: str, tokens: Sequence[AnyToken], dictionary: Dictionary, *, everything: bool = False
    ) -> list[Target]:
        """Return all matches, overlapping or not, by their first token and then the shortest first."""
        alone, longer = self.runs(tokens, dictionary)
        matches = [
            Target(text, tokens, first, last, tokens[first].start, tokens[last - 1].end, found.senses)
            for first, last, found in chain(zip(count(), count(1), alone), longer)
            if found.senses and (everything or found.content)
        ]
        return sorted(matches, key=attrgetter("first")) if longer else matches


def written(run: Sequence[Token]) -> list[str]:
    """Return each token's surface, after a space if there is a gap before it."""
    return [" " * (i > 0 and token.start > run[i - 1].end) + token.surface for i, token in enumerate(run)]
