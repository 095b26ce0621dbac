"""The type that networks compute in while they train."""

import torch

HALVED = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "bf16")))
"""Whether the processor has bfloat16. It is then about three times as fast as float32, and else far slower."""

FLOAT = torch.bfloat16 if HALVED else torch.float32


def autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=HALVED)
