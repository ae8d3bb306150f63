"""Finds a pretrained model's files: in a folder, in Hugging Face's cache, or by downloading them."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from huggingface_hub import constants

from fontmill.errors import FontmillError, TooLittleData

LONGEST_TIMEOUT_SECONDS = 86_400
ONNX_FILE = "onnx/model.onnx"
TOKENIZER_FILE = "tokenizer.json"
ONNX_FILES = ["config.json", TOKENIZER_FILE, ONNX_FILE, f"{ONNX_FILE}_data"]
TORCH_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.spm", "*.model"]
ONNX_EXPORTS = {"sentence-transformers/all-MiniLM-L6-v2": "Xenova/all-MiniLM-L6-v2"}
"""Repositories with the same weights in ONNX form, for mirrors that hold only a model's safetensors."""


class EncoderUnavailable(TooLittleData):
    """The hub cannot be reached, or does not serve the model. A job that needs it is skipped."""


def torch_folder(model: str) -> Path:
    """The folder from which transformers can load the model. The hub is asked only if it is not cached yet."""
    return _local_folder(model) or _cached_safetensors(model) or _download(model, TORCH_FILES)


def find_onnx(model: str) -> Path | None:
    """The folder with an ONNX export of the model and its tokenizer: one that was made here, or a published one."""
    local = _local_folder(model)
    weights = local or _cached_safetensors(model)
    if weights and _has_onnx(export := export_folder(weights)):
        return export
    if local:  # an export beside safetensors may be older than they are, as after fine-tuning
        return local if _has_onnx(local) and not any(local.glob("*.safetensors")) else None
    repositories = [model, ONNX_EXPORTS[model]] if model in ONNX_EXPORTS else [model]
    for repository in repositories:
        if (folder := _cached(repository)) and _has_onnx(folder):
            return folder
    # The hub is not asked at every start about a cached model that may well have no export.
    if weights and model not in ONNX_EXPORTS:
        return None
    for repository in repositories:
        with suppress(EncoderUnavailable):
            if _has_onnx(folder := _download(repository, ONNX_FILES)):
                return folder
    return None


def export_folder(weights: Path) -> Path:
    """Where the export of a model's folder is cached. A change to any of its files gives another place."""
    files = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(weights.iterdir())]
    return Path(constants.HF_ASSETS_CACHE, "fontmill", "onnx", sha256(repr(files).encode()).hexdigest()[:16])


def _has_onnx(folder: Path) -> bool:
    return (folder / ONNX_FILE).is_file() and (folder / TOKENIZER_FILE).is_file()


def _local_folder(model: str) -> Path | None:
    """None for a hub name."""
    if not (Path(model).is_dir() or model.startswith((".", "/"))):
        return None
    if not (Path(model) / "config.json").is_file():
        raise FontmillError(f"{model} is not a model's folder: it has no config.json.")
    return Path(model)


def _cached_safetensors(model: str) -> Path | None:
    folder = _cached(model)
    return folder if folder and (folder / "model.safetensors").is_file() and any(folder.glob("tokenizer*")) else None


def _cached(model: str) -> Path | None:
    """The cached snapshot of the main branch, by the cache's documented layout. The hub's client is slow to import."""
    repository = Path(constants.HF_HUB_CACHE, f"models--{model.replace('/', '--')}")
    main = repository / "refs" / "main"
    return repository / "snapshots" / main.read_text().strip() if main.is_file() else None


def _download(model: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    # Users of a slow mirror set this to years, which overflows in the hub's HTTP client.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT_SECONDS)
    try:
        return Path(snapshot_download(model, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise EncoderUnavailable(
            f"The model {model} could not be downloaded ({str(error).splitlines()[0]}). Name a folder that "
            "holds it, or set text.encoder to 'none' to do without a sentence encoder."
        ) from None
