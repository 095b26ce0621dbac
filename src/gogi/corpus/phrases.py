"""What a corpus sentence must contain to inherit the sense of an example."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gogi.dictionary import Entry, Sense, fold
from gogi.text.analyser import Analyser, Target, Token

_SHORT = 5  # tokens; a longer example is also cut to the phrases around its target
_REACH = 3  # tokens from the target within which a cut must meet a content word
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_NARROW = {ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(0xFF61, 0xFFA0)}


@dataclass(frozen=True, slots=True)
class Phrase:
    """The context that an example gives its target: as folded text, and, if it may inflect, as lemmas.

    A scan finds the phrase by one of its `anchors`. `rough` is a cheap test of the text around one.
    """

    before: str
    rest: str
    lemmas: tuple[list[str], list[str]] | None
    anchors: frozenset[str]
    rough: re.Pattern[str]

    def matches(self, target: Target) -> bool:
        text, tokens = target.text, target.tokens
        if fold(text[: target.start]).endswith(self.before) and fold(text[target.start :]).startswith(
            self.rest
        ):
            return True
        if not self.lemmas:
            return False
        left, right = self.lemmas
        return (
            _lemmas(tokens[max(0, target.first - len(left)) : target.first]) == left
            and _lemmas(tokens[target.last : target.last + len(right)]) == right
        )


def phrases_of(example: Target, entry: Entry, analyser: Analyser, *, exact: bool) -> Iterator[Phrase]:
    """Yield the phrases that stand for an example. The paper's `exact` match takes it only as it is."""
    tokens = example.tokens
    if example.first == example.last:
        return
    if exact:
        anchors = spellings(example.text)
        before, rest = fold(example.text[: example.start]), fold(example.text[example.start :])
        yield Phrase(before, rest, None, frozenset(anchors), re.compile(""))
        return
    words = [i for i, token in enumerate(tokens) if token.surface[0].isalnum()]
    ranges = {(min([*words, example.first]), max([*words, example.last - 1]) + 1)}
    if len(words) > _SHORT:
        ranges |= _cuts(example, analyser.language)
    for first, last in sorted(ranges):
        if any(token.end <= example.start or token.start >= example.end for token in tokens[first:last]):
            yield _inflecting(example, first, last, entry, analyser)


def spellings(text: str) -> set[str]:
    """Return the ways in which a lower-cased corpus may write `text`, so that it need not be normalised."""
    folded = fold(text)
    decomposed = unicodedata.normalize("NFD", folded)
    variants = {text.lower(), folded, decomposed, folded.replace("'", "’")}
    return (
        variants if folded.isascii() else variants | {folded.translate(_WIDE), decomposed.translate(_NARROW)}
    )


def _lemmas(tokens: Sequence[Token]) -> list[str]:
    return [fold(token.lemma) for token in tokens]


def _cuts(example: Target, language: str) -> set[tuple[int, int]]:
    """Return the ranges from the target to the nearest content word on each side."""
    tokens = example.tokens

    def nearest(places: range) -> int | None:
        for place in places[:_REACH]:
            token = tokens[place]
            if not token.surface[0].isalnum():
                break
            if token.pos != "other" and not token.tag.startswith("代名詞"):
                return place
        return None

    cuts = set()
    if (left := nearest(range(example.first - 1, -1, -1))) is not None:
        cuts.add((left, example.last))
    # What follows a Japanese predicate says nothing of its sense.
    closes = language == "ja" and tokens[example.last - 1].pos in ("verb", "adjective")
    if not closes and (right := nearest(range(example.last, len(tokens)))) is not None:
        cuts.add((example.first, right + 1))
    return cuts


def _inflecting(example: Target, first: int, last: int, entry: Entry, analyser: Analyser) -> Phrase:
    text, tokens = example.text, example.tokens
    left, right = tokens[first : example.first], tokens[example.last : last]
    if right and right[-1].end <= example.end:
        right = []
    # The phrase as runs of fixed text, each closed by the stems of a word that inflects.
    runs: list[set[str]] = []
    fixed_from = tokens[first].start
    for place, token in enumerate([*left, tokens[example.first], *right]):
        if place == len(left):
            end = tokens[example.last - 1].end
            stems = {stem for key in entry.keys for stem in analyser.inflections(key, entry)}
        elif token.pos in ("verb", "adjective"):
            end, lemma = token.end, fold(token.lemma)
            stems = analyser.inflections(lemma, Entry(lemma, (lemma,), (Sense(lemma, "", token.pos),)))
        else:
            continue
        runs.append({text[fixed_from : token.start] + stem for stem in {*stems, text[token.start : end]}})
        fixed_from, inflects = end, token.pos in ("verb", "adjective")
    end = right[-1].end if right else example.end
    if right and (tail := text[fixed_from:end]):
        runs.append({tail} if inflects else {run + tail for run in runs.pop()})
    runs = [{spelling for string in run for spelling in spellings(string)} for run in runs]
    rough = ".{0,4}".join(f"(?:{'|'.join(map(re.escape, sorted(run)))})" for run in runs)
    return Phrase(
        before=fold(text[tokens[first].start : example.start]),
        rest=fold(text[example.start : end]),
        lemmas=(_lemmas(left), _lemmas(right)),
        anchors=frozenset(max(runs, key=lambda run: min(map(len, run)))),
        rough=re.compile(rough),
    )
