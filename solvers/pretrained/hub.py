"""Finding and fetching pretrained models. Nothing here imports a model library."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from solvers.scores import SolverError

# What publishers say is among the training data, as far as it concerns exams.
KNOWN_TRAINING_DATA = {"flan-t5": ["DREAM", "RACE"]}
SMALL_FILES = ("*.json", "*.txt", "*.model", "*.spm")
WEIGHTS = ("*model*.safetensors", "*pytorch_model*.bin")  # the first that a model has; transformers runs neither
OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/")


def trained_on(model: str) -> list[str]:
    return [data for family, names in KNOWN_TRAINING_DATA.items() if family in model.lower() for data in names]


def _weights(folder: Path) -> list[Path]:
    return sorted(path for pattern in WEIGHTS for path in folder.glob(pattern))


def _cached(model: str) -> Path | None:
    """`fetch` takes the weights last, and a sharded model's index after them, so these show that all is there."""
    from huggingface_hub import try_to_load_from_cache

    for last in ("model.safetensors", "pytorch_model.bin"):
        for name in (last, f"{last}.index.json"):
            with suppress(ValueError):
                if isinstance(path := try_to_load_from_cache(model, name), str):
                    return Path(path).parent
    return None


def find(model: str) -> Path | None:
    return Path(model) if Path(model).is_dir() else _cached(model)


def fetch(model: str) -> Path:
    """The model's folder, downloaded first if need be."""
    fetch_all([model])
    if folder := find(model):
        return folder
    raise SolverError(f"The model “{model}” has no weights that transformers reads.")


def fetch_all(models: Sequence[str], progress: Callable[[int, int], None] | None = None) -> None:
    """Download those that are missing. `progress` gets bytes done and bytes in all."""
    files, done = [], 0
    for model in (model for model in models if not find(model)):
        with _explained(model):
            files += [(model, name, size) for name, size in _files(model).items()]
    if not files:
        return
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    total = sum(size for _, _, size in files)

    class Bar(tqdm):
        received = 0

        def update(self, n: float = 1) -> None:
            super().update(n)
            self.received += int(n)
            if progress:
                progress(done + self.received, total)

    for model, name, size in files:
        with _explained(model):
            hf_hub_download(model, name, tqdm_class=Bar)
        done += size


@contextmanager
def _explained(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        raise SolverError(f"The model “{model}” could not be downloaded: {cause}") from error


def _files(model: str) -> dict[str, int]:
    """The files to fetch, in order, with their sizes. Code is never among them."""
    from huggingface_hub import model_info

    listed = model_info(model, files_metadata=True, timeout=20).siblings or []
    sizes = {file.rfilename: file.size or 0 for file in listed if not file.rfilename.startswith(OTHER_RUNTIMES)}
    weights = next(filter(None, ([name for name in sizes if fnmatch(name, kind)] for kind in WEIGHTS)), [])
    small = [name for name in sizes if any(fnmatch(name, kind) for kind in SMALL_FILES)]
    indexes = [name for name in small if weights and name.endswith(f"{Path(weights[0]).suffix}.index.json")]
    names = [name for name in small if not name.endswith(".index.json")]
    return {name: sizes[name] for name in [*names, *sorted(weights, key=lambda name: "/" not in name), *indexes]}


def revision(model: str) -> str:
    """The hub's commit, or for a local folder a hash of its weights' sizes and times."""
    folder = find(model)
    if folder is None:
        raise SolverError(f"The model “{model}” has not been downloaded.")
    if not Path(model).is_dir():
        return folder.name[:12]
    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in _weights(folder)]
    return hashlib.sha256(repr(files).encode()).hexdigest()[:12]
