"""How likely a decoder-only model finds texts. Texts that begin alike are read together as far as they agree."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
import transformers

from solvers import heartbeat
from solvers.pretrained import hub
from solvers.pretrained.half import half_device, halved
from solvers.pretrained.loading import loading

ONE_PASS = 768  # tokens. Each has a logit for every word of the vocabulary


class Tree:
    """Texts as a tree of tokens. A node sees its ancestors alone, so each path is read as if it stood by itself."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[int, int], int] = {}  # by parent and token
        self.paths: list[list[int]] = []

    def add(self, tokens: Sequence[int]) -> None:
        path = [-1]
        for token in tokens:
            path.append(self.nodes.setdefault((path[-1], token), len(self.nodes)))
        self.paths.append(path[1:])

    def visible(self) -> torch.Tensor:
        seen = np.eye(len(self.nodes), dtype=bool)
        for (parent, _), node in self.nodes.items():
            if parent >= 0:
                seen[node] |= seen[parent]
        return torch.from_numpy(seen)


class LanguageModel:
    def __init__(self, name: str) -> None:
        with loading(name) as folder:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="auto", trust_remote_code=False)
        self.model, self.device = halved(model), half_device()
        self.start = self.tokenizer.encode("\n", add_special_tokens=False)[-1:]

    def takes(self, texts: Sequence[str]) -> bool:
        return all(len(tokens) <= ONE_PASS for tokens in self._tokens(texts))

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.start + tokens for tokens in self.tokenizer(list(texts), add_special_tokens=False).input_ids]

    def log_likelihoods(self, texts: Sequence[str]) -> np.ndarray:
        trees: list[Tree] = []
        for tokens in self._tokens(texts) if texts else []:
            if not trees or len(trees[-1].nodes) > ONE_PASS:
                trees.append(Tree())
            trees[-1].add(tokens)
        return np.array([each for tree in trees for each in self._read(tree)])

    @torch.inference_mode()
    def _read(self, tree: Tree) -> list[float]:
        heartbeat.beat()
        device, visible = self.model.device, tree.visible()
        parents, tokens = torch.tensor(list(tree.nodes), device=device).T
        logits = self.model(
            input_ids=tokens[None],
            position_ids=(visible.sum(dim=1) - 1)[None].to(device),
            attention_mask=torch.where(visible, 0.0, torch.finfo(torch.float32).min)[None, None].to(device),
            use_cache=False,
        ).logits[0]
        totals = torch.cat([rows.logsumexp(dim=1) for rows in logits.split(64)])
        each_token = (logits[parents, tokens] - totals[parents]).cpu().numpy()
        return [float(each_token[path[1:]].sum()) for path in tree.paths]


@lru_cache(maxsize=2)
def _loaded(name: str, revision: str) -> LanguageModel:
    return LanguageModel(name)


def language_model(name: str) -> LanguageModel:
    hub.fetch(name)
    return _loaded(name, hub.revision(name))
