"""The type that networks compute in while they train."""

import torch

HALVED = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "bf16")))
"""Whether the processor has bfloat16. It is then faster than float32, and otherwise far slower."""

FLOAT = torch.bfloat16 if HALVED else torch.float32


def autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=HALVED)
