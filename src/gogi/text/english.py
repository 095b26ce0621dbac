"""English, by rules and a small part-of-speech network. Nothing is downloaded."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gogi.dictionary import Dictionary, Entry, Pos, Sense, fold
from gogi.text.analyser import Analyser, Span, Target, Token
from gogi.text.english_tags import TAGS, TagNetwork
from gogi.text.inflection import OPEN_CLASSES, forms, is_irregular, lemmas
from gogi.text.sentences import english_sentences

MAY_BE_LITERAL = "may-be-literal"
"""The tag on a multi-word sense whose words are targets too, for a scorer to choose between."""

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_CLITIC = r"['’](?i:s|re|ve|ll|d|m)\b"
TOKEN = re.compile(
    rf"""[A-Za-z]++(?![^\s,;:!?")-])                            # most words: a short cut
      | (?:[A-Za-z]\.){{2,}} | \d+(?:[.,:]\d+)+
      | {_LETTER}+?(?=(?i:n['’]t)\b) | (?i:n['’]t)\b | {_CLITIC}
      | {_LETTER}+(?:(?!{_CLITIC})['’]{_LETTER}+)*
      | `` | '' | -+ | \.+ | \S""",
    re.VERBOSE,
)

_PLAUSIBLE = 0.02  # the least probability of a tag that is kept among a token's variants
_MOST_TAGS = 3
_BLOCK = 4096  # tokens tagged at once; more would fall out of the processor's cache
_LONGEST_ENTRY = 9  # in tokens
_TAG_NAMES = list(TAGS)
_INFLECTED = frozenset(["NNS", "VBZ", "VBD", "VBG", "JJR", "RB", "AUX"])
_CONTRACTED = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'s": "is"}

_Variants = tuple[tuple[str, Pos], ...]
_Word = tuple[str, str, Pos, str, _Variants, str]
_Found = tuple[tuple[Sense, ...], tuple[str, ...]]


class English(Analyser):
    """A hyphen is a token, so *well-known* is found as a multi-word unit is, or else word by word."""

    language = "en"
    version = "gogi English 1"

    def __init__(self) -> None:
        self._network = TagNetwork()
        self._words: dict[tuple[str, int], _Word] = {}
        self._found: tuple[Dictionary | None, dict[tuple[str, _Variants], _Found]] = None, {}

    def sentences(self, text: str) -> Iterator[Span]:
        return english_sentences(text)

    def tokenize(self, sentences: Sequence[str]) -> list[list[Token]]:
        if len(self._words) > 200_000:
            self._words = {}
        tokens: list[list[Token]] = []
        matches: list[re.Match[str]] = []
        lengths = []
        for number, sentence in enumerate(sentences, 1):
            before = len(matches)
            matches += TOKEN.finditer(sentence)
            lengths.append(len(matches) - before)
            if len(matches) >= _BLOCK or number == len(sentences):
                tagged = iter(self._tag(matches, lengths) if matches else ())
                tokens += [list(islice(tagged, length)) for length in lengths]
                matches, lengths = [], []
        return tokens

    def _tag(self, matches: list[re.Match[str]], lengths: list[int]) -> list[Token]:
        surfaces = [match[0] for match in matches]
        probabilities = self._network.probabilities(surfaces, lengths)
        # A token's plausible tags, likeliest first, become the bytes of one number.
        rows, codes = np.arange(len(surfaces)), np.zeros(len(surfaces), np.int64)
        for place in range(_MOST_TAGS):
            best = probabilities.argmax(1)
            codes += (best + 1) * (probabilities[rows, best] >= _PLAUSIBLE) << 8 * place
            probabilities[rows, best] = 0
        known, new = self._words.get, tuple.__new__
        return [
            new(Token, match.span() + (known(key) or self._describe(*key)))
            for match, key in zip(matches, zip(surfaces, codes.tolist(), strict=True), strict=True)
        ]

    def _describe(self, surface: str, code: int) -> _Word:
        tags = [_TAG_NAMES[byte - 1] for byte in code.to_bytes(_MOST_TAGS, "little") if byte]
        if tags[0] == "CD" and surface.isalpha():  # dictionaries list "two" as they do "double"
            tags = ["JJ", "NN", *tags]
        word = fold(surface)
        variants = tuple(dict.fromkeys(variant for tag in tags for variant in self._variants(word, tag)))
        self._words[surface, code] = described = surface, variants[0][0], TAGS[tags[0]], tags[0], variants, ""
        return described

    def _variants(self, word: str, tag: str) -> list[tuple[str, Pos]]:
        pos = "verb" if tag == "AUX" else TAGS[tag]
        if tag != "POS":
            word = _CONTRACTED.get(word, word)
        if tag == "JJ":  # SemCor takes "larger" now for a form of "large" and now for a word
            return [(lemma, pos) for lemma in reversed(lemmas(word, pos))]
        if tag not in _INFLECTED:
            return [(word, pos)]
        guesses = lemmas(word, pos)[:-1]
        # Rules cannot tell whether "produced" comes from "produc" or "produce", so known words go first.
        guesses.sort(key=lambda guess: guess not in self._network.vocabulary)
        if not (guesses and tag == "VBD" and is_irregular(word, pos)):  # "found" is then not the verb "found"
            guesses.append(word)
        return [(guess, pos) for guess in guesses]

    def find(
        self, text: str, tokens: Sequence[Token], dictionary: Dictionary, *, everything: bool = False
    ) -> Iterator[Target]:
        cached_for, found = self._found
        if cached_for is not dictionary or len(found) > 200_000:
            self._found = _, found = dictionary, {}
        free = 0
        for first, (start, end, surface, _, pos, tag, variants, _) in enumerate(tokens):
            if first < free:
                continue
            if (known := found.get((surface, variants))) is None:
                known = found[surface, variants] = _look_up(surface, variants, dictionary)
            senses, heads = known
            if not heads and text[end : end + 1] == "-":
                heads = (fold(surface),)
            for last, unit in _units(tokens, first, heads, dictionary) if heads else ():
                if everything or not all(each.tag in ("NNP", ".") for each in tokens[first:last]):
                    yield Target(text, tokens, first, last, start, tokens[last - 1].end, unit)
                    if MAY_BE_LITERAL not in unit[0].tags:
                        free = last
                        break
            if senses and first >= free and (everything or (pos != "other" and tag != "NNP")):
                yield Target(text, tokens, first, first + 1, start, end, senses)

    def senses_at(
        self, tokens: Sequence[Token], first: int, last: int, dictionary: Dictionary
    ) -> tuple[Sense, ...]:
        head, *rest = (
            (" " if n > first and tokens[n].start > tokens[n - 1].end else "", fold(tokens[n].surface))
            for n in range(first, last)
        )
        words = ["".join(pair) for pair in (head, *rest)]
        spellings = [("".join(words), pos) for pos in (*OPEN_CLASSES, "other")]
        for pos in OPEN_CLASSES:
            spellings += [(lemma + "".join(words[1:]), pos) for lemma in lemmas(words[0], pos)]
            if rest:
                gap, word = rest[-1]
                spellings += [("".join(words[:-1]) + gap + lemma, pos) for lemma in lemmas(word, pos)]
        likely = () if rest else tokens[first].variants
        return _senses((*likely, *spellings), dictionary)

    def inflections(self, spelling: str, entry: Entry) -> set[str]:
        spelling = fold(spelling)
        head, *tail = re.split(r"([ -].*)", spelling, maxsplit=1)
        rest = "".join(tail)
        kinds = {pos for sense in entry.senses for pos in ([sense.pos] if sense.pos else OPEN_CLASSES)}
        stems = {form + rest for pos in kinds for form in forms(head, pos)}
        if rest:
            before, word = re.split(r"(?<=[ -])(?=[^ -]*$)", spelling)
            stems |= {before + form for pos in kinds for form in forms(word, pos)}
        stems |= {stem.replace(" ", "-") for stem in stems}
        return {
            stem for stem in stems if not any(stem != other and stem.startswith(other) for other in stems)
        }


def _senses(variants: Sequence[tuple[str, Pos]], dictionary: Dictionary) -> tuple[Sense, ...]:
    senses = {
        (sense.word, sense.id): sense
        for lemma, pos in variants
        for entry in dictionary.lookup(lemma)
        for sense in entry.senses
        if sense.pos in (pos, None)
    }
    return tuple(senses.values())


def _look_up(surface: str, variants: _Variants, dictionary: Dictionary) -> _Found:
    """Return a token's own senses, and those of its spellings with which a longer entry starts."""
    spellings = dict.fromkeys([fold(surface), *(lemma for lemma, _ in variants)])
    heads = tuple(head for head in spellings if any(dictionary.continues(head + gap) for gap in " -'./"))
    return _senses(variants, dictionary), heads


def _units(
    tokens: Sequence[Token], first: int, heads: Sequence[str], dictionary: Dictionary
) -> list[tuple[int, tuple[Sense, ...]]]:
    """Return the end and the senses of each multi-word entry that starts at `first`, longest first."""
    units: list[tuple[int, tuple[Sense, ...]]] = []
    prefixes = [(head, head) for head in heads]
    for last in range(first + 1, min(first + _LONGEST_ENTRY, len(tokens))):
        token = tokens[last]
        gap = " " if token.start > tokens[last - 1].end else ""
        word = token.surface.lower() if token.surface.isascii() else fold(token.surface)
        senses: dict[tuple[str, str], Sense] = {}
        longer = []
        for head, prefix in prefixes:
            prefix += gap
            if word == "-" and not gap:  # "real-estate" is "real estate", and "pre-war" is "prewar"
                longer += [(head, prefix + " "), (head, prefix)]
            if len(word) > 1 and not dictionary.continues(prefix + word[0]):
                continue
            for ending in (word, *[lemma for lemma, _ in token.variants if lemma != word]):
                for entry in dictionary.lookup(prefix + ending):
                    span = tokens[first : last + 1]
                    senses |= {(s.word, s.id): s for s in entry.senses if _agrees(s.pos, span, head, ending)}
            if dictionary.continues(prefix + word):
                longer.append((head, prefix + word))
        if senses:
            units.insert(0, (last + 1, tuple(senses.values())))
        if not (prefixes := longer):
            break
    return units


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
    if head_inflects:  # "points of view", "better known"
        return not end_inflects and (head, pos) in opening.variants
    return not end_inflects or (ending, pos) in closing.variants
