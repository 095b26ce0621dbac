"""Weights as gogi stores them."""

import numpy as np
from torch import nn


def quantised(module: nn.Module, only: str = "") -> dict[str, np.ndarray]:
    """Return a module's tensors, each matrix whose name starts with `only` as int8 with a scale a row."""
    arrays = {}
    for name, tensor in module.state_dict().items():
        array = tensor.cpu().numpy()
        if array.ndim == 2 and name.startswith(only):
            scale = arrays[f"{name}.scale"] = np.maximum(np.abs(array).max(1), 1e-8) / np.float32(127)
            array = np.round(array / scale[:, None]).astype(np.int8)
        arrays[name] = array
    return arrays
