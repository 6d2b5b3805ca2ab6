"""The parts of T5, each made from its module in transformers. Inputs are text × token × channel."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from solvers.memory import return_freed_memory
from solvers.pretrained.linear import has_int8, linear

LONG = 1280  # tokens, whose biases take 100 MB in 16 heads
ROWS_AT_ONCE = 128  # of attention that is spelt out, which takes memory for every head
HEAD_BY_HEAD = 200  # tokens, from which that is faster


class Norm:
    def __init__(self, module: Any) -> None:
        self.weight, self.epsilon = module.weight.clone(), module.variance_epsilon

    def __call__(self, x: Tensor) -> Tensor:
        mean_square = torch.linalg.vector_norm(x, dim=-1, keepdim=True).square() / x.shape[-1]
        return (x * torch.rsqrt(mean_square + self.epsilon)).mul_(self.weight)


class Positions:
    """The bias of attention for each distance between two tokens."""

    def __init__(self, stack: Any) -> None:
        first = stack.block[0].layer[0].SelfAttention
        self.reach = first.relative_attention_max_distance
        self.table = first.compute_bias(2 * self.reach + 1, 2 * self.reach + 1)[0, :, self.reach].clone()

    def between(self, reading: Tensor, read: Tensor) -> Tensor:
        """Head × reading token × read token, from their places."""
        distances = (read[None] - reading[:, None]).clamp_(-self.reach, self.reach).add_(self.reach)
        return self.table.index_select(1, distances.view(-1)).view(-1, *distances.shape)


class Bias:
    """Of one text, with what is `added` in every head. A long text's is never in memory whole."""

    def __init__(self, positions: Positions, places: Tensor, added: Tensor | None = None) -> None:
        self.positions, self.places, self.added = positions, places.int(), added
        self.whole = self._spelt(slice(None)) if len(places) <= LONG else None
        self.rows_at_once = ROWS_AT_ONCE if self.whole is None else len(places)

    def _spelt(self, rows: slice) -> Tensor:
        bias = self.positions.between(self.places[rows], self.places)
        return bias if self.added is None else bias.add_(self.added[rows])

    def blocks(self, size: int, first: int = 0) -> Iterator[tuple[slice, Tensor]]:
        """So many reading tokens at a time, counted from the `first`, with their head × reading token × read token."""
        if self.whole is None:
            return_freed_memory()
        for start in range(first, len(self.places), size):
            rows = slice(start, start + size)
            biases = self._spelt(rows) if self.whole is None else self.whole[:, rows]
            yield slice(start - first, start - first + size), biases


def onednn_attends_faster() -> bool:
    """By a third on an AMD processor with AVX-512. With AVX2 alone, torch's own attention is that much faster."""
    return has_int8() and torch.backends.cpu.get_cpu_capability() == "AVX512"


def _one_head(query: Tensor, key: Tensor, value_by_channel: Tensor, bias: Tensor) -> Tensor:
    product = torch.ops.mkldnn._linear_pointwise
    attention = product.binary(query.contiguous(), bias, key, None, "add").softmax(dim=-1)
    found: Tensor = product(attention, value_by_channel, None, "none", [], "")
    return found


class SelfAttention:
    def __init__(self, layer: Any) -> None:
        module = layer.SelfAttention
        self.norm, self.heads = Norm(layer.layer_norm), module.n_heads
        self.inward, self.out = linear(module.k.weight, module.v.weight, module.q.weight), linear(module.o.weight)

    def _project(self, x: Tensor) -> Iterator[Tensor]:
        return (each.unflatten(-1, (self.heads, -1)).transpose(1, 2) for each in self.inward(self.norm(x)))

    def _merge(self, heads: Tensor) -> Tensor:
        return next(self.out(heads.transpose(1, 2).flatten(2)))

    def __call__(self, x: Tensor, bias: Bias) -> Tensor:
        key, value, query = self._project(x)
        blocks = ((query[:, :, rows], biases) for rows, biases in bias.blocks(bias.rows_at_once))
        if len(x) == 1 and x.shape[1] >= HEAD_BY_HEAD and onednn_attends_faster():
            keys, values = key[0].contiguous(), value[0].mT.contiguous()
            found = [torch.stack([*map(_one_head, some[0], keys, values, biases)])[None] for some, biases in blocks]
        else:
            attend = functional.scaled_dot_product_attention
            found = [attend(some, key, value, biases[None], scale=1.0) for some, biases in blocks]
        return self._merge(torch.cat(found, dim=2))

    def after(self, earlier: Tensor, x: Tensor, bias: Bias) -> tuple[Tensor, Tensor]:
        """For tokens that also read earlier ones, which themselves read nothing. Gives their mean attention too."""
        key, value, query = self._project(x)
        earlier_key, earlier_value = islice(self._project(earlier), 2)
        key, value = torch.cat([earlier_key, key], dim=2), torch.cat([earlier_value, value], dim=2)
        # Made beforehand, since small tensors between the large ones would keep their memory from being reused.
        found, means = torch.empty_like(query), x.new_empty(x.shape[1], key.shape[2])
        for rows, biases in bias.blocks(ROWS_AT_ONCE, first=earlier.shape[1]):
            attention = (query[:, :, rows] @ key.mT).add_(biases).softmax(dim=-1)
            found[:, :, rows], means[rows] = attention @ value, attention[0].mean(dim=0)
        return self._merge(found), means


class CrossAttention:
    """Projects the few queries into the encoder's space, rather than its many states into keys and values."""

    def __init__(self, layer: Any) -> None:
        module = layer.EncDecAttention
        self.norm, self.query, self.out = Norm(layer.layer_norm), linear(module.q.weight), linear(module.o.weight)
        self.key, self.value = (each.weight.unflatten(0, (module.n_heads, -1)).clone() for each in (module.k, module.v))

    def __call__(self, x: Tensor, sources: Sequence[Tensor]) -> Tensor:
        queries = next(self.query(self.norm(x))).unflatten(-1, (len(self.key), -1))
        wanted = torch.einsum("sthk,hkd->sthd", queries, self.key).contiguous()
        found = [(each @ source.T).softmax(dim=-1) @ source for each, source in zip(wanted, sources, strict=True)]
        return next(self.out(torch.einsum("sthd,hkd->sthk", torch.stack(found), self.value).flatten(2)))


class FeedForward:
    def __init__(self, layer: Any, config: Any) -> None:
        module, self.norm = layer.DenseReluDense, Norm(layer.layer_norm)
        self.up = linear(module.wi_0.weight, module.wi_1.weight) if config.is_gated_act else linear(module.wi.weight)
        self.down = linear(module.wo.weight)
        # The exact GELU is within 0.0005 of the approximation that T5 names, and faster.
        self.act = functional.gelu if config.dense_act_fn == "gelu_new" else module.act

    def __call__(self, x: Tensor) -> Tensor:
        up = self.up(self.norm(x))
        hidden = self.act(next(up))
        for gated in up:
            hidden *= gated
        return next(self.down(hidden))
