"""How likely a sequence-to-sequence model is to write each heading as a paragraph's title."""

from collections.abc import Sequence

import numpy as np
import torch

from solvers.parameters import LikelihoodParameters
from solvers.pretrained import windows
from solvers.pretrained.loading import device_name, fastest_float, loading, tokenizer_and_limit, torch_seq2seq
from solvers.probability import centred, probabilities
from solvers.problems import TitleProblem
from solvers.scores import Scores
from solvers.support import supporting_sentences


def prompt(paragraph: str) -> str:
    return f"{paragraph}\n\nWrite a short title that says what this paragraph is about."


class HeadingLikelihood:
    def __init__(self, parameters: LikelihoodParameters) -> None:
        with loading(parameters.model) as folder:
            self.tokenizer, self.limit = tokenizer_and_limit(folder)
            self.model = torch_seq2seq(folder, fastest_float())
        self.device = f"{device_name()} {str(self.model.dtype).removeprefix('torch.')}"

    def score(self, problems: Sequence[TitleProblem]) -> list[Scores]:
        return [self._score(problem) for problem in problems]

    def _fits(self, paragraph: str) -> bool:
        return len(self.tokenizer.encode(prompt(paragraph))) <= self.limit

    def _score(self, problem: TitleProblem) -> Scores:
        paragraphs = [problem.paragraphs[blank.paragraph - 1] for blank in problem.blanks]
        parts = [windows.windows(paragraph, self._fits) for paragraph in paragraphs]
        rows = [np.mean([self._log_likelihoods(part, problem.options) for part in each], axis=0) for each in parts]
        # Centring takes out how likely a heading is anywhere, its length above all.
        matrix = centred(np.array(rows, dtype=np.float64)).round(4).tolist()
        return Scores(
            matrix,
            probabilities(problem, matrix),
            supporting_sentences(problem),
            inputs={blank: prompt(paragraph) for blank, paragraph in enumerate(paragraphs)},
            notes={blank: windows.note(len(each)) for blank, each in enumerate(parts) if len(each) > 1},
        )

    @torch.inference_mode()
    def _log_likelihoods(self, paragraph: str, headings: Sequence[str]) -> np.ndarray:
        device = self.model.device
        source = self.tokenizer(prompt(paragraph), return_tensors="pt").input_ids.to(device)
        target = self.tokenizer(text_target=list(headings), padding=True, return_tensors="pt").to(device)
        start = torch.tensor([[self.model.generation_config.decoder_start_token_id]], device=device)

        # The first step is the same for all headings, and leaves the paragraph's keys and values for them to share.
        first = self.model(input_ids=source, decoder_input_ids=start, use_cache=True)
        first.cache.batch_repeat_interleave(len(headings))
        rest = self.model(
            encoder_outputs=(first.encoder_last_hidden_state.expand(len(headings), -1, -1),),
            cache=first.cache,
            decoder_input_ids=target.input_ids[:, :-1],
        )
        logits = torch.cat([first.logits.expand(len(headings), -1, -1), rest.logits], dim=1).float()
        each_token = logits.log_softmax(dim=-1).gather(-1, target.input_ids[..., None])[..., 0]
        return np.asarray((each_token * target.attention_mask).sum(dim=1).cpu())
