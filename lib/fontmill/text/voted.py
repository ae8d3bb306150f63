"""The default model of voted fonts: kernel ridge regression on a frozen encoder and the text's form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fontmill.text.form import form_features
from fontmill.text.metrics import top, vote_share

Floats = NDArray[np.float64]
FORM_WEIGHT = 0.4
KERNEL_DECAY = 0.3
MAX_LANDMARKS = 1500
"""The kernel is measured against this many texts, so that time grows in step with the data (Nyström)."""
PENALTIES = np.geomspace(0.1, 1000, 21)
CORRECTIONS = np.linspace(0, 1, 21)
MIN_PROBABILITY = 0.05
"""As a fraction of the font's prior: a regression can go below zero."""


def text_features(texts: Sequence[str], embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.hstack([embeddings, FORM_WEIGHT * form_features(texts)])


@dataclass(frozen=True)
class VotedModel:
    landmarks: NDArray[np.float32]
    weights: Floats
    intercept: Floats
    prior: Floats
    corrections: Floats

    def predict(self, features: NDArray[np.float32]) -> tuple[Floats, Floats]:
        """The scores by which fonts are ranked, and their probabilities."""
        raw = _kernel(features, self.landmarks) @ self.weights + self.intercept
        probabilities = _to_distribution(raw, self.prior)
        return rank(probabilities, self.prior, self.corrections), probabilities


def fit_voted(features: NDArray[np.float32], shares: Floats) -> tuple[VotedModel, Floats]:
    """The model, and each text's probabilities from a fit without it, on which it was tuned."""
    landmarks = features[np.random.default_rng(0).permutation(len(features))[:MAX_LANDMARKS]]
    values, vectors = np.linalg.eigh(_kernel(landmarks, landmarks))
    whiten = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
    design = _kernel(features, landmarks) @ whiten
    centre, prior = design.mean(axis=0), shares.mean(axis=0)
    design -= centre
    spectrum, rotation = np.linalg.eigh(design.T @ design)
    design = design @ rotation
    squared = design**2

    def left_out(targets: Floats, penalty: float) -> Floats:
        shrink = 1 / (spectrum + penalty)
        residuals = targets - design @ (shrink[:, None] * (design.T @ targets))
        return targets - residuals / (1 - squared @ shrink - 1 / len(targets))[:, None]

    # A text explains a few contrasts between fonts, such as script against display, and the rest is the
    # annotators' noise. So each contrast gets a penalty of its own.
    targets = shares - prior
    pilot = min((left_out(targets, penalty) for penalty in PENALTIES), key=lambda p: ((p - targets) ** 2).sum())
    contrasts = np.linalg.eigh(pilot.T @ targets + targets.T @ pilot)[1]
    targets = targets @ contrasts
    tried = np.stack([left_out(targets, penalty) for penalty in PENALTIES])
    best = ((tried - targets) ** 2).sum(axis=1).argmin(axis=0)
    held_out = _to_distribution(prior + tried[best, :, np.arange(len(best))].T @ contrasts.T, prior)
    weights = rotation @ (design.T @ targets / (spectrum[:, None] + PENALTIES[best])) @ contrasts.T
    corrections = _choose_corrections(shares, held_out, prior)
    return VotedModel(landmarks, whiten @ weights, prior - centre @ weights, prior, corrections), held_out


def rank(probabilities: Floats, prior: Floats, corrections: Floats) -> Floats:
    """Scores: each probability less a part of the font's popularity.

    The first correction picks the three leading fonts. The second orders them, and the rest.
    """
    return 2 * top(probabilities - corrections[0] * prior, 3) + probabilities - corrections[1] * prior


def _choose_corrections(shares: Floats, probabilities: Floats, prior: Floats) -> Floats:
    """The strongest with which the top three, then the top five, keep half of their lead in votes.

    A correction lets rarer fonts through, which the paper's metrics reward. Too much of it gives a user fonts
    that fewer people would choose than the most popular ones.
    """
    chosen = np.zeros(2)
    for place, k in enumerate((3, 5)):
        trials = np.where(np.arange(2) == place, CORRECTIONS[:, None], chosen)
        leads = np.array([vote_share(shares, rank(probabilities, prior, c), k).mean() for c in trials])
        leads -= vote_share(shares, np.broadcast_to(prior, shares.shape), k).mean()
        chosen[place] = CORRECTIONS[leads >= leads[0] / 2].max() if leads[0] > 1e-9 else 0
    return chosen


def _kernel(features: NDArray[np.float32], landmarks: NDArray[np.float32]) -> Floats:
    rows, columns = features.astype(np.float64), landmarks.astype(np.float64)
    distances = (rows**2).sum(axis=1)[:, None] + (columns**2).sum(axis=1) - 2 * rows @ columns.T
    return np.exp(-KERNEL_DECAY * distances)


def _to_distribution(raw: Floats, prior: Floats) -> Floats:
    floored = np.maximum(raw, MIN_PROBABILITY * prior)
    return floored / floored.sum(axis=1, keepdims=True)
