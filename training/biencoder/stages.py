"""The stages that need torch. They pass files to each other in a working folder.

It holds at first ``task.xz``, the saved `Task`, and ``base``, the pretrained encoder. In the end ``full`` and
``fast`` each hold an encoder and its sense vectors.
"""

import logging
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from gogi.learn.packing import even_basis, pack
from gogi.scorers.sense_vectors.vectors import VECTORS

from . import fast, table
from .batches import Examples
from .network import Transformer
from .task import Task
from .tuning import BiEncoder, Learner, RowAdagrad, Schedule, tune

log = logging.getLogger(__name__)

TASK, BASE = "task.xz", "base"

_LAYERS, _FROZEN = 8, 2
_BY_WORD = Schedule(steps=600, uses=96, subwords=0, rate=2.5e-4, residual_rate=0.1, seed=0)
_BY_TEXT = Schedule(steps=1250, uses=24, subwords=2400, rate=2.5e-4, residual_rate=0.2, seed=1)
_WHOLE, _THINNED = ("prose", "written"), ("tanaka-words", "JMdict")  # the parts that the table is fitted on
_MIXES = (
    (1, 1),
    (1, 2),
    (2, 1),
    (2, 2),
    (3, 2),
)  # of the tuned vector and the mean use, beside the definition
_REFINING_RATE = 0.15
_WIDTH = 256  # numbers kept of a sense's vector
_RAW_TEXTS, _FAST_STEPS = 30_000, 7000
_TUNED, _FITTED = "tuned.pt", "fitted.pt"


def tune_encoder(work: Path) -> None:
    """Learn to match definitions, and then from whole texts, against a table of definitions and uses."""
    model = _model(work)
    model.encoder.freeze(_FROZEN)
    tune(model, _BY_WORD, work / "by-word.pt")
    examples, shipped = model.examples, model.examples.task.shipped
    means = table.means_of(examples, table.encode(model, table.labels_for_table(examples, _WHOLE, ())))
    model.definitions[:shipped] = model.define(np.arange(shipped))
    model.definitions[:] = F.normalize(model.table() + means)
    model.residuals = RowAdagrad(torch.zeros_like(model.definitions))
    tune(model, _BY_TEXT, work / _TUNED)
    model.encoder.save(work / "full/encoder")


def fit_vectors(work: Path) -> None:
    """Mix what is known of each sense as the first development part prefers, then refine it on labels."""
    model = _model(work, tuned=True)
    examples, shipped = model.examples, model.examples.task.shipped
    development = examples.of_role("development")
    development = table.encode(
        model, development[examples.part[development] == examples.part[development[0]]]
    )
    labels = table.encode(model, table.labels_for_table(examples, _WHOLE, _THINNED))
    definitions, tuned = model.define(np.arange(shipped)), model.table()[:shipped]
    means = table.means_of(examples, labels)[:shipped]
    mixes = (F.normalize(definitions + a * tuned + b * means) for a, b in _MIXES)
    best = max(mixes, key=lambda mix: table.accuracies(examples, development, mix))
    vectors = table.refined(examples, best, labels, _REFINING_RATE)
    log.info("right on the development lines: %s", table.accuracies(examples, development, vectors))
    torch.save((*labels, definitions, vectors), work / _FITTED)
    # The kept directions must also serve the definitions of other dictionaries.
    others = model.define(np.arange(shipped, len(model.definitions), 40)).repeat(10, 1)
    write_vectors(work / "full" / VECTORS, vectors, torch.cat([vectors, definitions, others]), _WIDTH)


def teach_fast(work: Path) -> None:
    model = _model(work, tuned=True)
    uses, encoded, definitions, vectors = torch.load(work / _FITTED, weights_only=False)
    examples, raw = model.examples, model.examples.of_role("raw")
    raw = table.encode(model, raw[np.isin(examples.text[raw], np.unique(examples.text[raw])[:_RAW_TEXTS])])
    taught = table.Encoded(np.concatenate([uses, raw.uses]), torch.cat([encoded, raw.vectors]))
    defined = table.Encoded(np.arange(len(definitions)), definitions)
    distil_to(work / "fast", model, taught, defined, vectors, _FAST_STEPS)


def distil_to(
    folder: Path, model: Learner, taught: table.Encoded, defined: table.Encoded, vectors: Tensor, steps: int
) -> None:
    """Teach a student as `fast.distil` does, and save its encoder and its sense vectors."""
    tokenizer = Tokenizer.from_file(str(model.encoder.folder / "tokenizer.json"))
    subwords = list(map(tokenizer.id_to_token, range(tokenizer.get_vocab_size())))
    embeddings = model.encoder.embeddings.detach()
    student = fast.Student(subwords, embeddings, model.encoder.width, fast.WIDTH, fast.DISTANCES)
    vectors = fast.distil(student, model.examples, taught, defined, vectors, steps)
    student.save(folder / "encoder")
    write_vectors(folder / VECTORS, vectors, vectors, fast.WIDTH)


def _model(work: Path, *, tuned: bool = False) -> BiEncoder:
    torch.manual_seed(0)
    examples = Examples(Task.load(work / TASK), work / BASE / "tokenizer.json")
    model = BiEncoder(Transformer(work / BASE, _LAYERS), examples)
    if tuned:
        model.load_state_dict(torch.load(work / _TUNED)[0])
    return model


def write_vectors(file: Path, vectors: Tensor, spanning: Tensor, width: int) -> None:
    """Pack the vectors in the `width` main directions of the `spanning` ones."""
    projection = even_basis(spanning.numpy(), width)
    save_file({"projection": projection, "vectors": pack(vectors.numpy() @ projection)}, file)
