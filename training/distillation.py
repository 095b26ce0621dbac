"""Teaches the fast encoder, `gogi.features.static`, to give a transformer's vectors in any language."""

import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.features.encoder import Mention
from gogi.features.static import split

from .convolution import Convolution

log = logging.getLogger(__name__)

_BATCH = 160  # texts
_HIDDEN = 0.05  # share of subwords whose embedding is withheld in training

Loss = Callable[[Tensor, np.ndarray], Tensor]
"""A mean loss, given the student's unit vectors and the numbers of their mentions."""


class Student(Convolution):
    """`embeddings` are those to start from, such as the teacher's; their main components are kept."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        outputs: int,
        *,
        width: int = 128,
        distances: Sequence[int] = (1, 2, 1, 3),
        embeddings: Tensor | None = None,
    ) -> None:
        super().__init__(tokenizer.get_vocab_size(), width, distances, outputs)
        self.tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.topic = nn.Linear(width, width, bias=False)
        if embeddings is not None:
            centred = embeddings - embeddings.mean(0)
            reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
            self.embeddings.weight.data = 0.5 * reduced / reduced.std()

    def forward(self, ids: np.ndarray, lengths: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> Tensor:
        device, ends = self.topic.weight.device, lengths.cumsum()
        vectors = self.embeddings.weight.index_select(0, torch.as_tensor(ids, device=device))
        if self.training:
            vectors = vectors * (torch.rand(len(ids), 1, device=device) > _HIDDEN)
        topics = self.topic(_means(vectors, ends - lengths, ends))
        vectors = vectors + topics.repeat_interleave(torch.as_tensor(lengths, device=device), 0)
        with torch.autocast(device.type, torch.bfloat16):
            states = self.states(vectors.bfloat16(), lengths)
            return self.output(_means(states.float(), firsts, lasts)).float()

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / "config.json").write_bytes(json.dumps({"model_type": "static"}).encode() + b"\n")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        save_file(self.arrays(), folder / "model.safetensors")


def distil(
    student: Student, mentions: Sequence[Mention], vectors: Tensor, *, epochs: int, loss: Loss | None = None
) -> None:
    """Turn the student's vector of each mention towards the teacher's unit vector, and lower `loss`."""
    subwords = split(student.tokenizer, mentions)
    by_text = np.argsort(subwords.texts, kind="stable")
    limits = np.searchsorted(subwords.texts[by_text], np.arange(len(subwords.lengths) + 1))
    lengths = np.array(subwords.lengths)
    starts = lengths.cumsum() - lengths
    steps = -(-len(lengths) // _BATCH)
    others = [parameter for name, parameter in student.named_parameters() if name != "embeddings.weight"]
    groups = [{"params": [student.embeddings.weight]}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [1e-2, 4e-3],
        epochs * steps,
        pct_start=0.03,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    student.train()
    for epoch in range(epochs):
        totals = np.zeros(2)
        for texts in np.array_split(np.random.default_rng(epoch).permutation(len(lengths)), steps):
            numbers = by_text[ranges(limits[texts], limits[texts + 1])]
            shift = np.repeat(
                lengths[texts].cumsum() - lengths[texts] - starts[texts], np.diff(limits)[texts]
            )
            ids = subwords.ids[ranges(starts[texts], starts[texts] + lengths[texts])]
            guessed = F.normalize(
                student(
                    ids, lengths[texts], subwords.firsts[numbers] + shift, subwords.lasts[numbers] + shift
                )
            )
            distance = 1 - (guessed * vectors[torch.from_numpy(numbers)].to(guessed)).sum(1).mean()
            extra = loss(guessed, numbers) if loss else distance.new_zeros(())
            (distance + extra).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            totals += distance.item(), extra.item()
        log.info("epoch %d of %d: cosine distance %.3f, other loss %.3f", epoch + 1, epochs, *totals / steps)
    student.eval()


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the numbers from each start up to its end, one range after another."""
    sizes = ends - starts
    return np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)


def _means(rows: Tensor, starts: np.ndarray, ends: np.ndarray) -> Tensor:
    sizes = ends - starts
    members, offsets = (
        torch.as_tensor(a, device=rows.device) for a in (ranges(starts, ends), sizes.cumsum() - sizes)
    )
    return F.embedding_bag(members, rows, offsets)
