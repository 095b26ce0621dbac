"""What a dictionary says of a run of English tokens."""

import re
from collections.abc import Collection, Sequence

from gogi.dictionary import Dictionary, Pos, Sense, fold
from gogi.languages.english.inflection import lemmas
from gogi.languages.english.tokens import TOKEN
from gogi.languages.language import Token
from gogi.languages.matcher import Lookup, written
from gogi.memo import Memos

_LONGEST_ENTRY = 9  # in tokens
_OPENING = re.compile(rf"\n\ *{TOKEN.pattern}", TOKEN.flags)  # the first token of each line
_FOLLOWERS: Memos[tuple[str, ...], Collection[str]] = Memos(40_000)


def senses_of(variants: Sequence[tuple[str, Pos]], dictionary: Dictionary) -> tuple[Sense, ...]:
    """Return the senses that these lemmas have in these parts of speech, entry by entry."""
    senses: dict[str, dict[str, Sense]] = {}
    for lemma, pos in variants:
        for entry in dictionary.lookup(lemma):
            if fitting := {sense.id: sense for sense in entry.senses if sense.pos in (pos, None)}:
                senses.setdefault(entry.word, {}).update(fitting)
    return tuple([sense for own in senses.values() for sense in own.values()])


def look_up(run: Sequence[Token], dictionary: Dictionary) -> Lookup:
    token, heads = run[-1], _spellings(run[0])
    if len(run) == 1:
        memo = _FOLLOWERS.of(dictionary)
        followers = memo[heads] or memo.keep(heads, _followers(heads, dictionary))
        own = senses_of(token.variants, dictionary)
        return Lookup(own, token.pos != "other" and not token.surface.isdigit(), followers, heads)
    words = [fold(word) for word in written(run)[1:]]
    gap = " " * (token.start > run[-2].end)
    found = (
        sense
        for head, prefix in _prefixes(heads, words[:-1], dictionary)
        for ending in _spellings(token)
        for entry in dictionary.lookup(prefix + gap + ending)
        for sense in entry.senses
        if _agrees(sense.pos, run, head, ending)
    )
    # "Passer-by" and "passerby" are one sense, whose probability two entries would split.
    senses: dict[str | tuple[str, str], Sense] = {}
    for sense in found:
        senses.setdefault(sense.synset or (sense.word, sense.id), sense)
    goes_on = len(run) < _LONGEST_ENTRY and _prefixes(heads, words, dictionary)
    return Lookup(tuple(senses.values()), True, None if goes_on else ())


def _followers(heads: Sequence[str], dictionary: Dictionary) -> Collection[str]:
    """Return the tokens that may come next. A hyphen always may: it can stand for a space or for nothing."""
    # Spaces and marks sort before "0", so these are the entries in which another token follows.
    rests = [key[len(head) :] for head in heads for key in dictionary.completions(head, before="0")]
    return frozenset(["-", *_OPENING.findall("\n".join(["", *rests]))]) if rests else ("-",)


def _spellings(token: Token) -> tuple[str, ...]:
    word = fold(token.surface)
    singulars = lemmas(word, "noun") if token.flag == "name" else []
    return tuple(dict.fromkeys([word, *[lemma for lemma, _ in token.variants], *singulars]))


def _prefixes(heads: Sequence[str], words: Sequence[str], dictionary: Dictionary) -> list[tuple[str, str]]:
    """Return each way in which one of `heads` and then `words` may start a longer entry, with that head."""
    prefixes = [(head, head) for head in heads]
    for word in words:
        # "real-estate" is "real estate", and "pre-war" is "prewar".
        joints = ("-", " ", "") if word == "-" else (word,)
        prefixes = [
            (head, prefix + joint)
            for head, prefix in prefixes
            for joint in joints
            if (joint or not prefix[-1].isdigit())  # but "1-0" is no "10"
            and (joint != word or dictionary.completions(prefix + joint))
        ]
    return prefixes


def _agrees(pos: Pos | None, span: Sequence[Token], head: str, ending: str) -> bool:
    """Tell whether tokens that start as the lemma `head` and finish as `ending` can be one word."""
    opening, closing = span[0], span[-1]
    head_inflects, end_inflects = head != fold(opening.surface), ending != fold(closing.surface)
    if pos is None:
        return not (head_inflects and end_inflects)
    if pos == "verb":
        if end_inflects or span[1].surface == "-":  # "spoon-fed"
            return not head_inflects and span[1].surface == "-"
        return (head, pos) in opening.variants
    if pos == "noun" and span[-2].surface != "-" and all(each == "verb" for _, each in closing.variants):
        return False  # "dogs do"
    if head_inflects:  # "points of view", "better known"
        return not end_inflects and _may_be(opening, head, pos, joined=span[1].surface == "-")
    return not end_inflects or _may_be(closing, ending, pos, joined=span[-2].surface == "-")


def _may_be(token: Token, lemma: str, pos: Pos, *, joined: bool) -> bool:
    if pos == "noun" and (joined or token.flag == "name"):  # their tags say nothing of a plural
        return lemma in lemmas(fold(token.surface), pos)
    return (lemma, pos) in token.variants
