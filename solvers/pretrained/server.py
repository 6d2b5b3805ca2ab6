"""A language model behind an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import httpx
from pydantic import ValidationError

from solvers import heartbeat
from solvers.parameters import ServerParameters
from solvers.pretrained import replies
from solvers.pretrained.chat_client import ChatClient, Choice, Completion, Usage, exceeds_context, refuses_pictures
from solvers.pretrained.chat_pictures import picture_parts
from solvers.pretrained.chat_prompts import LETTERS, TOO_MANY_OPTIONS, ChatPrompt, chat_prompts, searched_evidence
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.scores import Scores, SolverError
from solvers.stated import StatedScores

logger = logging.getLogger(__name__)

TOO_LONG = gettext_noop("The passage is longer than the server's context.")
RAN_OUT = gettext_noop("The reply used up max_tokens before it answered.")
NO_ANSWER = gettext_noop("The reply names no answer.")
TOO_FEW = gettext_noop("The reply names too few options.")
NO_COMPLETION = gettext_noop("The server's reply is no chat completion.")
UNSEEN = gettext_noop("The model could not be shown every picture, and read their descriptions.")
PADDING = 64  # words
UNSURE: dict[str, Any] = {"confidence": None, "probabilities": []}


@dataclass
class Reading:
    """Of one reply."""

    rows: list[list[float]] = field(default_factory=list)  # for the prompt's first blanks
    typed: str = ""
    note: str = ""
    fields: dict[str, Any] = field(default_factory=dict)


def read_reply(prompt: ChatPrompt, choice: Choice) -> Reading:
    content, finished = choice.message.content or "", choice.finish_reason != "length"
    if not prompt.options and (words := replies.typed_words(content, finished)):
        return Reading(typed=words, fields=dict(UNSURE))
    letters, place = replies.named_letters(content, finished, prompt.options, len(prompt.blanks))
    if not letters:
        return Reading(note=NO_ANSWER if finished else RAN_OUT)
    said = {"said": [LETTERS.index(letter) + 1 for letter in letters]}
    tokens = (choice.logprobs and choice.logprobs.content) or []
    # These outweigh the letter that it said, which a server's repeat penalty may have picked.
    if len(prompt.blanks) == 1 and letters[0] in (logprobs := replies.offered(tokens, letters[0], place)):
        return Reading([replies.row_of(logprobs, prompt.options)], fields=said)
    return Reading([replies.row_of(dict.fromkeys(letters, 0.0), prompt.options)] * len(letters), fields=UNSURE | said)


class Server:
    device = "server"

    def __init__(self, parameters: ServerParameters) -> None:
        self.parameters, self.client = parameters, ChatClient(parameters)
        at_a_time = os.environ.get("TODAI_LLM_REQUESTS") or "1"
        if not at_a_time.isdecimal() or not int(at_a_time):
            raise SolverError("TODAI_LLM_REQUESTS must be a whole number from 1.")
        self.at_a_time, self.warned = int(at_a_time), False

    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        asked = [list(chat_prompts(problem, self.parameters, reasons=self.parameters.reasons)) for problem in problems]
        pairs = [(prompt, problem) for problem, prompts in zip(problems, asked, strict=True) for prompt in prompts]
        with ThreadPoolExecutor(self.at_a_time) as pool:
            each = pool.map if self.at_a_time > 1 else map  # Ctrl-C has to wait for a pool's requests
            found = []
            for reading in each(lambda pair: self._answer(*pair), pairs):
                heartbeat.beat()
                found.append(reading)
        readings = iter(found)
        return [
            _scores(problem, prompts, list(islice(readings, len(prompts))), self.parameters.reasons)
            for problem, prompts in zip(problems, asked, strict=True)
        ]

    def _answer(self, prompt: ChatPrompt, problem: Problem) -> Reading:
        if prompt.options > len(LETTERS):
            return Reading(note=TOO_MANY_OPTIONS)
        captions = prompt.pictures if self.parameters.pictures else {}
        parts = picture_parts(captions, problem.pictures)
        response = self.client.ask(prompt.text, self.parameters.max_tokens, parts)
        if parts and refuses_pictures(response):
            refusal, response, parts = response, self.client.ask(prompt.text, self.parameters.max_tokens), []
            if response.is_success and not self.warned:
                self.warned = True
                logger.warning("The server refused pictures, so it gets descriptions (%s).", self.client.told(refusal))
        reading, shown = self._read(prompt, parts, response), len(parts) // 2
        if captions:
            reading.fields |= {"pictures": shown} | ({"note": UNSEEN} if shown < len(captions) else {})
        return reading

    def _read(self, prompt: ChatPrompt, parts: list[dict[str, Any]], response: httpx.Response) -> Reading:
        if exceeds_context(response):
            return Reading(note=TOO_LONG)
        if response.is_error:
            raise SolverError(f"The language-model server answered {self.client.told(response)}")
        try:
            completion = Completion.model_validate_json(response.content)
        except ValidationError:
            return Reading(note=NO_COMPLETION)
        choice, usage = completion.choices[0], completion.usage or Usage()
        reading = Reading(note=TOO_LONG) if self._was_cut(prompt.text, parts, usage) else read_reply(prompt, choice)
        thought = choice.message.reasoning_content or choice.message.reasoning
        whole = f"<think>{thought}</think>\n" * bool(thought) + (choice.message.content or "")
        counts = {"prompt_tokens": usage.prompt_tokens, "reply_tokens": usage.completion_tokens}
        reading.fields |= {"reply": whole.replace("\0", ""), **counts}  # PostgreSQL's JSON takes no NUL
        return reading

    def _was_cut(self, text: str, parts: list[dict[str, Any]], usage: Usage) -> bool:
        """Ollama cuts a prompt to its context in silence. A count that is too low or round is tried with more words."""
        count = usage.prompt_tokens
        if not count or (count >= len(text.split()) and (count < 500 or (count + 8) % 512 > 16)):
            return False
        with_more = self.client.ask("note " * PADDING + text, 16, parts)
        try:
            longer = Completion.model_validate_json(with_more.content).usage
        except ValidationError:
            return False  # a server that refuses long prompts does not cut them
        return bool(longer and longer.prompt_tokens and longer.prompt_tokens < count + PADDING / 2)


def _scores(problem: Problem, prompts: Sequence[ChatPrompt], readings: Sequence[Reading], explains: bool) -> Scores:
    matrix: list[list[float]] = [[] for _ in problem.boxes]
    inputs, typed, fields = {}, {}, {}
    for prompt, reading in zip(prompts, readings, strict=True):
        for at, blank in enumerate(prompt.blanks):
            inputs[blank] = prompt.text
            fields[blank] = reading.fields | ({"prompt_tokens": 0, "reply_tokens": 0} if at else {})  # counted once
            if reading.typed:
                typed[blank] = (reading.typed, 0.0)
            elif at < len(reading.rows):
                matrix[blank] = reading.rows[at]
            else:
                fields[blank]["note"] = reading.note or TOO_FEW
    # Beside the model's own reasons, sentences that a search found would pass for its evidence.
    evidence = (lambda blank, option: []) if explains else searched_evidence(problem)
    chances = probabilities(problem, matrix)
    return StatedScores(matrix, chances, evidence, inputs=inputs, typed=typed, fields=fields)
