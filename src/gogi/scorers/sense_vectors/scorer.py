"""A candidate's score is the cosine between the use and the sense's vector, scaled, plus a prior."""

import shutil
from collections.abc import Hashable, Sequence
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import msgspec
import numpy as np

from gogi.dictionaries.downloads import jmdict
from gogi.dictionary import Dictionary, Sense
from gogi.encoders.encoder import Encoder
from gogi.languages import load_language
from gogi.languages.language import Target
from gogi.learn.arrays import Floats, softmax_within, unit
from gogi.learn.packing import unpack
from gogi.memo import Memo
from gogi.scorers.manifest import Manifest, damaged
from gogi.scorers.scorer import Scores, candidate_limits
from gogi.scorers.sense_vectors.inventory import Inventory, OwnInventory
from gogi.scorers.sense_vectors.vectors import VECTORS, SenseVectors

_BLOCK = 1024  # candidates handled at once; more would fall out of the processor's cache
_ENCODED = 3000  # uses encoded at once, which bounds the memory that their whole vectors take
_ID, _KIND = attrgetter("id"), attrgetter("kind")
_NAMES: Memo[int, tuple[tuple[Sense, ...], str]] = Memo(40_000)


class Weights(msgspec.Struct, frozen=True):
    """What `training.calibration` fits for one kind of dictionary.

    `prior` weighs the inventory's features, `novelty` is the slope and intercept that turn the best cosine
    into the log odds that no sense fits, and `units` is for the inventory's choice of multi-word entries.
    `sure` is as in `Scores`.
    """

    scale: float
    prior: list[float]
    novelty: tuple[float, float]
    units: list[float] = []
    sure: float = 0.0


class Settings(msgspec.Struct, frozen=True):
    """The `weights` for each kind of dictionary, and how much `examples` count beside a definition."""

    weights: dict[str, Weights]
    examples: float


class SenseVectorScorer:
    """Scores the senses of any dictionary, with no fitting for a word."""

    def __init__(
        self, folder: Path, language: str, encoder: Encoder, inventory: Inventory, settings: Settings
    ):
        self.inventory, self._folder, self._encoder = inventory, folder, encoder
        self.vectors = SenseVectors(folder / VECTORS, encoder, load_language(language), settings.examples)
        self._weights = settings.weights[inventory.name]
        # All that a word's candidates need is worked out once, and kept as the bytes of these records.
        width = self.vectors.projection.shape[1]
        self._record = np.dtype([("vector", np.int8, width), ("step", np.float32), ("prior", np.float32)])
        self._candidates: Memo[Hashable, bytes] = Memo(40_000)

    def score(self, targets: Sequence[Target], vectors: Floats | None = None) -> Scores:
        weights, limits = self._weights, candidate_limits(targets)
        cosines, priors = self.evidence(targets, vectors)
        slope, intercept = weights.novelty
        odds = np.exp(slope * np.maximum.reduceat(cosines, limits[:-1]) + intercept)
        return Scores(
            softmax_within(weights.scale * cosines + priors, limits),
            odds / (1 + odds),
            self.inventory.rejected(targets, cosines, weights.units),
            weights.sure,
        )

    def evidence(self, targets: Sequence[Target], vectors: Floats | None = None) -> tuple[Floats, Floats]:
        """Return each candidate's cosine with its use, and its prior."""
        blocks = ([target.mention for target in targets[block]] for block in _blocks(len(targets), _ENCODED))
        encoded = map(self._encoder.encode, blocks) if vectors is None else [vectors]
        uses = np.concatenate([unit(each[:, 0]) @ self.vectors.projection for each in encoded])
        records = self._records(targets)
        owners = np.arange(len(targets)).repeat([len(target.senses) for target in targets])
        products = [
            np.vecdot(uses.take(owners[block], axis=0), records["vector"][block].astype(np.float32))
            for block in _blocks(len(records))
        ]
        return np.concatenate(products) * records["step"], records["prior"]

    def _records(self, targets: Sequence[Target]) -> np.ndarray:
        keys = list(map(kind_of, targets))
        known = list(map(self._candidates.__getitem__, keys))
        lacking = [number for number, found in enumerate(known) if not found]
        if new := {keys[number]: targets[number] for number in lacking}:
            fresh = list(new.values())
            senses = [sense for target in fresh for sense in target.senses]
            rows, features = self.inventory.describe(fresh)
            records = np.empty(len(senses), self._record)
            packed = self.vectors.packed(senses, rows, self.inventory.dictionary)
            for block in _blocks(len(senses)):
                vectors = unit(unpack(packed[block]))
                records["step"][block] = steps = np.abs(vectors).max(1) / 120
                records["vector"][block] = np.rint(vectors / steps[:, None])
            records["prior"] = features @ self._weights.prior
            content, limits = records.tobytes(), candidate_limits(fresh) * records.itemsize
            spans = zip(new, pairwise(limits.tolist()), strict=True)
            made = {key: self._candidates.keep(key, content[start:end]) for key, (start, end) in spans}
            for number in lacking:
                known[number] = made[keys[number]]
        return np.frombuffer(b"".join(filter(None, known)), self._record)

    def save(self, folder: Path) -> None:
        for file in self._folder.glob("*.safetensors"):
            shutil.copyfile(file, folder / file.name)


def _blocks(count: int, size: int = _BLOCK) -> list[slice]:
    return [slice(at, at + size) for at in range(0, count, size)]


def kind_of(target: Target) -> Hashable:
    """Return all that an inventory may look at: the word's own tokens, and its candidates."""
    first, last, tokens, senses = target.first, target.last, target.tokens, target.senses
    # Most uses of a word have the very same tuple. The memo holds it, so that its id is never another's.
    _, names = _NAMES[id(senses)] or _NAMES.keep(
        id(senses), (senses, "\n".join([senses[0].word, *map(_ID, senses)]))
    )
    return names, tokens[first].kind if last - first == 1 else tuple(map(_KIND, tokens[first:last]))


def load(
    folder: Path, manifest: Manifest, encoder: Encoder | None, dictionary: Dictionary | None
) -> tuple[Dictionary, SenseVectorScorer]:
    if encoder is None:
        raise damaged(folder, "it names no encoder")
    settings = msgspec.convert(manifest.settings, Settings)
    inventory: Inventory
    if "wordnet" in settings.weights and (dictionary is None or dictionary.edition.scheme == "wordnet"):
        from gogi.scorers.sense_vectors.wordnet import WordNetInventory

        inventory = WordNetInventory(dictionary)
    elif "jmdict" in settings.weights and (dictionary is None or dictionary.edition.scheme == "jmdict"):
        from gogi.scorers.sense_vectors.jmdict import LEARNED, JMdictInventory

        inventory = JMdictInventory(folder / LEARNED, jmdict() if dictionary is None else dictionary)
    elif dictionary is not None:
        inventory = OwnInventory(dictionary)
    else:
        raise damaged(folder, "it has learned no dictionary")
    return inventory.dictionary, SenseVectorScorer(folder, manifest.language, encoder, inventory, settings)
