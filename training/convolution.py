"""The trainable twin of `gogi.learn.convolution`."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.learn.convolution import neighbours

from .weights import quantised


class Convolution(nn.Module):
    def __init__(self, vocabulary: int, width: int, distances: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(vocabulary, width)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in distances)
        self.output = nn.Linear(width, outputs)
        self.register_buffer("distances", torch.tensor(distances))
        nn.init.normal_(self.embeddings.weight, std=0.05)

    def states(self, vectors: Tensor, lengths: Sequence[int]) -> Tensor:
        for distance, layer in zip(self.distances.tolist(), self.layers, strict=True):
            inside = torch.as_tensor(neighbours(lengths, distance) >= 0)
            before, after = (
                vectors.roll(distance, 0) * inside[:, :1],
                vectors.roll(-distance, 0) * inside[:, 2:],
            )
            vectors = vectors + F.relu(layer(torch.cat([before, vectors, after], 1)))
        return vectors

    def arrays(self) -> dict[str, np.ndarray]:
        return quantised(self, only="embeddings")
