"""What the English models know of WordNet: a vector a synset, and how common each sense is."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from gogi.dictionaries.downloads import wordnet
from gogi.dictionaries.wordnet import WORDNET_3_0
from gogi.dictionary import Dictionary, Pos
from gogi.languages.english.inflection import OPEN_CLASSES
from gogi.languages.english.segmentation import may_be_literal
from gogi.languages.language import Target
from gogi.learn.arrays import Floats, Integers
from gogi.scorers.manifest import READY
from gogi.scorers.scorer import candidate_limits
from gogi.scorers.sense_vectors.keyed_wordnet import KeyedWordNet
from gogi.scorers.sense_vectors.packed_wordnet import RARITY_STEPS, PackedWordNet

WORDNET = READY / "wordnet.safetensors"

_DOUBT = 1.5  # log odds
_NEAR = 16  # targets on each side of a unit among which its words are
_POS_NUMBER: dict[Pos | None, int] = {pos: number for number, pos in enumerate(OPEN_CLASSES)}


class WordNetInventory:
    """The WordNet that ships in the package, with the definitions of a whole one if there is one.

    Another edition is matched to it by sense keys, and its new senses go by their definitions.
    """

    name = "wordnet"
    dictionary: Dictionary

    def __init__(self, whole: Dictionary | None = None) -> None:
        if whole is None or whole.edition == WORDNET_3_0:
            self.dictionary = self.packed = PackedWordNet(WORDNET, wordnet() if whole is None else whole)
            self._number_of = self.packed.numbers
        else:
            self.packed = PackedWordNet(WORDNET)
            self.dictionary = keyed = KeyedWordNet(whole, self.packed)
            self._number_of = keyed.numbers

    def describe(self, targets: Sequence[Target]) -> tuple[Integers, Floats]:
        senses = self._numbers(targets)
        preferences = [
            (
                sense.pos != tagged,  # the analyser prefers another part of speech
                sense.word != first.word and sense.pos == first.pos,  # or another lemma
            )
            for target in targets
            for first, tagged in [(target.senses[0], target.tokens and target.tokens[target.first].pos)]
            for sense in target.senses
        ]
        counts = np.log1p(2.0 * self._take("count", senses, 0))
        rarities = self._take("rarity", senses, 0) / RARITY_STEPS
        # A vector that is made from a definition fits less closely than a learned one, even when it is right.
        return self._take("synset", senses, -1), np.column_stack([counts, preferences, rarities, senses < 0])

    def rejected(self, targets: Sequence[Target], cosines: Floats, weights: Sequence[float]) -> list[int]:
        """A logistic model chooses between each multi-word entry and its words.

        A phrase keeps its words too. A doubtful verb or adverb, such as *come down*, is made one.
        """
        units, features = self.unit_evidence(targets, cosines)
        rejected: set[int] = set()
        for (number, inside), odds in zip(units, (features @ weights).tolist(), strict=True):
            unit = targets[number]
            noun = unit.senses[0].pos == "noun"
            # A needless "back door" is still true of the text, while a needless idiom is not.
            if number in rejected or odds <= (-_DOUBT if noun and unit.kind == "phrase" else 0):
                rejected.add(number)
            elif unit.kind == "phrase" or (odds < _DOUBT and not noun):
                unit.kind = "phrase"
                rejected.update(other for other in inside if targets[other].last > unit.last)
            else:
                rejected.update(inside)
        return list(rejected)

    def unit_evidence(
        self, targets: Sequence[Target], cosines: Floats
    ) -> tuple[list[tuple[int, list[int]]], Floats]:
        """Return each multi-word target's number and those that start inside it, and its features."""
        arrays, lemma_of, number_of = self.packed.arrays, self.packed.lemma_of, self._number_of
        synset_of, broader, lemmas = arrays["synset"].data, arrays["broader"].data, lemma_of.data
        starts, fits = candidate_limits(targets).tolist(), cosines.data
        units, rows, leading = list(_units(targets)), [], []
        for number, inside in units:
            own = [number_of[sense.id] for sense in targets[number].senses]
            theirs = [
                pair
                for n in inside
                for pair in zip([number_of[s.id] for s in targets[n].senses], fits[starts[n] :], strict=False)
            ]
            # "Dog" can itself mean a hot dog, and that sense of it is no rival.
            shared = {synset_of[sense] for sense in own if sense >= 0}
            rival = max(
                [fit for sense, fit in theirs if sense < 0 or synset_of[sense] not in shared], default=0
            )
            # A unit that only narrows one of its words, as "defense contractor" does, is less often meant.
            above = {broader[synset] for synset in shared}
            narrows = not above.isdisjoint([lemmas[sense] for sense, _ in theirs if sense >= 0])
            rows.append((max(fits[starts[number] : starts[number + 1]]), rival, not rival, narrows))
            leading.append(own[0])
        known = np.array(leading, np.intp)[:, None] >= 0
        counts = np.log1p(2.0 * arrays["unit_counts"][lemma_of[leading]] * known)
        pos = [_POS_NUMBER.get(targets[number].senses[0].pos, 0) for number, _ in units]
        return units, np.hstack([np.reshape(rows, (-1, 4)), counts, np.eye(len(OPEN_CLASSES))[pos]])

    def _take(self, name: str, senses: Integers, new: int) -> Integers:
        """Return an array's value for each sense, or `new` for one that WordNet 3.0 lacks."""
        return np.where(senses < 0, new, self.packed.arrays[name][senses].astype(np.intp))

    def _numbers(self, targets: Sequence[Target]) -> Integers:
        numbers = self._number_of
        return np.array([numbers[sense.id] for target in targets for sense in target.senses], np.intp)


def _units(targets: Sequence[Target]) -> Iterator[tuple[int, list[int]]]:
    """Yield each unit in doubt, before any that starts inside it, with the targets that start there."""
    units = [n for n, t in enumerate(targets) if t.last - t.first > 1 and not t.given and may_be_literal(t)]
    for _, own in groupby(units, lambda n: id(targets[n].tokens)):
        for number in sorted(own, key=lambda n: (targets[n].first, -targets[n].last)):
            whole = targets[number]
            near = range(max(0, number - _NEAR), min(number + _NEAR, len(targets)))
            inside = [
                n
                for n in near
                if targets[n].tokens is whole.tokens
                and whole.first <= targets[n].first < whole.last
                and (targets[n].first > whole.first or n < number)
            ]
            yield number, inside
