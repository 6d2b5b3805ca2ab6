import pytest
import torch

from solvers.pretrained import half


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(("number_format", "within"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05)])
def test_a_halved_layer_gives_the_product_of_its_rounded_weights(monkeypatch, bias, number_format, within):
    monkeypatch.setattr(half, "device_name", lambda: "cpu")
    monkeypatch.setattr(half, "fastest_float", lambda: number_format)
    monkeypatch.setattr(half, "WIDENED_AT_ONCE", 100)
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(16, 20, bias=bias).bfloat16().float().requires_grad_(False), torch.randn(2, 3, 16)
    assert half.HalfLinear(layer)(x) == pytest.approx(layer(x), abs=within)
