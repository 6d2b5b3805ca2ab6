"""Two ways to take a sequence-to-sequence model's first decoder step: CTranslate2 in int8, and torch."""

import gc
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import ctranslate2
import numpy as np
import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path

from solvers import store
from solvers.pretrained import hub
from solvers.pretrained.loading import device_name, fastest_float, loading, tokenizer_and_limit, torch_seq2seq

BATCH_TOKENS = 1024
MAX_STREAMS = 4


class Runtime(Protocol):
    device: str

    def logits(self, prompts: Sequence[list[int]], tokens: list[int]) -> list[np.ndarray]:
        """For each prompt, the logits of `tokens` as the first word of the reply."""


class TorchRuntime:
    def __init__(self, folder: Path, dtype: torch.dtype) -> None:
        self.model = torch_seq2seq(folder, dtype)
        self.device = f"{device_name()} {str(dtype).removeprefix('torch.')}"
        settings = self.model.generation_config
        self.start = [
            token for token in (settings.decoder_start_token_id, settings.forced_bos_token_id) if token is not None
        ]

    @torch.inference_mode()
    def logits(self, prompts: Sequence[list[int]], tokens: list[int]) -> list[np.ndarray]:
        def step(prompt: list[int]) -> np.ndarray:
            ids, start = (torch.tensor([each], device=self.model.device) for each in (prompt, self.start))
            logits = self.model(input_ids=ids, decoder_input_ids=start, use_cache=False).logits
            return np.asarray(logits[0, -1, tokens].float().cpu())

        return [step(prompt) for prompt in prompts]


def converted(model: str, folder: Path) -> Path:
    """The model in CTranslate2's int8 format, made once and kept beside the Hugging Face cache."""
    target = cached_assets_path("todai-arena", "int8") / hub.revision(model)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            with store.staged(target) as scratch:
                converter = ctranslate2.converters.TransformersConverter(str(folder), trust_remote_code=False)
                converter.convert(str(scratch), quantization="int8", force=True)
            gc.collect()
    return target


class Int8Runtime:
    device = "cpu int8"

    def __init__(self, folder: Path, tokenizer: Any) -> None:
        # Cores that each take their own prompts finish sooner than cores that share one.
        cores = torch.get_num_threads()
        self.streams = min(cores, MAX_STREAMS)
        self.translator = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=self.streams, intra_threads=cores // self.streams
        )
        self.tokenizer = tokenizer

    def logits(self, prompts: Sequence[list[int]], tokens: list[int]) -> list[np.ndarray]:
        results = self.translator.translate_batch(
            [self.tokenizer.convert_ids_to_tokens(prompt) for prompt in prompts],
            batch_type="tokens",  # it sorts by length
            max_batch_size=min(BATCH_TOKENS, sum(map(len, prompts)) // (2 * self.streams) + 1),
            beam_size=1,
            max_input_length=0,  # never cut
            max_decoding_length=1,
            return_logits_vocab=True,
        )
        return [np.array(result.logits[0][0])[tokens] for result in results]


@lru_cache(maxsize=2)
def load(model: str, revision: str, precision: str) -> tuple[Runtime, Any, int]:
    """The runtime, the tokenizer and the longest prompt."""
    with loading(model) as folder:
        tokenizer, limit = tokenizer_and_limit(folder)
        if precision == "float32":
            return TorchRuntime(folder, torch.float32), tokenizer, limit
        # Only for the T5 family has int8 been checked against float32.
        if device_name() == "cpu" and _is_t5(folder):
            return Int8Runtime(converted(model, folder), tokenizer), tokenizer, limit
        return TorchRuntime(folder, fastest_float()), tokenizer, limit


def _is_t5(folder: Path) -> bool:
    return bool(json.loads((folder / "config.json").read_bytes())["model_type"] == "t5")
