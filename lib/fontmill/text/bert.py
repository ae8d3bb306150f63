"""BERT's forward pass in NumPy. Importing torch and transformers takes longer than embedding a few texts."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import erf
from tokenizers import Tokenizer

Floats = NDArray[np.float32]


def is_plain_bert(folder: Path) -> bool:
    """Whether the folder holds a model that `Bert` computes exactly as transformers does."""
    config = json.loads((folder / "config.json").read_text())
    return (
        (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and config.get("architectures") == ["BertModel"]
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype", config.get("torch_dtype", "float32")) == "float32"
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


class Bert:
    def __init__(self, folder: Path, max_tokens: int) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.weights = load_file(folder / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(max_tokens)
        self.tokenizer.enable_padding()

    def __call__(self, texts: list[str]) -> Floats:
        """The sum of each text's last hidden states."""
        encoded = self.tokenizer.encode_batch(texts)
        tokens = np.array([text.ids for text in encoded])
        mask = np.array([text.attention_mask for text in encoded], dtype=np.float32)
        states = (
            self.weights["embeddings.word_embeddings.weight"][tokens]
            + self.weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalise("embeddings", states.reshape(tokens.size, -1))
        for index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, states, mask))
            states = self._normalise(f"{layer}.attention.output", states + attended)
            inner = self._dense(f"{layer}.intermediate.dense", states)
            inner *= (1 + erf(inner * 0.5**0.5)) / 2
            states = self._normalise(f"{layer}.output", states + self._dense(f"{layer}.output.dense", inner))
        return np.einsum("btd,bt->bd", states.reshape(*tokens.shape, -1), mask)

    def _attend(self, layer: str, states: Floats, mask: Floats) -> Floats:
        shape = (*mask.shape, self.config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(f"{layer}.attention.self.{part}", states).reshape(shape).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5 + 1e9 * (mask[:, None, None] - 1)
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (weights / weights.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(states.shape)

    def _dense(self, name: str, states: Floats) -> Floats:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        centred /= np.sqrt((centred**2).mean(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        return centred * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
