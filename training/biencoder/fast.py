"""Teaches the fast encoder, `gogi.encoders.static`, a transformer's vectors and answers."""

import json
import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.encoders.static import OPENING, Subwords, Vocabulary, plain
from gogi.learn.arrays import limits_of, ranges

from ..convolution import Convolution
from ..precision import FLOAT, autocast
from . import sampling
from .batches import Examples
from .table import Encoded
from .tuning import SCALE, RowAdagrad, choice_loss

log = logging.getLogger(__name__)

WIDTH, DISTANCES = 64, (1, 2, 3)

_SUBWORDS, _DEFINITIONS = 4000, 24  # in a step
_HIDDEN = 0.05  # share of subwords whose embedding is withheld in training
_WIDE = 0.35  # share of the steps in which the student gives as many numbers as the transformer
_OTHERS = 256  # of the senses in a batch, which stand for them all in the contrast
_RESIDUAL_RATE = 0.2
_VECTORS = 2.0  # their weight in the loss, beside the answers'


class Student(Convolution):
    """Starts from the main components of a teacher's `embeddings`, which are those of its `subwords`."""

    def __init__(
        self, subwords: Sequence[str], embeddings: Tensor, outputs: int, width: int, distances: Sequence[int]
    ) -> None:
        # Nothing marks the start of a word, and of two subwords that are then alike the first is kept.
        rows = {OPENING: 0}
        for row, subword in enumerate(subwords):
            rows.setdefault(plain(subword.removeprefix("##").removeprefix("▁")).strip() or OPENING, row)
        super().__init__(len(rows), width, distances, outputs)
        self.vocabulary = Vocabulary(list(rows))
        self.topic = nn.Linear(width, width, bias=False)
        centred = embeddings[list(rows.values())] - embeddings.mean(0)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
        self.embeddings.weight.data = 0.5 * reduced / reduced.std()

    def forward(
        self, ids: np.ndarray, lengths: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """Return the unit vector of each span, and of each text."""
        ids, sizes, firsts, lasts = map(torch.as_tensor, (ids, lengths, firsts, lasts))

        def means(rows: Tensor) -> Tensor:
            return F.embedding_bag(torch.arange(len(ids)), rows, sizes.cumsum(0) - sizes)

        vectors = self.embeddings.weight.index_select(0, ids)
        if self.training:
            vectors = vectors * (torch.rand(len(ids), 1) > _HIDDEN)
        vectors = vectors + self.topic(means(vectors)).repeat_interleave(sizes, 0)
        with autocast():
            states = self.states(vectors.to(FLOAT), lengths).float()
            spans = self.output((states.index_select(0, firsts) + states.index_select(0, lasts)) / 2)
            return F.normalize(spans.float()), F.normalize(self.output(means(states)).float())

    @torch.no_grad()
    def narrow(self) -> Tensor:
        """Give only as many numbers as a state has, and return their basis, as [numbers, outputs]."""
        weight, bias = self.output.weight, self.output.bias
        basis = torch.linalg.svd(torch.column_stack([weight, bias])).U[:, : weight.shape[1]].T
        self.output.weight, self.output.bias = nn.Parameter(basis @ weight), nn.Parameter(basis @ bias)
        return basis

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in (("config", {"model_type": "static"}), ("tokenizer", self.vocabulary.subwords)):
            (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False) + "\n", "utf-8")
        save_file(self.arrays(), folder / "model.safetensors")


def distil(
    student: Student, examples: Examples, taught: Encoded, defined: Encoded, table: Tensor, steps: int
) -> Tensor:
    """Train the student, and return its own sense vectors, which start as the transformer's `table`.

    It learns the transformer's vectors of the `taught` uses and of the `defined` senses' definitions. Where
    a use has no label, it also learns the transformer's answer.
    """
    task, rng, full = examples.task, np.random.default_rng(0), table
    texts, row_of = list(task.texts), np.zeros(len(task.uses), np.int64)
    row_of[taught.uses] = range(len(taught.uses))
    mentions = [(texts[text], start, end) for _, text, start, end, _ in task.uses[taught.uses].tolist()]
    subwords = student.vocabulary.split(
        mentions + [(task.definitions[sense], 0, 1) for sense in defined.uses]
    )
    starts = limits_of(subwords.lengths)

    basis, residuals = torch.eye(table.shape[1]), None
    optimiser = _optimiser(student)
    student.train()
    for step, batch in enumerate(sampling.by_text(examples, taught.uses, steps, _SUBWORDS, rng)):
        if step == int(_WIDE * steps):
            basis, optimiser = student.narrow(), _optimiser(student)
            table = F.normalize(table @ basis.T)
            residuals = RowAdagrad(torch.zeros_like(table))
        for group, rate in zip(optimiser.param_groups, (1e-2, 4e-3), strict=True):
            group["lr"] = rate * min((step + 1) / 100, 1 - step / steps)
        drawn, wanted = rng.integers(len(defined.uses), size=_DEFINITIONS), taught.vectors[row_of[batch]]
        spans, wholes = _forward(
            student, subwords, starts, np.concatenate([row_of[batch], len(mentions) + drawn])
        )
        spans, wholes = spans[: len(batch)], wholes[len(batch) :]
        loss = _VECTORS * (
            _distance(spans, wanted @ basis.T) + _distance(wholes, defined.vectors[drawn] @ basis.T) / 4
        )

        choices = examples.choices(batch)
        senses, prior, right = map(torch.as_tensor, (*choices[:2], examples.right[choices.cells]))
        touched, columns = senses.unique(return_inverse=True)
        rows = F.normalize(table[touched] + (residuals(touched) if residuals else 0))
        answers = _scores(wanted, full[touched], columns, prior).softmax(1)
        scores, others = _scores(spans, rows, columns, prior), _others(spans, rows, columns)
        (loss + choice_loss(scores, others, right & prior.isfinite(), answers).mean()).backward()
        optimiser.step()
        optimiser.zero_grad()
        if residuals:
            residuals.step(_RESIDUAL_RATE)
        if step % 1000 == 0:
            log.info("step %d of %d", step, steps)
    student.eval()
    return F.normalize(table + residuals.table)


def _scores(uses: Tensor, senses: Tensor, columns: Tensor, prior: Tensor) -> Tensor:
    """Score only each use's own candidates: all of a batch's senses would cost more than the student does."""
    owners, places = prior.isfinite().nonzero().T
    cosines = (uses.index_select(0, owners) * senses.index_select(0, columns[owners, places])).sum(1)
    return prior.clamp(min=-1e4).index_put((owners, places), SCALE * cosines, accumulate=True)


def _others(uses: Tensor, senses: Tensor, columns: Tensor) -> Tensor:
    """Estimate each use's log sum over the senses that are not its candidates, from a sample of them."""
    order = torch.randperm(len(senses))
    drawn = order[:_OTHERS]
    logits = F.pad(SCALE * uses @ senses[drawn].T, (0, 1))  # a last column for the candidates not drawn
    logits = logits.scatter(1, order.argsort()[columns].clamp(max=len(drawn)), -1e4)
    return logits[:, :-1].logsumexp(1) + math.log(len(senses) / len(drawn))


def _distance(guessed: Tensor, wanted: Tensor) -> Tensor:
    return 1 - (guessed * F.normalize(wanted)).sum(1).mean()


def _optimiser(student: Student) -> torch.optim.Optimizer:
    others = [parameter for name, parameter in student.named_parameters() if name != "embeddings.weight"]
    groups = [{"params": [student.embeddings.weight]}, {"params": others}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def _forward(
    student: Student, subwords: Subwords, starts: np.ndarray, mentions: np.ndarray
) -> tuple[Tensor, Tensor]:
    """Return the vector of each mention's span, and of its text."""
    texts, owners = np.unique(subwords.texts[mentions], return_inverse=True)
    lengths = subwords.lengths[texts]
    shift = (limits_of(lengths)[:-1] - starts[texts])[owners]
    ids = subwords.ids[ranges(starts[texts], starts[texts + 1])]
    spans, wholes = student(ids, lengths, subwords.firsts[mentions] + shift, subwords.lasts[mentions] + shift)
    return spans, wholes[owners]
