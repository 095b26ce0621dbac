"""A trainable BERT that reads and writes the folders of gogi's encoders."""

import json
import shutil
from pathlib import Path

import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from gogi.encoders.weights import read_weights

from ..precision import FLOAT, autocast
from ..weights import quantised
from .batches import Rows


class Transformer(nn.Module):
    """Gives the mean last-layer vector of each span of some packed rows."""

    def __init__(self, folder: Path, layers: int | None = None) -> None:
        super().__init__()
        self.folder = folder
        self.config = json.loads((folder / "config.json").read_bytes())
        self.config["num_hidden_layers"] = layers = layers or self.config["num_hidden_layers"]
        self.width = self.config["hidden_size"]
        kept = ("embeddings.", *(f"encoder.layer.{number}." for number in range(layers)))
        self.weights = nn.ParameterDict(
            {
                name.replace(".", "/"): torch.tensor(array)
                for name, array in read_weights(folder / "model.safetensors").items()
                if name.startswith(kept) and name.endswith((".weight", ".bias"))
            }
        )

    def freeze(self, layers: int) -> None:
        """Leave the embeddings and the lowest layers as they are."""
        for name, weight in self.weights.items():
            if name.startswith(("embeddings/", *(f"encoder/layer/{number}/" for number in range(layers)))):
                weight.requires_grad_(False)

    @property
    def embeddings(self) -> Tensor:
        return self.weights["embeddings/word_embeddings/weight"]

    def forward(self, rows: Rows) -> Tensor:
        ids, positions, owners, members, offsets = map(torch.as_tensor, rows)
        states = (
            F.embedding(ids, self.embeddings) + self.weights["embeddings/token_type_embeddings/weight"][0]
        )
        states = states + F.embedding(positions, self.weights["embeddings/position_embeddings/weight"])
        apart = (owners[:, None, :, None] != owners[:, None, None, :]).to(FLOAT) * -1e4
        with autocast():
            states = self._norm(states, "embeddings")
            for number in range(self.config["num_hidden_layers"]):
                states = self._layer(states, apart, f"encoder/layer/{number}")
        return F.embedding_bag(members, states.float().flatten(0, 1), offsets)

    def _layer(self, states: Tensor, apart: Tensor, name: str) -> Tensor:
        heads = self.config["num_attention_heads"]
        projections = (f"{name}/attention/self/{part}" for part in ("query", "key", "value"))
        queries, keys, values = self._linear(states, *projections).unflatten(2, (3, heads, -1)).unbind(2)
        # On a CPU, torch's fused attention takes as long as the rest of the network.
        scores = (queries / queries.shape[3] ** 0.5).transpose(1, 2) @ keys.permute(0, 2, 3, 1)
        attended = scores.add_(apart).softmax(3) @ values.transpose(1, 2)
        change = self._linear(attended.transpose(1, 2).flatten(2), f"{name}/attention/output/dense")
        states = self._norm(states + change, f"{name}/attention/output")
        change = self._linear(
            F.gelu(self._linear(states, f"{name}/intermediate/dense")), f"{name}/output/dense"
        )
        return self._norm(states + change, f"{name}/output")

    def _linear(self, states: Tensor, *names: str) -> Tensor:
        weight, bias = ([self.weights[f"{name}/{part}"] for name in names] for part in ("weight", "bias"))
        return F.linear(states, *(torch.cat(each) if len(each) > 1 else each[0] for each in (weight, bias)))

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}/LayerNorm/{part}"] for part in ("weight", "bias"))
        return F.layer_norm(states, (self.width,), weight, bias, self.config["layer_norm_eps"])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(json.dumps(self.config, indent=2) + "\n")
        shutil.copyfile(self.folder / "tokenizer.json", folder / "tokenizer.json")
        arrays = {name.replace("/", "."): array for name, array in quantised(self.weights).items()}
        save_file(arrays, folder / "model.safetensors")
