"""The stages that need torch. They pass files to each other in a working folder."""

import logging
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional as F

from gogi.encoders.loading import load_encoder
from gogi.learn.arrays import unit
from gogi.scorers.sense_vectors.vectors import VECTORS

from ..biencoder import table
from ..biencoder.batches import Examples
from ..biencoder.network import Transformer
from ..biencoder.stages import TASK, distil_to, write_vectors
from ..biencoder.task import Part, Task
from ..biencoder.tuning import Schedule, tune
from ..build import pretrained
from .lexicon import Lexicon
from .synsets import SynsetLearner, SynsetNetwork, mean_over
from .task import raw_uses, raw_windows

log = logging.getLogger(__name__)

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"

_FROZEN = 3  # layers
_BROAD = Schedule(steps=4500, uses=12, subwords=2400, rate=2.2e-4, residual_rate=0.15 * 384**0.5, seed=0)
_FINE = replace(_BROAD, steps=1800, uses=6, rate=1.1e-4, seed=1)
_KEPT = 0.75  # of what the fine steps change: a mean of the weights before and after does better than either
# Each part's weight in the broad steps and in the fine ones, which is about the millions of subwords that it
# gives there, and then its percentage of en-fast's lessons.
_WEIGHTS = {
    "SemCor 420": (1.3, 0.3, 0),
    "SemCor 280": (1.3, 0.2, 16),
    "SemCor 0": (1.3, 0.35, 0),
    "MASC 420": (0.45, 0, 0),
    "MASC 280": (0.45, 0, 0),
    "MASC 0": (0.45, 0, 0),
    "prose 280": (0, 0.5, 0),
    "prose 0": (0, 2.05, 22),
    "examples": (1.0, 0.1, 3),
    "written": (3.6, 0.35, 13),
    "joined": (1.2, 0.2, 0),
    "pairs": (0, 0.1, 0),
    "definitions": (2.0, 0.15, 0),
    "gloss corpus": (0.3, 0, 0),
    "raw": (0, 0, 46),
}
_BROAD_MIX, _FINE_MIX, _LESSONS = (
    {name: row[column] for name, row in _WEIGHTS.items() if row[column]} for column in range(3)
)
_SHOWN = ("examples", "written")  # the parts whose uses a synset's vector is moved towards
_RELATIVES = ("@", "~", "+", "&", "$", "\\")  # as it is towards the synsets that these point to
_MIXES = list(product((0.1, 0.2, 0.4, 0.6), (0, 0.2, 0.3)))  # of those two, beside the tuned vector
_WIDTH = 256  # numbers kept of a synset's vector
_RAW_WINDOWS, _FAST_STEPS = 30_000, 12_000
_GLOSSES, _BROAD_END, _FINE_END = "glosses.npy", "broad.pt", "fine.pt"
_TUNED, _FITTED = "tuned.pt", "fitted.pt"


def tune_encoder(work: Path, lexicon: Lexicon) -> None:
    """MASC is only for the broad steps, since its coarse labels let a word drift among close senses."""
    model = _model(work, lexicon, task := Task.load(work / TASK))
    model.encoder.freeze(_FROZEN)
    for mix, schedule, checkpoint in (_BROAD_MIX, _BROAD, _BROAD_END), (_FINE_MIX, _FINE, _FINE_END):
        _weigh(task, mix)
        tune(model, schedule, work / checkpoint)
    before = torch.load(work / _BROAD_END)[0]
    model.load_state_dict({name: before[name].lerp(end, _KEPT) for name, end in model.state_dict().items()})
    torch.save(model.state_dict(), work / _TUNED)
    model.encoder.save(work / "full/encoder")


def fit_vectors(work: Path, lexicon: Lexicon) -> None:
    """Move each synset's vector towards its examples and its relatives, which helps the rarer senses."""
    model = _model(work, lexicon, Task.load(work / TASK), tuned=True)
    examples, task, tuned = model.examples, model.examples.task, model.synsets.table()
    shown = table.encode(model, table.labels_for_table(examples, _SHOWN, ()))
    means = table.means_of(examples, shown)[: task.shipped]
    means = torch.where(means.any(1, keepdim=True), means, tuned)
    near = mean_over([lexicon.related(n, *_RELATIVES) or [n] for n in range(task.shipped)], tuned)
    uses = examples.of_role("development")
    development = table.encode(model, uses[examples.choices(uses).senses[:, 0] < task.shipped])
    mixes = (F.normalize(tuned + a * means + b * near) for a, b in _MIXES)
    vectors = max(mixes, key=lambda mix: sum(table.accuracies(examples, development, mix)))
    log.info("right on the development parts: %s", table.accuracies(examples, development, vectors))
    # The kept directions must also serve the definitions of other dictionaries.
    others = np.arange(0, len(task.definitions), 8)
    definitions = model.define(others)
    torch.save((*shown, others, definitions, vectors), work / _FITTED)
    write_vectors(work / "full" / VECTORS, vectors, torch.cat([vectors, definitions.repeat(2, 1)]), _WIDTH)


def teach_fast(work: Path, lexicon: Lexicon, corpus: Path) -> None:
    task = Task.load(work / TASK)
    # The labelled prose is encoded anyway, so its other words cost the teacher nothing.
    texts = task.texts_of("prose 0") + raw_windows(corpus)[:_RAW_WINDOWS]
    task.add(Part("raw", "raw"), raw_uses(texts))
    _weigh(task, _LESSONS)
    model = _model(work, lexicon, task, tuned=True)
    uses, encoded, senses, definitions, vectors = torch.load(work / _FITTED, weights_only=False)
    rest = table.labels_for_table(model.examples, tuple(_LESSONS.keys() - _SHOWN), ())
    rest = table.encode(model, np.concatenate([rest, model.examples.of_role("raw")]))
    taught = table.Encoded(np.concatenate([uses, rest.uses]), torch.cat([encoded, rest.vectors]))
    distil_to(work / "fast", model, taught, table.Encoded(senses, definitions), vectors, _FAST_STEPS)


def _weigh(task: Task, mix: dict[str, float]) -> None:
    task.parts = [part._replace(by_text=mix.get(part.name, 0)) for part in task.parts]


def _model(work: Path, lexicon: Lexicon, task: Task, *, tuned: bool = False) -> SynsetLearner:
    torch.manual_seed(0)
    base = pretrained(PRETRAINED)
    if not (work / _GLOSSES).exists():
        glosses = [(gloss, 0, 1) for gloss in task.definitions[: task.shipped]]
        np.save(work / _GLOSSES, unit(load_encoder(base).encode(glosses)[:, 1]))
    synsets = SynsetNetwork(lexicon, torch.tensor(np.load(work / _GLOSSES)))
    model = SynsetLearner(Transformer(base), Examples(task, base / "tokenizer.json"), synsets)
    if tuned:
        model.load_state_dict(torch.load(work / _TUNED))
    return model.eval()
