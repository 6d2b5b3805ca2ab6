"""Any decoder-only model, in plain transformers: the probability of each option's letter, or the words it writes."""

import copy
import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
import transformers

from solvers import heartbeat
from solvers.parameters import CausalParameters
from solvers.pretrained.chat_prompts import LETTERS, TOO_MANY_OPTIONS, ChatPrompt, chat_prompts, searched_evidence
from solvers.pretrained.half import half_device
from solvers.pretrained.loading import device_name, fastest_float, loading
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.scores import Scores

OPENING = "Answer:"  # of the reply, so that its next token is the answer
TYPED_TOKENS = 16


class Causal:
    def __init__(self, parameters: CausalParameters) -> None:
        self.parameters = parameters
        with loading(parameters.model) as folder:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is a sequence-to-sequence model, for the solver seq2seq")
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, found = transformers.AutoModelForCausalLM.from_pretrained(
                folder, dtype=fastest_float(), trust_remote_code=False, output_loading_info=True
            )
            if found["missing_keys"]:  # transformers would make them up
                raise ValueError(f"it lacks weights that a decoder needs, such as {min(found['missing_keys'])}")
        self.model, self.device = model.to(device_name()).eval(), half_device()
        self.longest = getattr(config.get_text_config(), "max_position_embeddings", None) or math.inf
        self.letters = [self.tokenizer.encode(f"{OPENING} {each}", add_special_tokens=False)[-1] for each in LETTERS]
        ends = model.generation_config.eos_token_id
        self.ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}

    def tokens(self, text: str) -> list[int]:
        if not self.tokenizer.chat_template:
            return list(self.tokenizer.encode(f"{text}\n{OPENING}"))
        chat = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": text}], tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return list(self.tokenizer.encode(chat + OPENING, add_special_tokens=False))

    def read(self, tokens: Sequence[int], cache: Any = None) -> tuple[torch.Tensor, Any]:
        """The next token's log-probabilities, and the keys and values so far, where the model has such."""
        heartbeat.beat()
        ids = torch.tensor([tokens], device=self.model.device)
        earlier = {} if cache is None else {"cache": cache}
        output = self.model(input_ids=ids, use_cache=True, logits_to_keep=1, **earlier)
        # A recurrent layer's state is made for one more token, and may not take several.
        kept = None if getattr(self.model, "_is_stateful", False) else getattr(output, "cache", None)
        return output.logits[0, -1].float().log_softmax(0), kept

    def read_together(self, texts: list[list[int]]) -> Iterator[tuple[torch.Tensor, Any]]:
        """What they all begin with is read once."""
        alike = [len(set(column)) == 1 for column in zip(*texts, strict=False)]
        shared = [*alike[:-1], False].index(False)
        cache = self.read(texts[0][:shared])[1] if shared and len(texts) > 1 else None
        for tokens in texts:
            yield self.read(tokens) if cache is None else self.read(tokens[shared:], copy.deepcopy(cache))

    def write(self, prompt: list[int], logprobs: torch.Tensor, cache: Any) -> tuple[str, float]:
        """The likeliest token each time, to the line's end. With the probability of them all."""
        written: list[int] = []
        total = 0.0
        while len(written) < TYPED_TOKENS and (token := int(logprobs.argmax())) not in self.ends:
            written.append(token)
            total += float(logprobs[token])
            if "\n" in self.tokenizer.decode(written).lstrip():
                break
            logprobs, cache = self.read(prompt + written) if cache is None else self.read([token], cache)
        line = self.tokenizer.decode(written, skip_special_tokens=True).strip().partition("\n")[0]
        return " ".join(line.replace("\0", " ").split()).strip('*"“” '), round(math.exp(total), 4)

    def _obstacle(self, prompt: ChatPrompt, tokens: list[int]) -> str:
        if len(set(self.letters[: prompt.options])) < prompt.options:
            return TOO_MANY_OPTIONS
        return "The passage is longer than the model's context." * (len(tokens) + TYPED_TOKENS > self.longest)

    @torch.inference_mode()
    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        return [self._score(problem) for problem in problems]

    def _score(self, problem: Problem) -> Scores:
        matrix: list[list[float]] = [[] for _ in problem.boxes]
        inputs: dict[int, str] = {}
        notes: dict[int, str] = {}
        typed, asked = {}, []
        for prompt in chat_prompts(problem, self.parameters, one_letter=True):
            inputs |= dict.fromkeys(prompt.blanks, prompt.text)
            if obstacle := self._obstacle(prompt, tokens := self.tokens(prompt.text)):
                notes |= dict.fromkeys(prompt.blanks, obstacle)
            else:
                asked.append((prompt, tokens))
        for _, group in groupby(asked, lambda pair: pair[0].passage):
            prompts, texts = zip(*group, strict=True)
            for prompt, tokens, (logprobs, cache) in zip(prompts, texts, self.read_together(list(texts)), strict=True):
                if prompt.options:
                    row = logprobs[self.letters[: prompt.options]].log_softmax(0).double().round(decimals=4).tolist()
                    for blank in prompt.blanks:
                        matrix[blank] = row
                elif (words := self.write(tokens, logprobs, cache))[0]:
                    typed[prompt.blanks[0]] = words
                else:
                    notes[prompt.blanks[0]] = "The model wrote nothing."
        chances = probabilities(problem, matrix)
        return Scores(matrix, chances, searched_evidence(problem), inputs=inputs, notes=notes, typed=typed)
