"""Names, and the senses that a dictionary may have for them."""
# ruff: noqa: SIM905

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from gogi.dictionary import INSTANCE, Dictionary, Sense, fold
from gogi.languages.english.capitals import ABBREVIATED, TITLES
from gogi.languages.english.entries import senses_of
from gogi.languages.english.inflection import lemmas
from gogi.languages.english.tokens import Word
from gogi.languages.language import Target
from gogi.memo import Memos

_NO_PEOPLE = ("noun.location", "noun.time")  # "Florence" and "May" are more than first names
_POSSESSIVES = frozenset("my your his her its our their".split())


class Name(NamedTuple):
    """``tokens[first:last]``. It is `titled` if it follows the like of *Mr.*, which is then no part of it."""

    first: int
    last: int
    titled: bool


class _Place(NamedTuple):
    """Where a run of tokens stands in its name, and what is around that name."""

    opens: bool
    ends: bool
    titled: bool
    described: bool
    before_name: bool
    capital_anyway: bool


Senses = tuple[Sense, ...]
_MEMOS: Memos[Hashable, Senses] = Memos(40_000)


def names_in(tokens: Sequence[Word]) -> list[Name]:
    """Return each run of proper nouns and acronyms."""
    names: list[Name] = []
    for n in [n for n, token in enumerate(tokens) if token.flag == "name" or token.plain[0].isupper()]:
        token = tokens[n]
        before = n - 2 if n > 1 and tokens[n - 1].surface == "." else n - 1
        joins = (
            bool(names) and names[-1].last == before + 1 and (before == n - 1 or _is_initial(tokens[before]))
        )
        titled = (
            before >= 0 and tokens[before].surface[0].isupper() and fold(tokens[before].surface) in TITLES
        )
        if titled and token.plain.istitle() and token.pos != "other":
            names.append(Name(n, n + 1, True))
        elif _is_proper(token, inside=n > 0 and tokens[n - 1].surface[-1].isalpha()):
            names.append(names.pop()._replace(last=n + 1) if joins else Name(n, n + 1, False))
    return names


def senses_in_name(
    tokens: Sequence[Word], first: int, last: int, listed: Senses, name: Name, dictionary: Dictionary
) -> Senses:
    """Return the senses that ``tokens[first:last]`` may have, given that they are a name or a part of one."""
    ends = last == name.last
    place = _Place(
        first == name.first,
        ends,
        name.titled,
        ends and _is_described(tokens, name),
        ends and last < len(tokens) and tokens[last].plain.istitle(),
        last - first == name.last - name.first == 1 and _has_capital_anyway(tokens, first),
    )
    memo = _MEMOS.of(dictionary)
    key = place, bool(listed), *[token.kind for token in tokens[first:last]]
    if (senses := memo[key]) is None:
        senses = memo.keep(key, _senses(tokens[first:last], listed, place, dictionary))
    return senses


def _senses(run: Sequence[Word], common: Senses, place: _Place, dictionary: Dictionary) -> Senses:
    plain, word, whole = run[0].plain, fold(run[0].surface), place.opens and place.ends
    listed = _as_name(word, dictionary) if len(run) == 1 else common
    proper = tuple(sense for sense in listed if _is_spelled(sense, plain, dictionary))
    if len(run) > 1 and proper:
        return proper
    if place.titled:  # WordNet has a dozen Smiths, and Mr. Smith is none of them
        return ()
    if word in TITLES and word not in ABBREVIATED and (place.before_name or place.described):
        return listed  # "President Lee", "the French President"
    if whole and plain.isupper() and len(plain) > 2 and not proper:  # for emphasis
        return common
    if whole and place.described and not any(INSTANCE in sense.tags for sense in proper):
        return listed  # "the Committee" is a committee
    if place.capital_anyway and not proper and not _is_given_name(word, (), dictionary):
        return tuple(dict.fromkeys(listed + common))
    given = bool(proper) and _is_given_name(word, proper, dictionary)
    others = tuple(sense for sense in proper if not _is_person(sense))
    if whole:
        placed = any(sense.category in _NO_PEOPLE or sense.pos == "adjective" for sense in proper)
        return () if (given and not placed) or (len(proper) > 1 and not others) else proper
    if place.opens and not given:  # "U.S. Treasury"
        return others
    return tuple(sense for sense in proper if sense.category == "noun.time")  # "told Reuters Monday"


def _as_name(word: str, dictionary: Dictionary) -> Senses:
    """Return every sense that a word may have if it is capitalised, as in *U.N.* or *Americans*."""
    own = senses_of([(word, "noun"), (word, "adjective"), (word.replace(".", ""), "noun")], dictionary)
    plural = senses_of([(lemma, "noun") for lemma in lemmas(word, "noun")[:-1]], dictionary)
    return own + tuple(sense for sense in plural if INSTANCE not in sense.tags)


def unlisted_names(text: str, tokens: Sequence[Word], found: Sequence[Target]) -> Iterator[Target]:
    """Yield what `found` leaves of each name."""
    taken = {n for target in found for n in range(target.first, target.last)}
    for start, stop, _ in names_in(tokens):
        first = start
        for last in range(start, stop + 1):
            if last == stop or last in taken:
                if first < last and not tokens[first].in_address:
                    yield Target(
                        text, tokens, first, last, tokens[first].start, tokens[last - 1].end, (), kind="name"
                    )
                first = last + 1


def _is_proper(token: Word, *, inside: bool) -> bool:
    """A capital `inside` a sentence marks a noun as a name, whatever the network makes of it."""
    acronym = token.plain.isupper() and len(token.plain) > 1 and token.pos not in ("verb", "adverb")
    return token.flag == "name" or acronym or (inside and token.pos == "noun")


def _is_initial(token: Word) -> bool:
    return len(token.plain) == 1 and token.plain.isupper()


def _is_described(tokens: Sequence[Word], name: Name) -> bool:
    """Tell whether a capitalised noun has an article or the like, and heads its phrase."""
    before = next((tokens[n] for n in reversed(range(name.first)) if tokens[n].tag != "JJ"), None)
    after = tokens[name.last : name.last + 1]
    modifies = bool(after) and after[0].pos == "noun" and after[0].tag != "NNP"  # "the Bush administration"
    described = before is not None and (before.tag in ("DT", "POS") or before.lemma in _POSSESSIVES)
    return described and not modifies and not tokens[name.first].plain.isupper()


def _has_capital_anyway(tokens: Sequence[Word], place: int) -> bool:
    """Tell whether a common word would have a capital here too: in *Figure 2*, or to open a sentence.

    A bare singular that did something, or owns something, is still a name: *Ray took a drink*.
    """
    word, after = tokens[place], tokens[place + 1 : place + 2]
    if not word.plain.istitle() or len(word.plain) < 3 or not after:
        return False
    if after[0].surface[0].isdigit() and len(after[0].surface.partition(".")[0]) < 3:
        return True
    opens = place < 3 and not any(token.surface[0].isalnum() for token in tokens[:place])
    acts = after[0].tag in ("VBD", "POS", "MD") or after[0].surface in (",", "(", "had", "has")
    return opens and (not acts or len(lemmas(fold(word.surface), "noun")) > 1)


def _is_spelled(sense: Sense, plain: str, dictionary: Dictionary) -> bool:
    """Tell whether a sense is written with capitals, and is no acronym unless the token may be one."""
    spelling = sense.spelling or dictionary[sense.word].headword
    return spelling != spelling.lower() and not (
        spelling.isupper() and plain.istitle() and plain[1:].isalpha()
    )


def _is_person(sense: Sense) -> bool:
    return sense.category == "noun.person" and INSTANCE in sense.tags


def _is_given_name(word: str, own: Sequence[Sense], dictionary: Dictionary) -> bool:
    """Tell whether the dictionary knows other people who have this first name."""
    same, people = {sense.synset for sense in own}, set[str | None]()
    for key in dictionary.completions(f"{word} "):
        people.update(s.synset for entry in dictionary.lookup(key) for s in entry.senses if _is_person(s))
        if len(people - same) > 1:
            return True
    return False
