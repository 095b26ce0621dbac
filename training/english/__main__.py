"""Rebuild the English analyser's data and the ready models en and en-fast. Run again to resume."""

from functools import cached_property, partial
from pathlib import Path

from msgspec import structs

from gogi.datasets.instances import read_instances
from gogi.dictionaries.compiled import open_dictionary
from gogi.encoders.encoder import Encoder
from gogi.scorers.sense_vectors.inventory import OwnInventory
from gogi.scorers.sense_vectors.scorer import Settings
from gogi.scorers.sense_vectors.wordnet import WORDNET

from ..biencoder.stages import TASK
from ..build import Build
from ..calibration import Calibration, Cases, cases_of, variants
from ..dictionaries import wiktionary
from . import analyser, packed_wordnet
from .data import Data, in_windows, read_data, read_masc, read_raganato
from .development import fit_new_senses, fit_units, tempered, wordnet_cases
from .lexicon import Lexicon
from .stages import fit_vectors, teach_fast, tune_encoder
from .task import CONTEXT, build_task


class English(Build):
    language = "en"
    stages = ("analyser", "wordnet", "task", "encoder", "vectors", "fast", "models")

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.data / "en/wordnet.zip")

    @cached_property
    def labelled(self) -> Data:
        return read_data(self.data / "en/semcor.zip", self.lexicon)

    def analyser(self) -> None:
        analyser.write_irregular(self.data / "en/wordnet.zip")
        analyser.train_tagger(self.data / "en/semcor.zip", self.lexicon, self.labelled.examples)

    def wordnet(self) -> None:
        packed_wordnet.write(WORDNET, self.lexicon, self.labelled)

    def task(self) -> None:
        build_task(self.data, self.lexicon, self.labelled).save(self.work / TASK)

    def encoder(self) -> None:
        tune_encoder(self.work, self.lexicon)

    def vectors(self) -> None:
        fit_vectors(self.work, self.lexicon)

    def fast(self) -> None:
        teach_fast(self.work, self.lexicon, self.data / "en/raw/oanc.zip")

    def models(self) -> None:
        """`en-fast` sees one sentence at a time, since its convolutions reach only a few words anyway."""
        for name, kind, context in (("en", "full", CONTEXT), ("en-fast", "fast", 0)):
            folder, calibrate = self.work / kind, partial(self._calibrate, context=context)
            self.write_model(name, folder, folder / "encoder", calibrate, context=context)

    def _calibrate(self, folder: Path, encoder: Encoder, context: int) -> Settings:
        calibration, whole = Calibration(folder, "en", encoder), open_dictionary(self.data / "en/wordnet.zip")
        documents = {
            "SemCor": self.labelled.held_out,
            "semeval2007": read_raganato(self.data / "en/raganato", "semeval2007", self.lexicon),
        }
        parts = {name: in_windows(own, context) for name, own in documents.items()}
        weights, examples = calibration.fit_own(self._own_dictionaries)
        # MASC's labels are coarse and of single words, so they say nothing of confidence or of units.
        masc = in_windows(read_masc(self.data / "en/masc.jsonl.xz", self.lexicon)[1], context)
        wordnet = tempered(calibration, calibration.fit(wordnet_cases(parts | {"MASC": masc}))[0], parts)
        wordnet = fit_new_senses(calibration, wordnet, examples, parts["SemCor"][::4], whole)
        wordnet = structs.replace(wordnet, units=fit_units(calibration, list(parts.values())))
        # Those labels all name their entry, so the weight of the analyser's choice of entry is WordNet's.
        weights.prior[3] = wordnet.prior[2]
        return Settings({"wordnet": wordnet, "own": weights}, examples)

    @cached_property
    def _own_dictionaries(self) -> list[Cases]:
        sample, folder = wiktionary(self.data), self.data / "en/senseval3"
        groups = [cases_of("Wiktionary", OwnInventory(sample.dictionary), sample.part("dev"), "en", 4)]
        labels = list(read_instances(folder / "EnglishLS.train", key=folder / "EnglishLS.train.key"))
        for name, inventory in variants(open_dictionary(folder / "Dictionary.xml"), labels[1::2]):
            groups.append(cases_of(name, inventory, labels[::8], "en"))
        return groups


if __name__ == "__main__":
    English.main(__doc__)
