"""Two ways to run a sequence-to-sequence model: transformers' own for any, and a faster one for T5."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
import torch

from solvers import heartbeat
from solvers.pretrained.linear import number_format
from solvers.pretrained.loading import device_name, fastest_float, loading, seq2seq_config, torch_seq2seq
from solvers.pretrained.streams import streams
from solvers.pretrained.t5 import T5, Reading

# T5's positions are relative, so only memory limits it. This holds a passage of about 2,300 words.
MAX_TOKENS = 3072
IN_MEMORY = 3 * MAX_TOKENS  # whose states are kept until the decoder has read them
SIDE_BY_SIDE = 400  # tokens of questions or headings in one pass, since attention grows with their square


@dataclass(frozen=True)
class Asking:
    """Prompts, as tokens, that are the same up to the end of their passage."""

    passage: tuple[int, ...]
    endings: list[list[int]]
    problem: str = ""  # only askings of one problem share a passage, so that no other problem changes its answers

    @property
    def ending_tokens(self) -> int:
        return sum(map(len, self.endings))


@dataclass(frozen=True)
class Reply:
    logits: np.ndarray  # of the tokens asked for, as the first word
    attention: np.ndarray | None = None  # token of the ending × token of the passage


class Runtime(Protocol):
    device: str

    def replies(self, askings: Sequence[Asking], tokens: list[int]) -> list[list[Reply]]:
        """One for each prompt of each asking."""

    def read(self, prompt: list[int]) -> Any:
        """The encoder's states, for the two methods below."""

    def first_tokens(self, source: Any) -> np.ndarray:
        """Each token's log-probability of beginning the reply."""

    def log_likelihoods(self, source: Any, replies: Sequence[list[int]]) -> np.ndarray: ...


class TransformersRuntime:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.device = f"{device_name()} {str(model.dtype).removeprefix('torch.')}"
        settings = model.generation_config
        self.start = [
            token for token in (settings.decoder_start_token_id, settings.forced_bos_token_id) if token is not None
        ]

    def _row(self, tokens: list[int]) -> torch.Tensor:
        return torch.tensor([tokens], device=self.model.device)

    @torch.inference_mode()
    def replies(self, askings: Sequence[Asking], tokens: list[int]) -> list[list[Reply]]:
        def reply(prompt: list[int]) -> Reply:
            heartbeat.beat()
            output = self.model(input_ids=self._row(prompt), decoder_input_ids=self._row(self.start), use_cache=False)
            return Reply(np.asarray(output.logits[0, -1, tokens].float().cpu()))

        return [[reply([*asking.passage, *ending]) for ending in asking.endings] for asking in askings]

    @torch.inference_mode()
    def read(self, prompt: list[int]) -> Any:
        heartbeat.beat()
        return self.model.get_encoder()(input_ids=self._row(prompt))

    @torch.inference_mode()
    def first_tokens(self, source: Any) -> np.ndarray:
        logits = self.model(encoder_outputs=source, decoder_input_ids=self._row(self.start), use_cache=False).logits
        return np.asarray(logits[0, -1].float().log_softmax(dim=-1).cpu())

    @torch.inference_mode()
    def log_likelihoods(self, source: Any, replies: Sequence[list[int]]) -> np.ndarray:
        def likelihood(reply: list[int]) -> float:
            logits = self.model(encoder_outputs=source, labels=self._row(reply)).logits[0].float()
            return float(logits.log_softmax(dim=-1)[range(len(reply)), reply].sum())

        return np.array([likelihood(reply) for reply in replies])


def side_by_side(lengths: Sequence[int], most: int = SIDE_BY_SIDE) -> list[list[int]]:
    """The indexes of texts, in runs that are short enough for one pass. A longer text goes alone."""
    runs: list[list[int]] = []
    for index, length in enumerate(lengths):
        if not runs or sum(lengths[each] for each in runs[-1]) + length > most:
            runs.append([])
        runs[-1].append(index)
    return runs


def sharing_a_passage(askings: Sequence[Asking]) -> list[list[int]]:
    """Their indexes in groups, with the longest passages first, so that the streams end together."""
    by_passage = defaultdict(list)
    for index, asking in sorted(enumerate(askings), key=lambda pair: -len(pair[1].passage)):
        by_passage[asking.problem, asking.passage].append(index)
    return [
        [same[place] for place in run]
        for (_, passage), same in by_passage.items()
        for run in side_by_side([askings[i].ending_tokens for i in same], min(SIDE_BY_SIDE, MAX_TOKENS - len(passage)))
    ]


class T5Runtime:
    @torch.inference_mode()
    def __init__(self, model: Any) -> None:
        self.t5, self.device = T5(model), f"{device_name()} {number_format()}"

    @torch.inference_mode()
    def replies(self, askings: Sequence[Asking], tokens: list[int]) -> list[list[Reply]]:
        groups = sharing_a_passage(askings)
        lengths = [len(askings[group[0]].passage) + sum(askings[i].ending_tokens for i in group) for group in groups]
        found: dict[int, list[Reply]] = {}
        for wave in side_by_side(lengths, IN_MEMORY):
            # Attention takes memory by the square of the length, so long prompts do not run side by side.
            at_once = max(MAX_TOKENS**2 // max(lengths[at] for at in wave) ** 2, 1)
            found |= self._wave(askings, [groups[at] for at in wave], tokens, at_once)
        return [found[index] for index in range(len(askings))]

    def _wave(
        self, askings: Sequence[Asking], groups: list[list[int]], tokens: list[int], at_once: int
    ) -> dict[int, list[Reply]]:
        def begin(group: list[int]) -> list[Reading]:
            return self.t5.begin(list(askings[group[0]].passage), [askings[index].endings for index in group])

        with streams(min(sum(map(len, groups)), at_once)) as submit:
            beginnings = {submit(begin, group): group for group in groups}
            finished = {
                index: submit(self.t5.finish, reading)
                for begun in as_completed(beginnings)
                for index, reading in zip(beginnings[begun], begun.result(), strict=True)
            }
            for _ in as_completed(finished.values()):
                heartbeat.beat()
        encoded = {index: finished[index].result() for group in groups for index in group}
        states = self.t5.decode([source for each in encoded.values() for source, _ in each], [tokens[:1]])
        logits = iter((states[:, 0] @ self.t5.vocabulary[tokens].T).cpu().numpy())
        return {
            index: [Reply(next(logits), attention.half().cpu().numpy()) for _, attention in each]
            for index, each in encoded.items()
        }

    @torch.inference_mode()
    def read(self, prompt: list[int]) -> torch.Tensor:
        heartbeat.beat()
        return self.t5.encode(prompt)

    @torch.inference_mode()
    def first_tokens(self, source: torch.Tensor) -> np.ndarray:
        [[state]] = self.t5.decode([source], [[self.t5.start]])
        return np.asarray((self.t5.vocabulary @ state).log_softmax(dim=-1).cpu())

    @torch.inference_mode()
    def log_likelihoods(self, source: torch.Tensor, replies: Sequence[list[int]]) -> np.ndarray:
        likelihoods = []
        for run in side_by_side([len(reply) for reply in replies]):
            some = [replies[index] for index in run]
            [states], written = self.t5.decode([source], some), [token for reply in some for token in reply]
            each_token = (states @ self.t5.vocabulary.T).log_softmax(dim=-1)[range(len(written)), written]
            likelihoods += [float(each.sum()) for each in each_token.split([len(reply) for reply in some])]
        return np.array(likelihoods)


@lru_cache(maxsize=2)
def load(model: str, revision: str, precision: str) -> tuple[Runtime, Any, int]:
    """The runtime, the tokenizer and the longest prompt."""
    with loading(model) as folder:
        config, tokenizer = seq2seq_config(folder)
        limit = min(getattr(config, "max_position_embeddings", MAX_TOKENS), MAX_TOKENS)
        if precision == "fastest" and config.model_type == "t5":
            return T5Runtime(torch_seq2seq(folder, torch.float32)), tokenizer, limit
        dtype = torch.float32 if precision == "float32" else fastest_float()
        return TransformersRuntime(torch_seq2seq(folder, dtype)), tokenizer, limit
