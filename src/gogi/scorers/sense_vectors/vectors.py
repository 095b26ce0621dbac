"""A vector for any sense: the one that a model has learned, or else one made from the dictionary."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from gogi import progress
from gogi.corpus.examples import example_instances
from gogi.dictionary import Dictionary, Entry, Sense
from gogi.encoders.encoder import Encoder
from gogi.languages.language import Language
from gogi.languages.targets import targets_of
from gogi.learn.arrays import Floats, Integers, unit
from gogi.learn.packing import pack
from gogi.memo import Memo
from gogi.scorers.word_data import definitions_of

VECTORS = "senses.safetensors"

Packed = NDArray[np.uint8]


class SenseVectors:
    """Vectors at four bits a number, in the space that `projection` takes the encoder's vectors to.

    `examples` is how much the mean of a sense's examples counts beside its definition.
    """

    def __init__(self, file: Path, encoder: Encoder, analyser: Language, examples: float) -> None:
        arrays = load_file(file)
        self.projection, self._learned = arrays["projection"], arrays["vectors"]
        self._encoder, self._analyser, self._examples = encoder, analyser, examples
        self._made: Memo[str, dict[str, Packed]] = Memo(20_000)

    def packed(self, senses: Sequence[Sense], rows: Integers, dictionary: Dictionary) -> Packed:
        """Return the vectors of senses, given their rows among the learned ones, or -1."""
        packed: Packed = self._learned[rows]
        if not (new := np.flatnonzero(rows < 0).tolist()):
            return packed
        made = {senses[number].word: self._made[senses[number].word] or {} for number in new}
        if entries := [dictionary[word] for word, vectors in made.items() if not vectors]:
            definitions, examples = self.encode(entries, dictionary)
            vectors = iter(pack((definitions + self._examples * examples) @ self.projection))
            for entry in entries:
                made[entry.word] = self._made.keep(entry.word, {s.id: next(vectors) for s in entry.senses})
        packed[new] = [made[senses[number].word][senses[number].id] for number in new]
        return packed

    def encode(self, entries: Sequence[Entry], dictionary: Dictionary) -> tuple[Floats, Floats]:
        """Return each sense's definition as a unit vector, and its examples as another, or as zeros."""
        senses = [sense for entry in entries for sense in entry.senses]
        rows = {(sense.word, sense.id): row for row, sense in enumerate(senses)}
        shown = [example for entry in entries for example in example_instances(entry, self._analyser)]
        mentions = [mention for entry in entries for mention in definitions_of(entry)]
        mentions += [target.mention for target in targets_of(shown, self._analyser, dictionary)]
        with progress.watch(None):
            vectors = unit(self._encoder.encode(mentions))
        definitions = vectors[: len(senses), 1]
        examples = np.zeros_like(definitions)
        np.add.at(
            examples, [rows[each.word or "", each.senses[0]] for each in shown], vectors[len(senses) :, 0]
        )
        examples = unit(examples)
        undefined = np.logical_and(examples.any(1), [not sense.definition for sense in senses])
        return np.where(undefined[:, None], examples, definitions), examples
