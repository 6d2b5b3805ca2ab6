"""T5's forward pass, arranged for scoring rather than writing. docs/pretrained.md says what that saves."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import torch
from torch import Tensor

from solvers.pretrained.t5_layers import Bias, CrossAttention, FeedForward, Norm, Positions, SelfAttention

# In the encoder's first layers it hardly matters to a passage which question it sees. In the last, a question hardly
# uses what the passage learns. A shallow model has fewer of each.
SHARED_LAYERS, SETTLED_LAYERS = 6, 2
HIDDEN = -1e9


class Reading(NamedTuple):
    """The states, token × channel, of a passage and of endings to it, part of the way through the encoder."""

    passage: Tensor
    endings: Sequence[Tensor]
    depth: int


class T5:
    def __init__(self, model: Any) -> None:
        """From transformers' T5ForConditionalGeneration in float32, of which it keeps nothing."""
        config, encoder, decoder = model.config, model.encoder, model.decoder
        self.start, self.device = config.decoder_start_token_id, model.device
        self.embedding = model.shared.weight.clone()
        self.vocabulary = model.lm_head.weight * (config.d_model**-0.5 if config.scale_decoder_outputs else 1.0)
        self.encoder = [(SelfAttention(each.layer[0]), FeedForward(each.layer[1], config)) for each in encoder.block]
        self.decoder = [
            (SelfAttention(each.layer[0]), CrossAttention(each.layer[1]), FeedForward(each.layer[2], config))
            for each in decoder.block
        ]
        self.encoder_positions, self.decoder_positions = Positions(encoder), Positions(decoder)
        self.encoder_norm, self.decoder_norm = Norm(encoder.final_layer_norm), Norm(decoder.final_layer_norm)
        self.shared_layers = min(SHARED_LAYERS, len(self.encoder) // 2)
        self.settled_layers = min(SETTLED_LAYERS, max(len(self.encoder) // 6, 1))

    def _side_by_side(self, lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
        """For texts laid in one row: each token's place in its own text, and which pairs are of two texts."""
        rows = [(place, text) for text, length in enumerate(lengths) for place in range(length)]
        places, texts = torch.tensor(rows, device=self.device).T
        return places, texts[None] != texts[:, None]

    def _bias(self, reading: Reading) -> Bias:
        """An ending sees the passage and itself, as if it were the only one. The passage sees them all."""
        count = len(reading.passage)
        places, apart = self._side_by_side([count, *map(len, reading.endings)])
        places[count:] += count
        added = apart * HIDDEN
        added[:, :count] = 0
        added[:count, count:] = -math.log(len(reading.endings))  # together they weigh as one
        return Bias(self.encoder_positions, places, added)

    def _through(self, layers: slice, states: Sequence[Tensor], bias: Bias) -> Tensor:
        x = torch.cat([*states])[None]
        for attend, feed in self.encoder[layers]:
            x += attend(x, bias)
            x += feed(x)
        return x[0]

    def encode(self, tokens: list[int]) -> Tensor:
        """T5's encoder, with nothing left out."""
        bias = Bias(self.encoder_positions, torch.arange(len(tokens), device=self.device))
        return self.encoder_norm(self._through(slice(None), [self.embedding[tokens]], bias))

    def begin(self, passage: list[int], questions: Sequence[Sequence[list[int]]]) -> list[Reading]:
        """Read a passage once for all its questions, as far as they can share it. Each has one or more endings."""
        endings = [self.embedding[ending] for question in questions for ending in question]
        together = Reading(self.embedding[passage], endings, 0)
        if len(questions) == 1:
            return [together]
        x = self._through(slice(self.shared_layers), [together.passage, *endings], self._bias(together))
        states = iter(x[len(passage) :].split([len(ending) for ending in endings]))
        return [Reading(x[: len(passage)], [*islice(states, len(each))], self.shared_layers) for each in questions]

    def finish(self, reading: Reading) -> list[tuple[Tensor, Tensor]]:
        """Each ending's states, and its attention in the last layers (token × passage token)."""
        count, bias, settled = len(reading.passage), self._bias(reading), len(self.encoder) - self.settled_layers
        both = self._through(slice(reading.depth, settled), [reading.passage, *reading.endings], bias)[None]
        passage, x = both[:, :count], both[:, count:]
        attention = torch.zeros(x.shape[1], count, device=self.device)
        for attend, feed in self.encoder[settled:]:
            change, attended = attend.after(passage, x, bias)
            x += change
            x += feed(x)
            attention += attended[:, :count]
        lengths = [len(ending) for ending in reading.endings]
        return list(zip(self.encoder_norm(x[0]).split(lengths), attention.split(lengths), strict=True))

    def decode(self, sources: Sequence[Tensor], replies: Sequence[list[int]]) -> Tensor:
        """Source × the tokens of all replies: the state from which each token is predicted."""
        tokens = [token for reply in replies for token in (self.start, *reply[:-1])]
        places, apart = self._side_by_side([len(reply) for reply in replies])
        bias = Bias(self.decoder_positions, places, (apart | (places[None] > places[:, None])) * HIDDEN)
        x = self.embedding[tokens].repeat(len(sources), 1, 1)
        for attend, look_up, feed in self.decoder:
            x += attend(x, bias)
            x += look_up(x, sources)
            x += feed(x)
        return self.decoder_norm(x)
