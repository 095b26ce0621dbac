"""Tuning an encoder to match uses with their senses."""

import logging
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.files.atomic import atomic_write

from . import sampling
from .batches import Choices, Examples, Rows
from .network import Transformer

log = logging.getLogger(__name__)

SCALE = 20.0
"""Turns cosines into logits."""

_CONTRAST = (
    0.3  # weight of the loss against every sense in the batch, which gives a cosine a meaning of its own
)
_WARM_UP, _SAVED = 30, 250  # steps
_BLOCK = 256  # uses or definitions encoded at once
_NOTHING = np.zeros(0, np.int64)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Each of the `steps` takes so many `uses` by word, and texts of so many `subwords`."""

    steps: int
    uses: int
    subwords: int
    rate: float
    residual_rate: float
    seed: int


class Batch(NamedTuple):
    """The first `fresh` uses come by word; their `senses` are encoded after all the uses' spans."""

    rows: Rows
    uses: np.ndarray
    fresh: int
    senses: np.ndarray
    choices: Choices


class Learner(nn.Module, ABC):
    """An encoder of a task's uses and definitions. A subclass adds the senses' vectors."""

    def __init__(self, encoder: Transformer, examples: Examples) -> None:
        super().__init__()
        self.encoder, self.examples = encoder, examples

    @torch.no_grad()
    def define(self, senses: np.ndarray) -> Tensor:
        """Return the unit vectors of these senses' definitions."""
        blocks = np.array_split(senses, len(senses) // _BLOCK + 1)
        return F.normalize(torch.cat([self.encoder(self.examples.rows(_NOTHING, block)) for block in blocks]))

    @torch.no_grad()
    def encode(self, uses: np.ndarray) -> Tensor:
        """Return the unit vectors of these uses."""
        blocks = np.array_split(uses, len(uses) // _BLOCK + 1)
        return F.normalize(torch.cat([self.encoder(self.examples.rows(block, _NOTHING)) for block in blocks]))

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    @abstractmethod
    def update(self, rate: float, pace: float) -> None:
        """Move the residuals that the last batch touched. The encoder is at this `pace` of its own rate."""


class BiEncoder(Learner):
    """A sense's vector is its encoded definition plus a residual, which learns what that leaves out."""

    def __init__(self, encoder: Transformer, examples: Examples) -> None:
        super().__init__(encoder, examples)
        self.residuals = RowAdagrad(torch.zeros(len(examples.task.definitions), encoder.width))
        self.register_buffer(
            "definitions", torch.zeros_like(self.residuals.table)
        )  # as they were last encoded
        self.register_buffer("held_out", torch.zeros(len(self.definitions), dtype=torch.bool))
        self.held_out[examples.task.held_out] = True

    def table(self) -> Tensor:
        return F.normalize(self.definitions + self.residuals.table)

    def loss(self, batch: Batch) -> Tensor:
        """Return the loss of the uses against the table, and of the fresh ones against bare definitions.

        Beside whole texts, a definition that is encoded anew leaves its sense's vector where it was.
        """
        vectors = F.normalize(self.encoder(batch.rows))
        fresh_senses, senses, prior = map(torch.as_tensor, (batch.senses, *batch.choices[:2]))
        right = torch.as_tensor(self.examples.right[batch.choices.cells]) & prior.isfinite()
        uses, definitions, fresh = vectors[: len(batch.uses)], vectors[len(batch.uses) :], slice(batch.fresh)
        if len(batch.uses) > batch.fresh:
            before = self.definitions[fresh_senses]
            self.residuals.table[fresh_senses] += (before - definitions.detach()) * before.any(
                1, keepdim=True
            )
        self.definitions[fresh_senses] = definitions.detach()
        held_out = self.held_out[senses].any(1)
        uses = torch.where(held_out[:, None], uses.detach(), uses)

        touched, columns = senses.unique(return_inverse=True)
        table = F.normalize(self.definitions[touched] + self.residuals(touched))
        learned = cross_entropy(SCALE * uses @ table.T, columns, prior, right)
        columns = torch.searchsorted(fresh_senses, senses[fresh].contiguous())
        definitions = torch.where(self.held_out[fresh_senses, None], definitions.detach(), definitions)
        defined = cross_entropy(SCALE * uses[fresh] @ definitions.T, columns, prior[fresh], right[fresh])
        by_text = learned[batch.fresh :].sum() / max(len(uses) - batch.fresh, 1)
        return (defined * ~held_out[fresh]).mean() + learned[fresh].mean() / 2 + by_text

    def update(self, rate: float, pace: float) -> None:
        self.residuals.step(rate)


def cross_entropy(logits: Tensor, columns: Tensor, prior: Tensor, right: Tensor) -> Tensor:
    """Return each use's `choice_loss`, where its candidates are these `columns` of its logits."""
    others = logits.scatter(1, columns, -1e4).logsumexp(1)
    return choice_loss(logits.gather(1, columns) + prior.clamp(min=-1e4), others, right)


def choice_loss(scores: Tensor, others: Tensor, right: Tensor, answers: Tensor | float = 0.0) -> Tensor:
    """Return each use's loss among its candidates, and a little of it among the `others`' log sum too.

    A use that has `right` senses wants any of them, and any other wants a teacher's `answers`.
    """
    gold = torch.where(right.any(1), scores.masked_fill(~right, -1e4).logsumexp(1), (answers * scores).sum(1))
    candidates = scores.logsumexp(1)
    return candidates - gold + _CONTRAST * (candidates.logaddexp(others) - gold)


def tune(model: Learner, schedule: Schedule, checkpoint: Path) -> None:
    """Train on the labels to the end, from the checkpoint if there is one."""
    examples, rng = model.examples, np.random.default_rng(schedule.seed)
    uses, steps = examples.of_role("labels"), schedule.steps
    words = sampling.by_word(examples, uses, steps, schedule.uses, rng)
    texts = sampling.by_text(examples, uses, steps, schedule.subwords, rng)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser, done, losses = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True), 0, []
    if checkpoint.exists():
        weights, moments, done = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    model.train()
    for step in range(done, steps):
        both, senses = np.append(words[step], texts[step]), np.unique(examples.choices(words[step]).senses)
        loss = model.loss(
            Batch(examples.rows(both, senses), both, schedule.uses, senses, examples.choices(both))
        )
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 2.0)
        pace = min((step + 1) / _WARM_UP, 1 - step / steps)
        optimiser.param_groups[0]["lr"] = schedule.rate * pace
        optimiser.step()
        optimiser.zero_grad()
        model.update(schedule.residual_rate, pace)
        losses.append(loss.item())
        if (step + 1) % _SAVED == 0 or step + 1 == steps:
            log.info("step %d of %d: loss %.3f", step + 1, steps, np.mean(losses[-_SAVED:]))
            with atomic_write(checkpoint) as file:
                torch.save((model.state_dict(), optimiser.state_dict(), step + 1), file)
    model.eval()


class RowAdagrad(nn.Module):
    """A table with a step size for each row, so that a rare one learns at once and a common one settles."""

    def __init__(self, table: Tensor, start: float = 1e-4) -> None:
        super().__init__()
        self.register_buffer("table", table)
        self.register_buffer("squares", table.new_full((len(table), 1), start))

    def forward(self, rows: Tensor) -> Tensor:
        """Return these rows, each named once, which the next `step` moves."""
        self._rows, self._values = rows, self.table[rows].requires_grad_()
        return self._values

    @torch.no_grad()
    def step(self, rate: float) -> None:
        rows, gradient = self._rows, self._values.grad
        self.squares[rows] += torch.linalg.vector_norm(gradient, dim=1, keepdim=True).square()
        self.table.index_add_(0, rows, gradient.mul_(self.squares[rows].rsqrt()), alpha=-rate)
