"""A layer's matrix product, in the fastest number format that the machine has."""

import math
from collections.abc import Callable, Iterator, Sequence

import torch
from scipy.linalg import hadamard
from torch import Tensor

from solvers.pretrained.loading import device_name, fastest_float

Linear = Callable[[Tensor], Iterator[Tensor]]

# AVX2 adds two products in 16 bits, which larger weights would overflow.
WEIGHT_STEPS, INPUT_STEPS, INPUT_ZERO = 64, 127, 128
ROTATED_TOGETHER = 16
TINY = 1e-12


def has_int8() -> bool:
    x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device_name() == "cpu" and x86 and torch.backends.mkldnn.is_available()


def number_format() -> str:
    return "int8" if has_int8() else str(fastest_float()).removeprefix("torch.")


def linear(*weights: Tensor) -> Linear:
    """An input's product with each of the weights, computed as it is asked for."""
    if has_int8():
        return Int8Linear(weights)
    kept = [weight.to(fastest_float(), copy=True) for weight in weights]
    return lambda x: ((x.to(weight.dtype) @ weight.T).float() for weight in kept)


class Int8Linear:
    """Each token has a scale of its own, so its result does not depend on its batch.

    A few of T5's channels are far larger than the rest, which rounding would then erase. Rotating inputs and
    weights alike spreads those channels out, and leaves the product as it was.
    """

    def __init__(self, weights: Sequence[Tensor]) -> None:
        size = math.gcd(ROTATED_TOGETHER, weights[0].shape[1])
        self.rotation = torch.tensor(hadamard(size), dtype=torch.float32) / math.sqrt(size)
        self.offset = torch.tensor(INPUT_ZERO + 0.5)  # the half makes truncation round
        self.weights = [self._packed(self._rotated(weight)) for weight in weights]

    @staticmethod
    def _packed(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """With each row's scale and zero."""
        scales = weight.abs().amax(dim=1).clamp(min=TINY) / WEIGHT_STEPS
        packed = torch.ops.onednn.qlinear_prepack(weight.div_(scales[:, None]).round_().to(torch.int8), None)
        return packed, scales, torch.zeros(len(weight), dtype=torch.int64)

    def _rotated(self, x: Tensor) -> Tensor:
        return (x.reshape(-1, len(self.rotation)) @ self.rotation).view(-1, x.shape[-1])

    def __call__(self, x: Tensor) -> Iterator[Tensor]:
        rows = self._rotated(x)
        scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp(min=TINY) / INPUT_STEPS
        steps = torch.addcmul(self.offset, rows, 1 / scale, out=rows).to(torch.uint8)
        for weight in self.weights:
            product = torch.ops.onednn.qlinear_pointwise(
                steps, 1.0, INPUT_ZERO, *weight, None, 1.0, 0, torch.float32, "none", [], ""
            )
            yield product.mul_(scale).unflatten(0, x.shape[:-1])
