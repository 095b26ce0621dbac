"""The scorer of the ready English models: a word in context against a vector for each WordNet synset."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from gogi.dictionary import Dictionary
from gogi.features.encoder import Encoder
from gogi.learn.arrays import Floats, Integers, unit
from gogi.model.folder import READY, Manifest, damaged, read_manifest
from gogi.model.scorer import Scorer, Scores
from gogi.model.wordnet_inventory import Inventory
from gogi.resources.downloads import wordnet
from gogi.text.analyser import Target
from gogi.text.inflection import OPEN_CLASSES

INVENTORY, VECTORS = "inventory.safetensors", "synsets.safetensors"

_BLOCK = 512  # candidates whose vectors are gathered at once; more would fall out of the processor's cache
_POS_NUMBER = {pos: number for number, pos in enumerate(OPEN_CLASSES)}


class Evidence(NamedTuple):
    """What speaks for each candidate of some targets. Target `i` has the rows from ``starts[i]`` on.

    The first column of `features` is the cosine between the word in context and the candidate's synset.
    """

    senses: Integers
    starts: Integers
    features: Floats

    @property
    def fits(self) -> Floats:
        """The cosine of each target's closest candidate."""
        fits: Floats = np.maximum.reduceat(self.features[:, 0], self.starts[:-1])
        return fits


class SynsetVectors:
    """Unit vectors kept at four bits a number, in a space that `projection` takes an encoder's vectors to."""

    def __init__(self, file: Path) -> None:
        arrays = load_file(file)
        self.projection, self._packed = arrays["projection"], arrays["vectors"]
        # Memory is only taken as rows are filled in.
        self._rows = np.empty((len(self._packed), 2 * self._packed.shape[1]), np.float32)
        self._filled = np.zeros(len(self._packed), bool)

    def __getitem__(self, synsets: Integers) -> Floats:
        if len(new := synsets[~self._filled[synsets]]):
            packed = self._packed[new]
            self._rows[new] = unit(np.hstack([packed >> 4, packed & 15]) - np.float32(7.5))
            self._filled[new] = True
        return self._rows.take(synsets, axis=0)


class SynsetScorer:
    """Three linear models over the evidence, whose `weights` were fitted on development data.

    ``sense`` chooses among a target's candidates, ``unit`` between a multi-word unit and its words, and
    ``novelty`` says how likely it is that the right sense is missing.
    """

    def __init__(
        self, folder: Path, inventory: Inventory, encoder: Encoder, weights: Mapping[str, Sequence[float]]
    ) -> None:
        self._folder, self._inventory, self._encoder = folder, inventory, encoder
        self._vectors = SynsetVectors(folder / VECTORS)
        self._weights = {name: np.array(values) for name, values in weights.items()}

    def score(self, targets: Sequence[Target]) -> list[Scores | None]:
        if not targets:
            return []
        evidence = self.evidence(targets)
        starts, sizes = evidence.starts[:-1], np.diff(evidence.starts)
        odds = np.exp(evidence.features @ self._weights["sense"])
        probabilities = (odds / np.repeat(np.add.reduceat(odds, starts), sizes)).tolist()
        slope, intercept = self._weights["novelty"]
        novelties = 1 / (1 + np.exp(-slope * evidence.fits - intercept))
        scores: list[Scores | None] = [
            Scores(probabilities[start:end], novelty)
            for (start, end), novelty in zip(
                pairwise(evidence.starts.tolist()), novelties.tolist(), strict=True
            )
        ]
        units, features = self.unit_evidence(targets, evidence)
        for (number, inside), meant in zip(
            units, (features @ self._weights["unit"] > 0).tolist(), strict=True
        ):
            if not meant:
                scores[number] = None
            elif scores[number]:
                scores[inside.start : inside.stop] = [None] * len(inside)
        return scores

    def evidence(self, targets: Sequence[Target]) -> Evidence:
        arrays, numbers, lemma_of = self._inventory.arrays, self._inventory.numbers, self._inventory.lemma_of
        senses = np.array([numbers[sense.id] for target in targets for sense in target.senses])
        starts = np.array([0, *accumulate([len(target.senses) for target in targets])])
        owners = np.repeat(np.arange(len(targets)), np.diff(starts))
        encoded, _ = self._encoder.encode([target.mention for target in targets])
        words, synsets = unit(encoded) @ self._vectors.projection, arrays["synset"][senses]
        cosines = [
            np.vecdot(words.take(owners[at : at + _BLOCK], axis=0), self._vectors[synsets[at : at + _BLOCK]])
            for at in range(0, len(senses), _BLOCK)
        ]
        tagged = np.array([_POS_NUMBER.get(t.tokens[t.first].pos, -1) if t.tokens else -1 for t in targets])
        first, pos = senses[starts[owners]], arrays["pos"][senses]
        features = [
            np.concatenate(cosines),
            np.log1p(2.0 * arrays["count"][senses]),
            pos != tagged[owners],  # the analyser prefers another part of speech
            (lemma_of[senses] != lemma_of[first]) & (pos == arrays["pos"][first]),  # or another lemma
        ]
        return Evidence(senses, starts, np.column_stack(features))

    def unit_evidence(
        self, targets: Sequence[Target], evidence: Evidence
    ) -> tuple[list[tuple[int, range]], Floats]:
        """Return each multi-word target's number and those of the later ones inside it, and its features."""
        arrays, lemma_of = self._inventory.arrays, self._inventory.lemma_of
        fits, starts = evidence.fits.tolist(), evidence.starts.tolist()
        synsets, lemmas = arrays["synset"][evidence.senses], lemma_of[evidence.senses]
        units, rows = list(_units(targets)), []
        for number, inside in units:
            own, theirs = (
                slice(*starts[number : number + 2]),
                slice(starts[inside.start], starts[inside.stop]),
            )
            # "Dog" can itself mean a hot dog, and that sense of it is no rival.
            shared = synsets[own].tolist()
            others = zip(synsets[theirs].tolist(), evidence.features[theirs, 0].tolist(), strict=True)
            rival = max([cosine for synset, cosine in others if synset not in shared], default=0.0)
            # A unit that only narrows one of its words, as "defense contractor" does, is less often meant.
            narrows = not set(lemmas[theirs].tolist()).isdisjoint(arrays["broader"][shared].tolist())
            rows.append((fits[number], rival, not rival, narrows))
        senses = evidence.senses[[starts[number] for number, _ in units]]
        counts = np.log1p(2.0 * arrays["unit_counts"][lemma_of[senses]])
        return units, np.hstack(
            [np.reshape(rows, (-1, 4)), counts, np.eye(len(OPEN_CLASSES))[arrays["pos"][senses]]]
        )

    def save(self, folder: Path) -> None:
        for name in (INVENTORY, VECTORS):
            shutil.copyfile(self._folder / name, folder / name)


def _units(targets: Sequence[Target]) -> Iterator[tuple[int, range]]:
    for number, whole in enumerate(targets):
        if whole.last - whole.first > 1 and not whole.given:
            end = number + 1
            while (
                end < len(targets) and targets[end].tokens is whole.tokens and targets[end].first < whole.last
            ):
                end += 1
            yield number, range(number + 1, end)


def load(
    folder: Path, manifest: Manifest, encoder: Encoder | None, dictionary: Dictionary | None
) -> tuple[Dictionary, Scorer]:
    if encoder is None:
        raise damaged(folder, "it names no encoder")
    if dictionary is not None and dictionary.name != Inventory.name:
        from gogi.model import glosses

        return glosses.load(folder, manifest, encoder, dictionary)
    home = folder
    if (teacher := manifest.settings.get("teacher")) and not (folder / VECTORS).exists():
        home = READY / teacher["model"]
        if (theirs := read_manifest(home).encoder) is None or theirs.sha256 != teacher["encoder"]:
            raise damaged(folder, f"it needs the synset vectors of another {teacher['model']}")
    inventory = Inventory(home / INVENTORY, wordnet() if dictionary is None else dictionary)
    return inventory, SynsetScorer(home, inventory, encoder, manifest.settings["weights"])
