"""The two linear maps that turn a trained glyph network into an encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from fontmill.encoder.batches import Sampler, draw_letters
from fontmill.encoder.inference import Encoder
from fontmill.encoder.specimens import Specimens
from fontmill_schemas.faces import CATEGORIES

TYPICAL_LETTERS = 12
"""The median number of lower-case letters that a PDF embeds of a font."""
_MOST_DRAWS = 8000
_SHRINKAGE = 2.0
_CATEGORY_C = 10.0


def fit_whitening(encoder: Encoder, sampler: Sampler, seed: int) -> None:
    """Damps the directions in which a face's mean moves with its letters (within-class normalisation)."""
    random = np.random.default_rng(seed)
    slots = sampler.slots[sampler.faces(min(_MOST_DRAWS, 4 * len(sampler.slots)), random)]
    first, second = (_means_of_draws(encoder, sampler.specimens, slots, random) for _ in range(2))
    both = torch.cat([first, second])
    within = torch.cov((first - second).T) / 2
    values, vectors = torch.linalg.eigh(within)
    matrix = vectors / (values + _SHRINKAGE * values.mean() + 1e-9).sqrt() @ vectors.T
    matrix /= matrix.abs().max()  # features are normalised, so any scale will do, and this one suits float16
    _assign(encoder.network.whitening, matrix.T, -both.mean(0) @ matrix)


def _means_of_draws(
    encoder: Encoder, specimens: Specimens, slots: np.ndarray, random: np.random.Generator
) -> torch.Tensor:
    blocks = np.array_split(draw_letters(slots, TYPICAL_LETTERS, random), len(slots) // 1000 + 1)
    return torch.cat([encoder.means(specimens.select(block)) for block in blocks]).cpu().double()


def fit_categories(encoder: Encoder, features: np.ndarray, labels: Sequence[str], weights: np.ndarray) -> None:
    """Multinomial logistic regression. A category with no example is never predicted."""
    targets = torch.tensor([CATEGORIES.index(label) for label in labels])
    inputs, shares = torch.from_numpy(features), torch.from_numpy(weights).float()
    matrix = torch.zeros_like(encoder.network.categories.weight, device="cpu", requires_grad=True)
    bias = torch.zeros(len(CATEGORIES), requires_grad=True)
    absent = torch.where(targets.bincount(minlength=len(CATEGORIES)) > 0, 0.0, -1e4)
    optimizer = torch.optim.LBFGS([matrix, bias], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        errors = nn.functional.cross_entropy(inputs @ matrix.T + bias + absent, targets, reduction="none")
        total = errors @ shares + matrix.square().sum() / (2 * _CATEGORY_C)
        total.backward()
        return total

    optimizer.step(loss)
    _assign(encoder.network.categories, matrix, bias + absent)


@torch.no_grad()
def _assign(layer: nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    layer.weight.copy_(weight)
    layer.bias.copy_(bias)
