"""Rebuild the ready models ja and ja-fast, and fit every constant of theirs. Run again to resume."""

import random
from dataclasses import replace
from pathlib import Path

import torch

from gogi.datasets.instances import read_instances
from gogi.dictionaries.compiled import open_dictionary
from gogi.dictionaries.downloads import packaged_jmdict
from gogi.encoders.encoder import Encoder
from gogi.encoders.loading import load_encoder
from gogi.model.training import MULTILINGUAL
from gogi.scorers.sense_vectors.inventory import OwnInventory
from gogi.scorers.sense_vectors.jmdict import LEARNED, JMdictInventory
from gogi.scorers.sense_vectors.scorer import Settings
from gogi.scorers.sense_vectors.vectors import VECTORS

from ..biencoder import vocabulary
from ..biencoder.stages import BASE, TASK, fit_vectors, teach_fast, tune_encoder, write_vectors
from ..biencoder.task import Task
from ..build import Build, pretrained
from ..calibration import Calibration, Cases, cases_of, variants
from ..dictionaries import japanese_wordnet
from .corpora import Corpora
from .task import build_task
from .written import corpus_labels

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SUBWORDS = 30_000


class Japanese(Build):
    language = "ja"
    stages = ("task", "base", "encoder", "vectors", "fast", "models", "multilingual")

    def task(self) -> None:
        build_task(self.data, self.work).save(self.work / TASK)

    def base(self) -> None:
        """Cut the pretrained encoder's subwords down to those of Japanese and English."""
        task, checkpoint = Task.load(self.work / TASK), pretrained(PRETRAINED)
        texts = [*random.Random(0).sample(list(task.texts), 150_000), *task.definitions]
        kept = vocabulary.commonest_subwords(checkpoint / "tokenizer.json", texts, _SUBWORDS)
        vocabulary.prune(checkpoint, kept, self.work / BASE)

    def encoder(self) -> None:
        tune_encoder(self.work)

    def vectors(self) -> None:
        fit_vectors(self.work)

    def fast(self) -> None:
        teach_fast(self.work)

    def models(self) -> None:
        prose, own = self._prose(), self._own_dictionaries()

        def calibrate(folder: Path, encoder: Encoder) -> Settings:
            calibration = Calibration(folder, "ja", encoder)
            weights, examples = calibration.fit_own(own)
            return Settings({"jmdict": calibration.fit(prose)[0], "own": weights}, examples)

        for name, folder in (("ja", self.work / "full"), ("ja-fast", self.work / "fast")):
            self.write_model(name, folder, folder / "encoder", calibrate, [self.work / LEARNED])

    def multilingual(self) -> None:
        """Fit the model for third languages. Japanese stands in for them, since its encoder is not tuned."""

        def calibrate(folder: Path, encoder: Encoder) -> Settings:
            weights, examples = Calibration(folder, "ja", encoder).fit_own(self._own_dictionaries())
            return Settings({"own": weights}, examples)

        axes = torch.eye(load_encoder(MULTILINGUAL).encode([("a", 0, 1)]).shape[2])
        write_vectors(self.work / VECTORS, axes[:1], axes, len(axes))
        self.write_model("multilingual", self.work, MULTILINGUAL, calibrate)

    def _prose(self) -> list[Cases]:
        """The model-labelled development lines, with only their spans given, and with their entries too."""
        inventory = JMdictInventory(self.work / LEARNED, packaged_jmdict())
        spans = list(corpus_labels("development", Corpora(self.data / "ja")))
        entries = [replace(each, word=each.senses[0].partition("#")[0]) for each in spans]
        return [cases_of("spans", inventory, spans, "ja"), cases_of("entries", inventory, entries, "ja", 0.3)]

    def _own_dictionaries(self) -> list[Cases]:
        folder, groups = self.data / "ja/tanaka-sample", []
        for name, sample in zip(("WordNet", "English glosses"), japanese_wordnet(self.data), strict=True):
            groups.append(cases_of(name, OwnInventory(sample.dictionary), sample.part("dev"), "ja", 2))
        train, dev = (list(read_instances(folder / f"{part}.jsonl")) for part in ("train", "dev"))
        for name, inventory in variants(open_dictionary(folder / "dictionary-phrases.csv"), train):
            groups.append(cases_of(name, inventory, dev, "ja"))
        return groups


if __name__ == "__main__":
    Japanese.main(__doc__)
