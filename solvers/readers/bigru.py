"""A bidirectional GRU over padded sequences, whose states do not depend on the padding.

On a CPU, torch's packed GRU spends most of its time on bookkeeping. Here each sequence is reversed within its own
length, so that both directions run forwards with the padding last, as one batched recurrence with a hand-derived
gradient. The weights are an `nn.GRU`'s, and the results are the same.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Recurrence(torch.autograd.Function):
    """r, z = σ(aʳᶻ + Wʳᶻh + bʳᶻ);  n = tanh(aⁿ + r ⊙ (Wⁿh + bⁿ));  h' = z ⊙ h + (1 − z) ⊙ n."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        # inputs (a): 2, T, B, 3H    weight: 2, 3H, H    bias: 2, 3H
        _, steps, batch, width = inputs.shape
        units = width // 3
        states = inputs.new_zeros(steps + 1, 2, batch, units)
        recurrent = inputs.new_empty(steps, 2, batch, width)
        gates = inputs.new_empty(steps, 2, batch, 2 * units)
        new = inputs.new_empty(steps, 2, batch, units)
        transposed, bias = weight.transpose(1, 2).contiguous(), bias[:, None]
        a_rz, a_n = (part.unbind(1) for part in inputs.split(2 * units, dim=-1))
        u_rz, u_n = (part.unbind() for part in recurrent.split(2 * units, dim=-1))
        r, z = (part.unbind() for part in gates.split(units, dim=-1))
        h, u, rz, n = states.unbind(), recurrent.unbind(), gates.unbind(), new.unbind()
        for t in range(steps):
            torch.baddbmm(bias, h[t], transposed, out=u[t])
            torch.add(a_rz[t], u_rz[t], out=rz[t]).sigmoid_()
            # tanh(x) = 2σ(2x) − 1, which is several times as fast on some processors.
            torch.addcmul(a_n[t], r[t], u_n[t], out=n[t]).mul_(2).sigmoid_().mul_(2).sub_(1)
            torch.lerp(n[t], h[t], z[t], out=h[t + 1])
        ctx.save_for_backward(weight, states, recurrent, gates, new)
        return states[1:].transpose(0, 1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight, states, recurrent, gates, new = ctx.saved_tensors
        steps, _, batch, units = new.shape
        d_inputs = new.new_empty(2, steps, batch, 3 * units)
        d_weight = torch.zeros_like(weight)
        d_bias = new.new_zeros(2, batch, 3 * units)
        d_u = new.new_empty(2, batch, 3 * units)
        d_r, d_z, d_un = d_u.split(units, dim=-1)
        d_rz = d_u[..., : 2 * units]
        d_a_rz, d_a_n = (part.unbind(1) for part in d_inputs.split(2 * units, dim=-1))
        r, z = (part.unbind() for part in gates.split(units, dim=-1))
        h, rz, n, u_n = states.unbind(), gates.unbind(), new.unbind(), recurrent[..., 2 * units :].unbind()
        d_out = gradients[0].unbind(1)
        d_h = new.new_zeros(2, batch, units)
        for t in reversed(range(steps)):
            d_h += d_out[t]
            kept = d_h * z[t]
            d_n = torch.ops.aten.tanh_backward(d_h - kept, n[t])
            torch.mul(d_n, u_n[t], out=d_r)
            torch.mul(d_h, h[t] - n[t], out=d_z)
            torch.mul(d_n, r[t], out=d_un)
            d_rz *= torch.addcmul(rz[t], rz[t], rz[t], value=-1)
            d_a_rz[t].copy_(d_rz)
            d_a_n[t].copy_(d_n)
            d_bias += d_u
            d_weight.baddbmm_(d_u.transpose(1, 2), h[t])
            d_h = kept.baddbmm_(d_u, weight)
        return d_inputs, d_weight, d_bias.sum(dim=1)


class BiGRU(nn.Module):
    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, units, batch_first=True, bidirectional=True)
        self.always_pack = False  # the plain way, for tests and the benchmark

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """B, T, E → the states (B, T, 2H; meaningless past a sequence's end) and the final states (B, 2H)."""
        if x.is_cuda or self.always_pack:
            states, final = self.gru(pack_padded_sequence(x, lengths.cpu(), batch_first=True, enforce_sorted=False))
            return pad_packed_sequence(states, batch_first=True, total_length=x.shape[1])[0], torch.cat([*final], -1)

        batch, steps, _ = x.shape
        rows, time = torch.arange(batch), torch.arange(steps)[:, None].expand(steps, batch)
        mirrored = torch.where(time < lengths, lengths - 1 - time, time)
        when = torch.stack([time, mirrored])  # 2, T, B: the position that each direction reads at each step
        read = x.flatten(0, 1).index_select(0, (rows * steps + when).flatten()).view(2, steps * batch, -1)
        inputs = torch.baddbmm(self._both("bias_ih")[:, None], read, self._both("weight_ih").transpose(1, 2))
        out = Recurrence.apply(inputs.view(2, steps, batch, -1), self._both("weight_hh"), self._both("bias_hh"))

        flat, direction = out.transpose(0, 1).flatten(0, 2), torch.arange(2)  # rows in the order T, 2, B
        at = (when.permute(2, 1, 0) * 2 + direction) * batch + rows[:, None, None]  # B, T, 2
        last = ((lengths[:, None] - 1) * 2 + direction) * batch + rows[:, None]  # B, 2
        states = flat.index_select(0, at.flatten()).view(batch, steps, -1)
        return states, flat.index_select(0, last.flatten()).view(batch, -1)

    def _both(self, name: str) -> Tensor:
        return torch.stack([getattr(self.gru, f"{name}_l0"), getattr(self.gru, f"{name}_l0_reverse")])
