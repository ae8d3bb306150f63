"""The encoder on a GPU, beside a plain float32 DataLoader loop. It needs only torch, NumPy, safetensors and msgspec.

PYTHONPATH=lib:schemas python benchmarks/encoder_gpu.py [--faces 20000] [--steps 200] [--device cuda]
"""

import argparse
import statistics
import timeit
from collections.abc import Callable

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset

from fontmill.encoder.batches import Sampler
from fontmill.encoder.glyph_sets import GlyphSets
from fontmill.encoder.inference import Encoder
from fontmill.encoder.network import FontNetwork
from fontmill.encoder.settings import EncoderSettings
from fontmill.encoder.style_loss import Labels
from fontmill.encoder.training import Trainer
from fontmill.encoder.weights import load_encoder, shipped_weights
from fontmill_schemas.faces import CATEGORIES, TAGS

LETTERS, BATCH_FACES = 52, 256


def made_up(faces: int) -> GlyphSets:
    """Rings of many sizes and thicknesses: smooth strokes, as letters are."""
    random, count = np.random.default_rng(0), faces * LETTERS
    y, x = np.mgrid[-24:24, -24:24]
    width, height, stroke = random.uniform((6, 9, 0.05), (14, 16, 0.3), (1024, 3)).T[..., None, None]
    rings = (8 * (stroke - np.abs(np.hypot(x / width, y / height) - 1)) + 0.5).clip(0, 1)
    images = (255 * rings).astype(np.uint8)[random.integers(len(rings), size=count)]
    advances = random.uniform(300, 800, count).astype(np.float32)
    return GlyphSets(images, np.arange(count) % LETTERS, advances, np.arange(count) // LETTERS, faces)


def ours(encoder: Encoder, glyph_sets: GlyphSets) -> np.ndarray:
    """In batches, as the job calls it."""
    size, parts = BATCH_FACES * LETTERS, []
    for start in range(0, len(glyph_sets.face_indices), size):
        images, letters, advances, face_indices = (array[start : start + size] for array in glyph_sets[:4])
        parts.append(
            encoder.embed(
                GlyphSets(images, letters, advances, face_indices - face_indices[0], len(face_indices) // LETTERS)
            )
        )
    return np.concatenate(parts)


@torch.inference_mode()
def plain(network: FontNetwork, glyph_sets: GlyphSets, device: torch.device) -> np.ndarray:
    by_face = (torch.from_numpy(array).unflatten(0, (-1, LETTERS)) for array in glyph_sets[:3])
    parts = []
    for images, letters, advances in DataLoader(TensorDataset(*by_face), BATCH_FACES):
        inputs = (tensor.flatten(0, 1).to(device) for tensor in (images.float() / 255, letters, advances))
        means = network.glyphs(*inputs).unflatten(0, (-1, LETTERS)).mean(1)
        parts.append(network(means**network.power).cpu())
    return torch.cat(parts).numpy()


def trainer_of(glyph_sets: GlyphSets, steps: int, batch_families: int, device: torch.device) -> Trainer:
    """From random weights, with each face a family of its own."""
    faces = np.arange(glyph_sets.face_count)
    labels = Labels(np.eye(len(faces), len(TAGS), dtype=np.float32), faces % len(CATEGORIES))
    settings = EncoderSettings(steps=steps, batch_families=batch_families, learning_rate=0.003)
    return Trainer(Sampler(glyph_sets, faces, faces, faces), labels, settings, device)


def seconds_of(work: Callable[[], object]) -> float:
    """The median of three runs, after one that warms up."""
    return statistics.median(timeit.repeat(work, number=1, repeat=4)[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=int, default=20_000)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--device", default="cuda")
    args = parser.parse_args()
    encoder, glyph_sets, few = load_encoder(shipped_weights(), args.device), made_up(args.faces), made_up(64)
    device, on_cpu = encoder.device, load_encoder(shipped_weights()).embed(few)
    print(torch.cuda.get_device_name() if device.type == "cuda" else "CPU", "with torch", torch.__version__)
    print(f"Least cosine with the CPU's features: {(encoder.embed(few) * on_cpu).sum(axis=1).min():.5f}")
    print(f"fontmill: {args.faces / seconds_of(lambda: ours(encoder, glyph_sets)):,.0f} faces/s")
    print(f"plain: {args.faces / seconds_of(lambda: plain(encoder.network, glyph_sets, device)):,.0f} faces/s")
    trained_on, families = made_up(2000), EncoderSettings().batch_families
    seconds = seconds_of(lambda: list(trainer_of(trained_on, args.steps, families, device).run()))
    print(f"training: {args.steps / seconds:,.1f} steps/s")


if __name__ == "__main__":
    main()
