"""The final vector of each sense, fitted on the uses that a tuned encoder has encoded."""

import logging
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .batches import Examples
from .tuning import SCALE, Learner, RowAdagrad, cross_entropy

log = logging.getLogger(__name__)

_MOST_LABELS = 40  # of one sense, from a part that is not wanted whole
_BATCH = 512  # uses


class Encoded(NamedTuple):
    """Some of a task's uses, or of its senses, with their unit vectors."""

    uses: np.ndarray
    vectors: Tensor


def encode(model: Learner, uses: np.ndarray) -> Encoded:
    uses = uses[np.argsort(model.examples.text[uses], kind="stable")]
    return Encoded(uses, model.encode(uses))


def labels_for_table(examples: Examples, whole: tuple[str, ...], thinned: tuple[str, ...]) -> np.ndarray:
    """Return the labelled uses of some parts, and of others a few for each sense."""
    uses, names = examples.of_role("labels"), np.array([part.name for part in examples.task.parts])
    others = np.random.default_rng(0).permutation(uses[np.isin(names[examples.part[uses]], thinned)])
    sense_of = np.zeros(len(examples.part), np.int64)
    sense_of[examples.task.right[:, 0]] = examples.task.right[:, 1]
    others = others[np.argsort(sense_of[others], kind="stable")]
    places = np.arange(len(others)) - sense_of[others].searchsorted(sense_of[others])
    return np.concatenate([uses[np.isin(names[examples.part[uses]], whole)], others[places < _MOST_LABELS]])


def means_of(examples: Examples, labels: Encoded) -> Tensor:
    """Return the direction of each sense's uses, or zeros. A use with several right senses is shared."""
    means = labels.vectors.new_zeros(len(examples.task.definitions), labels.vectors.shape[1])
    row_of = np.full(len(examples.part), -1)
    row_of[labels.uses] = range(len(labels.uses))
    uses, senses = examples.task.right[row_of[examples.task.right[:, 0]] >= 0].T
    shares = torch.as_tensor(1 / np.bincount(uses)[uses, None] ** 2).to(means)
    return F.normalize(means.index_add_(0, torch.as_tensor(senses), shares * labels.vectors[row_of[uses]]))


def refined(examples: Examples, table: Tensor, labels: Encoded, rate: float, passes: int = 2) -> Tensor:
    """Return the table after a few passes of logistic regression, with the encoder held still."""
    residuals, rng = RowAdagrad(torch.zeros_like(table)), np.random.default_rng(0)
    for _ in range(passes):
        for rows in np.array_split(rng.permutation(len(labels.uses)), len(labels.uses) // _BATCH + 1):
            senses, prior, cells = examples.choices(labels.uses[rows])
            right = examples.right[cells] & np.isfinite(prior)
            senses, prior, right = map(torch.as_tensor, (senses, prior, right))
            touched, columns = senses.unique(return_inverse=True)
            vectors = F.normalize(table[touched] + residuals(touched))
            logits = SCALE * labels.vectors[rows] @ vectors.T
            cross_entropy(logits, columns, prior, right).mean().backward()
            residuals.step(rate)
    return F.normalize(table + residuals.table)


def accuracies(examples: Examples, development: Encoded, table: Tensor) -> list[float]:
    """Return the accuracy on each development part, in their order."""
    parts, choices = examples.part[development.uses], examples.choices(development.uses)
    cosines = [
        table[senses] @ vector for senses, vector in zip(choices.senses, development.vectors, strict=True)
    ]
    best = (SCALE * torch.stack(cosines).numpy() + choices.prior).argmax(1)
    hits = examples.right[choices.cells[np.arange(len(best)), best]]
    return [round(100 * hits[parts == part].mean().item(), 1) for part in np.unique(parts)]
