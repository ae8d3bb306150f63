"""Frozen sentence encoders, by hub name or folder."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fontmill.errors import FontmillError, TooLittleData
from fontmill.text.bert import Bert, is_plain_bert

Floats = NDArray[np.float32]
NO_ENCODER = "none"
MAX_TOKENS = 64
HASHED_WIDTH = 384
BATCH = 64
TORCH_PAYS_FROM = 3000
"""Texts from which torch's faster layers make up for the seconds that it takes to import."""
MODEL_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.spm", "*.model"]


class EncoderUnavailable(TooLittleData):
    """The hub cannot be reached, or does not serve the model. A job that needs it is skipped."""


def embed(encoder: str, texts: Sequence[str]) -> Floats:
    """One vector of unit length for each text: the mean of the encoder's last hidden states."""
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    forward = _load(encoder, len(distinct) >= TORCH_PAYS_FROM)
    vectors = np.concatenate([forward(distinct[i : i + BATCH]) for i in range(0, len(distinct), BATCH)])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    row_of = {text: row for row, text in enumerate(distinct)}
    return vectors[[row_of[text] for text in texts]]


def locate(model: str) -> Path:
    """The model's folder. The hub is asked only for a model that is not in its cache yet."""
    if Path(model).is_dir() or model.startswith((".", "/")):
        if not (Path(model) / "config.json").is_file():
            raise FontmillError(f"{model} is not a model's folder: it has no config.json.")
        return Path(model)
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(model, "model.safetensors")
        if isinstance(cached, str) and any(Path(cached).parent.glob("tokenizer*")):
            return Path(cached).parent
        hub.utils.disable_progress_bars()
        return Path(hub.snapshot_download(model, allow_patterns=MODEL_FILES))
    except (OSError, ValueError) as error:
        raise EncoderUnavailable(
            f"The model {model} could not be downloaded ({str(error).splitlines()[0]}). Name a folder that "
            f"holds it, or set text.encoder to '{NO_ENCODER}' to do without a sentence encoder."
        ) from None


@lru_cache(maxsize=2)
def _load(encoder: str, is_bulk: bool) -> Callable[[list[str]], Floats]:
    if encoder == NO_ENCODER:
        return _hash_words
    folder = locate(encoder)
    if is_plain_bert(folder) and not is_bulk:
        return Bert(folder, MAX_TOKENS)

    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModel.from_pretrained(folder, use_safetensors=True).to(device).eval()
    except (OSError, ValueError) as error:
        raise FontmillError(f"Cannot load the encoder {encoder}: {error}") from None

    @torch.inference_mode()
    def forward(texts: list[str]) -> Floats:
        batch = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        states = model(**batch.to(device)).last_hidden_state
        return (states * batch["attention_mask"][..., None]).sum(dim=1).float().cpu().numpy()

    return forward


def _hash_words(texts: list[str]) -> Floats:
    vectors = np.zeros((len(texts), HASHED_WIDTH), dtype=np.float32)
    for row, text in enumerate(texts):
        for word in re.findall(r"\w+", text.casefold())[:MAX_TOKENS]:
            digest = zlib.crc32(word.encode())
            vectors[row, digest % HASHED_WIDTH] += 1 if digest >> 31 else -1
    return vectors
