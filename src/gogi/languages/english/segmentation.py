"""From every match in a sentence to its words."""
# ruff: noqa: SIM905

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

from gogi.dictionary import Dictionary, Sense
from gogi.languages.english.capitals import ABBREVIATED
from gogi.languages.english.entries import look_up
from gogi.languages.english.names import Name, names_in, senses_in_name
from gogi.languages.english.particles import separated
from gogi.languages.english.tokens import Word
from gogi.languages.language import Target
from gogi.languages.matcher import Matcher

MAY_BE_LITERAL = "may-be-literal"
"""The tag on a multi-word sense whose words are targets too, for a scorer to choose between."""
COLLOCATION = "collocation"
"""The tag on a multi-word sense in which a word keeps a meaning of its own, as in *back door*."""

_COMPLEMENTS = frozenset(["DT", "JJ", "JJR", "NN", "NNS", "CD", "IN", "TO", "WH"])
_ADVERBS = frozenset("above before behind below each either inside near outside since there".split())
_ROUGHLY = frozenset(["about", "around"])
_ADVERBIAL = _ADVERBS | _ROUGHLY
_MATCHER = Matcher(look_up)

_Matches = dict[tuple[int, int], tuple[Sense, ...]]  # by first token and end


def segment(text: str, tokens: Sequence[Word], dictionary: Dictionary, *, everything: bool) -> list[Target]:
    """Return a sentence's words. They overlap only where an entry `may_be_literal`."""
    alone, longer = _MATCHER.runs(tokens, dictionary)
    matches = {
        (n, n + 1): one.senses for n, one in enumerate(alone) if one.senses and (one.content or everything)
    }
    matches |= {(first, last): run.senses for first, last, run in longer if run.senses}
    matches |= {(n, n + 1): alone[n].senses for n in chain(_main_verbs(tokens), _adverbs(tokens))}
    for name in names_in(tokens):
        # A user's own sense of "apple" may well be the company.
        if name.titled or not everything or dictionary.edition.scheme == "wordnet":
            matches |= dict(_in_name(tokens, name, matches, dictionary))
        if (
            name.titled
            and tokens[title := name.first - 1 - (tokens[name.first - 1].surface == ".")].lemma in ABBREVIATED
        ):
            matches[title, title + 1] = matches[title, name.first] = ()
    for verb, particle, senses in separated(tokens, dictionary):
        matches[verb, verb + 1], matches[particle, particle + 1] = senses, ()
    targets: list[Target] = []
    free = 0
    for first, last in sorted(matches, key=_longest_first):
        if first >= free and (senses := matches[first, last]) and not tokens[first].in_address:
            target = Target(text, tokens, first, last, tokens[first].start, tokens[last - 1].end, senses)
            targets.append(target)
            if last - first > 1 and not may_be_literal(target):
                free = last
                # There are no "old men" in "old men-of-war".
                targets = [each for each in targets if not each.first < first < each.last < last]
            elif COLLOCATION in senses[0].tags:
                target.kind = "phrase"
    return sorted(targets, key=attrgetter("first", "last")) if longer else targets


def may_be_literal(target: Target) -> bool:
    """Tell whether an entry's words may only happen to stand together, as those of a name cannot."""
    sense, written = target.senses[0], target.text[target.start : target.end]
    if sense.spelling and written[0].isupper() and target.tokens[target.last - 1].surface[0].isupper():
        return False
    return MAY_BE_LITERAL in sense.tags and (" " in written or "-" not in sense.word)


def _main_verbs(tokens: Sequence[Word]) -> Iterator[int]:
    """Yield each *be*, *have* or *do* that was taken for an auxiliary, though it has a complement."""
    for place in [n for n, token in enumerate(tokens) if token.tag == "AUX" and tokens[-1].surface != "?"]:
        following = (token for token in tokens[place + 1 : place + 5] if token.tag not in ("RB", "NOT"))
        if (word := next(following, None)) and word.tag in _COMPLEMENTS and word.lemma not in ("all", "both"):
            yield place


def _adverbs(tokens: Sequence[Word]) -> Iterator[int]:
    """Yield each function word that is an adverb here, as in *lives there* and *about ten*."""
    for place in [n for n, token in enumerate(tokens) if token.lemma in _ADVERBIAL]:
        following = tokens[min(place + 1, len(tokens) - 1)]
        if tokens[place].lemma in _ROUGHLY:
            if following.tag == "CD" or following.surface == "$":
                yield place
        elif following.surface in ",.;:!?" or following is tokens[place]:
            yield place


def _longest_first(span: tuple[int, int]) -> tuple[int, int]:
    return span[0], -span[1]


def _in_name(
    tokens: Sequence[Word], name: Name, matches: _Matches, dictionary: Dictionary
) -> Iterator[tuple[tuple[int, int], tuple[Sense, ...]]]:
    """Yield the senses that are left to each match inside a name."""
    for first in range(name.first, name.last):
        for last in range(first + 1, name.last + 1):
            listed = matches.get((first, last), ())
            if listed or last == first + 1:
                yield (first, last), senses_in_name(tokens, first, last, listed, name, dictionary)
