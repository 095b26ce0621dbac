"""A vector for each synset, learned together with the encoder."""

import re
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.learn.arrays import limits_of, ranges

from ..biencoder.batches import Examples
from ..biencoder.network import Transformer
from ..biencoder.tuning import SCALE, Batch, Learner, RowAdagrad, cross_entropy
from ..precision import FLOAT, autocast
from .lexicon import Lexicon

_RELATIONS = (("@", "@i"), ("~", "~i"), ("+", "\\", "=", "<"), ("&", "^", "$", "*", ">", ";c", "#p", "#m"))
_HIDDEN, _MASK = 0.06, 103  # the share of targets that become [MASK], so that the context must find the sense
_COMMON, _FLATTENING = 40, 0.3  # a label of a sense with more than so many weighs less, by this power
_DEFINED = 0.13  # weight of the loss against other dictionaries' definitions


class SynsetLearner(Learner):
    """Texts are scored against the synsets' vectors, and uses that come by word against their definitions."""

    def __init__(self, encoder: Transformer, examples: Examples, synsets: "SynsetNetwork") -> None:
        super().__init__(encoder, examples)
        self.synsets = synsets
        uses, senses = examples.task.right.T
        counts = np.full(len(examples.part), _COMMON)
        np.maximum.at(counts, uses, np.bincount(senses)[senses])
        self._weights = torch.as_tensor((counts / _COMMON) ** -_FLATTENING, dtype=torch.float32)

    def loss(self, batch: Batch) -> Tensor:
        senses, prior = map(torch.as_tensor, batch.choices[:2])
        right = torch.as_tensor(self.examples.right[batch.choices.cells]) & prior.isfinite()
        counted = np.flatnonzero(batch.choices.prior.max(1) > 0)  # so in natural text, and of a common word
        hidden = counted[torch.rand(len(counted)).numpy() < _HIDDEN]
        limits = np.append(batch.rows.offsets, len(batch.rows.members))
        batch.rows.ids.flat[batch.rows.members[ranges(limits[hidden], limits[hidden + 1])]] = _MASK
        vectors = F.normalize(F.dropout(self.encoder(batch.rows), 0.1))
        fresh, rest = slice(batch.fresh), slice(batch.fresh, len(batch.uses))

        columns = torch.searchsorted(torch.as_tensor(batch.senses), senses[fresh].contiguous())
        logits = SCALE * vectors[fresh] @ vectors[len(batch.uses) :].T
        defined = cross_entropy(logits, columns, prior[fresh], right[fresh])
        touched, columns = senses[rest].unique(return_inverse=True)
        logits = SCALE * (vectors[rest].to(FLOAT) @ self.synsets(touched.numpy()).to(FLOAT).T).float()
        weights = self._weights[batch.uses[rest]]
        learned = cross_entropy(logits, columns, prior[rest], right[rest])
        return learned @ weights / weights.sum() + _DEFINED * defined.mean()

    def update(self, rate: float, pace: float) -> None:
        self.synsets.residuals.step(rate * min(1, 2 * pace))


class SynsetNetwork(nn.Module):
    """A synset's vector: a function of its gloss and its relatives' glosses, plus learned residuals.

    Most synsets have no labelled instance. They learn from those that do through the residuals that
    they share: one for each ancestor, related synset, class, verb frame and word of the definition.
    """

    def __init__(self, lexicon: Lexicon, glosses: Tensor) -> None:
        super().__init__()
        glosses, width = F.normalize(glosses - glosses.mean(0)), glosses.shape[1]
        synsets = range(len(glosses))
        relatives = ([lexicon.related(synset, *symbols) for synset in synsets] for symbols in _RELATIONS)
        views = [glosses, *(mean_over(groups, glosses) for groups in relatives)]
        self._views = (torch.stack(views, 1) * width**0.5).to(FLOAT)

        traits, number = [_traits(lexicon, synset) for synset in synsets], {}
        self._traits = np.array([number.setdefault(trait, len(number)) for own in traits for trait in own])
        self._weights = np.array([weight for own in traits for weight in own.values()], np.float32)
        self._limits = limits_of(list(map(len, traits)))
        self.residuals = RowAdagrad(torch.zeros(len(number), width), start=1e-14)

        self.direct = nn.Linear(width, width, bias=False)
        self.mixed = nn.Sequential(nn.Linear(len(views) * width, 512), nn.GELU(), nn.Linear(512, width))
        nn.init.eye_(self.direct.weight)
        nn.init.zeros_(self.mixed[2].weight)

    def forward(self, synsets: np.ndarray) -> Tensor:
        starts, ends = self._limits[synsets], self._limits[synsets + 1]
        cells = ranges(starts, ends)
        used, members = np.unique(self._traits[cells], return_inverse=True)
        used, members, offsets, weights = map(
            torch.as_tensor, (used, members, limits_of(ends - starts)[:-1], self._weights[cells])
        )
        shared = F.embedding_bag(
            members, self.residuals(used), offsets, mode="sum", per_sample_weights=weights
        )
        views = self._views[synsets]
        if self.training:
            # Without this the network would know a synset by its gloss, and learn nothing general.
            views *= torch.rand(*views.shape[:2], 1) > 0.1
        with autocast():
            read = self.direct(views[:, 0]) + self.mixed(views.flatten(1))
        return F.normalize(read.float() + shared)

    @torch.no_grad()
    def table(self) -> Tensor:
        return torch.cat([self(part) for part in np.array_split(np.arange(len(self._views)), 32)])


def mean_over(groups: Sequence[Sequence[int]], vectors: Tensor) -> Tensor:
    """Return the mean of each group's rows, or zeros for an empty one."""
    offsets = torch.as_tensor(limits_of(list(map(len, groups)))[:-1])
    return F.embedding_bag(torch.tensor([row for group in groups for row in group]), vectors, offsets)


def _traits(lexicon: Lexicon, number: int) -> dict[int | str, float]:
    """Return the names of a synset's residuals, with their weights."""
    synset = lexicon.synsets[number]
    traits: dict[int | str, float] = {}

    def share(names: Sequence[int | str], weight: float) -> None:
        traits.update(dict.fromkeys(names, weight / max(len(names), 1) ** 0.5))

    share(re.findall(r"[a-z]{3,}", synset.definition.lower())[:16], 0.7)
    share([f"frame {frame}" for frame in sorted(set(synset.frames))], 0.7)
    share([synset.lexname], 0.7)
    share(lexicon.related(number, *_RELATIONS[2], *_RELATIONS[3])[:8], 0.7)
    ancestors, weight = [number], 1.0
    while ancestors and weight > 0.2:
        share(ancestors, weight)
        ancestors = [up for ancestor in ancestors for up in lexicon.related(ancestor, *_RELATIONS[0])]
        weight *= 0.7
    return traits
