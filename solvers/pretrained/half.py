"""Any model in two bytes a weight. int8 is faster, but moved SmolLM2's log-likelihoods of sentences by 6 to 11."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from solvers.pretrained.loading import device_name, fastest_float

WIDENED_AT_ONCE = 2**20  # weights. A large layer's fresh pages would take longer than its product


class HalfLinear(torch.nn.Module):
    """Without instructions for bfloat16, the weights are widened for each product."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.format = fastest_float()
        self.weight = layer.weight.detach().to(device_name(), torch.bfloat16)
        self.bias = None if layer.bias is None else layer.bias.detach().to(device_name(), self.format)

    def forward(self, x: Tensor) -> Tensor:
        if self.format == self.weight.dtype:
            return functional.linear(x.to(self.format), self.weight, self.bias).float()
        blocks = self.weight.split(max(WIDENED_AT_ONCE // x.shape[-1], 1))
        product = torch.cat([functional.linear(x, block.float()) for block in blocks], dim=-1)
        return product if self.bias is None else product.add_(self.bias)


def halved(model: torch.nn.Module) -> Any:
    """All but its linear layers are in float32."""
    for parent in [each for each in model.modules() if not isinstance(each, torch.nn.Linear)]:
        for name, child in list(parent.named_children()):
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, HalfLinear(child))
    return model.float().to(device_name()).eval()


def half_device() -> str:
    return f"{device_name()} {str(fastest_float()).removeprefix('torch.')}"
