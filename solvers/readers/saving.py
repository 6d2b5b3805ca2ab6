"""A trained reader as a model folder: safetensors, with the embeddings in eight bits and the rest in sixteen."""

from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from solvers import store
from solvers.readers.batching import Vocabulary
from solvers.readers.model import Reader
from solvers.readers.recipe import Recipe

WEIGHTS = "weights.safetensors"


def save_reader(
    name: str, weights: dict[str, Tensor], vocabulary: Vocabulary, trained_on: list[str], details: dict[str, Any]
) -> None:
    """`details` holds at least the recipe."""
    tensors = {key: value.cpu() for key, value in weights.items()}
    embeddings = tensors.pop("embedding.weight")
    scales = embeddings.abs().amax(dim=1, keepdim=True).clamp(min=1e-4) / 127
    tensors = {key: value.half() for key, value in tensors.items()}
    tensors |= {"embedding.steps": (embeddings / scales).round().to(torch.int8), "embedding.scales": scales}
    with store.new_model(name, store.Manifest(kind="reader", trained_on=trained_on, details=details)) as folder:
        save_file(tensors, folder / WEIGHTS)
        store.write_words(folder, vocabulary.words)


def load_reader(name: str) -> tuple[Reader, Vocabulary]:
    folder, manifest = store.find(name, "reader")
    tensors = load_file(folder / WEIGHTS)
    embeddings = tensors.pop("embedding.steps") * tensors.pop("embedding.scales")
    model = Reader(Recipe.model_validate(manifest.details["recipe"]), embeddings)
    model.load_state_dict({**tensors, "embedding.weight": embeddings})
    return model.eval(), Vocabulary(store.read_words(folder))
