"""The WordNet that ships in the package."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from gogi.languages.english.inflection import OPEN_CLASSES
from gogi.languages.english.particles import PARTICLES
from gogi.scorers.sense_vectors.packed_wordnet import RARITY_STEPS, RELATIONS, PackedWordNet

from .data import Data, count_senses, found_in, in_windows
from .lexicon import Lexicon, WordSense
from .written import read_written


def write(file: Path, lexicon: Lexicon, data: Data) -> None:
    """Write the arrays of `PackedWordNet`, with what SemCor says of each sense and multi-word unit."""
    senses = lexicon.senses
    lemmas, lemma_of = np.unique([sense.lemma for sense in senses], return_inverse=True)
    kinds, kind_of = np.unique([sense.key.partition("%")[2] for sense in senses], return_inverse=True)
    place = {sense.key: n for sense, n in zip(senses, lemma_of, strict=True)}
    broader = []
    for number in range(len(lexicon.synsets)):
        # A satellite adjective is similar to its head alone.
        above = lexicon.related(number, "@", "@i", *["&"] * ("%5" in lexicon.synsets[number].members[0].key))
        broader.append(place[lexicon.synsets[above[0]].members[0].key] if above else -1)
    # WordNet's counts include the held-out documents, which would flatter them in calibration. So would
    # its order of senses, which follows the counts and says nothing more.
    tagged = [sense.tagged for sense in senses] - count_senses(in_windows(data.held_out, 0), lexicon)
    spellings = [lexicon.synsets[s.synset].capitalised(s.key.partition("%")[0]) or "" for s in senses]
    places, capitals = np.unique(
        [" ".join(str(n) for n, letter in enumerate(each) if letter.isupper()) for each in spellings],
        return_inverse=True,
    )
    arrays = {
        "lemmas": np.frombuffer("\n".join(lemmas).encode(), np.uint8),
        "kinds": np.frombuffer("\n".join(kinds).encode(), np.uint8),
        "first_sense": np.searchsorted(lemma_of, np.arange(len(lemmas) + 1)).astype(np.int32),
        "unit_counts": np.zeros((len(lemmas), 2), np.uint8),
        "kind": kind_of.astype(np.uint16),
        "synset": np.array([sense.synset for sense in senses], np.int32),
        "pos": np.array([OPEN_CLASSES.index(sense.pos) for sense in senses], np.int8),
        "count": np.maximum(tagged, 0).astype(np.uint16),
        "rarity": _rarities(lexicon),
        "broader": np.array(broader, np.int32),
        "places": np.frombuffer("\n".join(places).encode(), np.uint8),
        "capitals": capitals.astype(np.uint16),
        "collocation": np.array([_is_collocation(sense, lexicon) for sense in senses], np.uint8),
        "offset": np.array([int(synset.id[:8]) for synset in lexicon.synsets], np.int32),
        "instance": np.array([synset.is_instance for synset in lexicon.synsets], np.uint8),
        "relation": np.zeros(len(broader), np.uint8),
        "relative": np.zeros(len(broader), np.int32),
    }
    save_file(arrays, file)
    for synset, symbol, key in _distinctions(lexicon, PackedWordNet(file)):
        arrays["relation"][synset], arrays["relative"][synset] = list(RELATIONS).index(symbol) + 1, place[key]
    counts = np.zeros((len(lemmas), 2))
    for sentence, target in found_in(in_windows(data.semcor, 0), PackedWordNet(file)):
        span = target.start, target.end
        if target.last - target.first > 1 and (inside := sentence.spans_in(*span)):
            counts[place[target.senses[0].id], 0 if inside == [span] else 1] += 1
    counts *= 255 / np.maximum(counts.max(1, keepdims=True), 255)
    save_file(arrays | {"unit_counts": counts.round().astype(np.uint8)}, file)


def _rarities(lexicon: Lexicon) -> np.ndarray:
    """Return them from the model-written shares. One that is written as 0% is taken for about a half."""
    shares, rarities = read_written(lexicon).shares, np.zeros(len(lexicon.senses), np.uint8)
    rarities[list(shares)] = np.rint(RARITY_STEPS * np.log(103 / (np.array([*shares.values()]) + 0.5)))
    return rarities


def _is_collocation(sense: WordSense, lexicon: Lexicon) -> bool:
    """Tell whether a unit means what one of its words does, or a kind of that.

    A verb's idioms are all taken to, but no phrasal verb is.
    """
    words = sense.lemma.split()
    if len(words) == 1 or sense.pos == "verb":
        return len(words) > 1 and words[1] not in PARTICLES
    if sense.pos == "noun":  # "coat of arms" is no coat, and "prisoner of war" is one term
        words = words[1:] if len(words) == 2 else []
    near = {sense.synset}
    for _ in range(3):
        near.update(*[lexicon.related(synset, "@") for synset in near])
    own = (number for word in words for number in lexicon.by_lemma.get((word, sense.pos), ()))
    return any(lexicon.senses[number].synset in near for number in own)


def _distinctions(lexicon: Lexicon, wordnet: PackedWordNet) -> Iterator[tuple[int, str, str]]:
    """Yield a pointer and a relative's sense key for each synset whose label is bare, or like a rival's."""
    rivals: dict[int, set[int]] = defaultdict(set)
    for entry in wordnet.values():
        alike = defaultdict(list)
        for sense in entry.senses:
            label = re.sub(r"; sense \d+", "", sense.definition)
            alike[label].append(lexicon.senses[lexicon.by_key[sense.id]].synset)
        for label, synsets in alike.items():
            for synset in synsets if len(synsets) > 1 or ":" not in label else ():
                rivals[synset].update(set(synsets) - {synset})

    def relatives(synset: int) -> dict[tuple[str, str], str]:
        own = {member.spelling.lower() for member in lexicon.synsets[synset].members}
        return {
            (symbol, member.spelling.lower()): member.key
            for symbol in RELATIONS
            for other in lexicon.related(synset, symbol)
            for member in lexicon.synsets[other].members
            if member.spelling.lower() not in own
        }

    chosen: dict[int, tuple[str, str]] = {}
    for synset, others in rivals.items():
        own, taken = relatives(synset), {chosen.get(other) for other in others}
        shared = {relative for other in others for relative in relatives(other)}
        free = (each for each in own if each not in taken)
        if best := min(free, key=lambda each: each in shared and each[0] != "!", default=None):
            chosen[synset] = best
            yield synset, best[0], own[best]
