"""Ridge regression of a reader's relative speed on the interactions of font and reader terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fontmill.arrays import Floats, Mask
from fontmill.readability.study import TRAITS, Readers, Study

PENALTIES = np.geomspace(1, 10_000, 17)
FOLDS = 10


@dataclass(frozen=True)
class Scaler:
    """Standardises columns as in the study, imputing the mean for unknown values and clipping to the study's range."""

    mean: Floats
    spread: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> Scaler:
        known = np.where(np.isnan(values).all(axis=0), 0, values)
        spread = np.nanstd(known, axis=0)
        spread[spread < 1e-9] = 1
        return cls(np.nanmean(known, axis=0), spread, np.nanmin(known, axis=0), np.nanmax(known, axis=0))

    def __call__(self, values: Floats) -> Floats:
        return np.nan_to_num((np.clip(values, self.low, self.high) - self.mean) / self.spread)


@dataclass(frozen=True)
class RidgeModel:
    """Words a minute gained = reader's terms · weights · font's terms + familiarity × its weight."""

    scale: Scaler
    font_terms: Floats
    weights: Floats
    """A row for the constant and for each of `TRAITS`, and a column for each font term."""
    familiarity_weight: Floats

    def predict(self, readers: Readers) -> Floats:
        return self.slopes(readers.traits) @ self.font_terms.T + self.familiarity_weight * readers.centred_familiarity

    def slopes(self, traits: Floats) -> Floats:
        """Each reader's coefficient of each font term."""
        return np.insert(self.scale(traits), 0, 1, axis=1) @ self.weights


def fit_ridge(study: Study, uses: Sequence[str]) -> RidgeModel:
    """Ranks the study's fonts. `uses` names traits and `familiarity`.

    A study is too small to tell whether fonts act one by one or through their characteristics, so the model
    is the mean of both.
    """
    standardised = Scaler.of(study.characteristics)(study.characteristics)
    models = [
        fit_terms(study, uses, terms) for terms in (np.eye(len(study.fonts)), standardised) if np.ptp(terms) > 1e-6
    ]
    return RidgeModel(
        models[0].scale,
        np.hstack([model.font_terms for model in models]),
        np.hstack([model.weights for model in models]) / len(models),
        np.mean([model.familiarity_weight for model in models], axis=0),
    )


def fit_terms(study: Study, uses: Sequence[str], fonts: Floats, log_weight: float = 0.5) -> RidgeModel:
    """`fonts` has a row of terms for each font. The penalty is chosen by cross-validation over readers.

    The model blends two fits: one in which a font adds words a minute, and one, with the weight
    `log_weight`, in which it adds a proportion of the reader's speed.
    """
    scale, used = Scaler.of(study.readers.traits), np.array([True] + [name in uses for name in TRAITS])
    terms = np.insert(scale(study.readers.traits), 0, 1, axis=1)[:, used]
    familiarity = study.readers.centred_familiarity * ("familiarity" in uses)
    targets = np.dstack([study.wpm, np.log(study.wpm) * np.nanmean(study.wpm)])

    reader, font = np.nonzero(study.was_read)
    crossed = (terms[reader, :, None] * fonts[font, None, :]).reshape(len(reader), -1)
    design = np.column_stack([crossed, familiarity[reader, font]])
    # Speeds are relative to the fonts that the reader read, so the terms must be too.
    _, starts, counts = np.unique(reader, return_index=True, return_counts=True)
    design -= np.repeat(np.add.reduceat(design, starts) / counts[:, None], counts, axis=0)

    fits = _cross_validated_ridge(design, targets[reader, font], [fold[reader] for fold in study.folds(FOLDS)])
    solution = (1 - log_weight) * fits[0] + log_weight * fits[1]
    weights = np.zeros((len(used), fonts.shape[1]))
    weights[used] = solution[:-1].reshape(-1, fonts.shape[1])
    return RidgeModel(scale, fonts, weights, solution[-1:])


def _cross_validated_ridge(design: Floats, targets: Floats, folds: list[Mask]) -> Floats:
    """For each column of targets, the coefficients under the penalty that predicts the held-out rows best.

    Each fold is reduced to its Gram matrix, so that all folds and penalties cost little more than one fit.
    Nested cross-validation makes thousands of these.
    """
    held_out = [(design[rows], targets[rows]) for rows in folds]
    grams, moments = np.array([x.T @ x for x, _ in held_out]), np.array([y.T @ x for x, y in held_out])
    gram, moment = grams.sum(axis=0), moments.sum(axis=0)
    paths = _ridge_paths(gram - grams, moment - moments)
    errors = ((paths @ grams - 2 * moments) * paths).sum(axis=(1, 3))
    return _ridge_paths(gram[None], moment[None])[errors.argmin(axis=0), 0, np.arange(len(moment))]


def _ridge_paths(grams: Floats, moments: Floats) -> Floats:
    """The coefficients for each penalty, Gram matrix and target."""
    values, vectors = np.linalg.eigh(grams)
    return (moments @ vectors / (values[:, None] + PENALTIES[:, None, None, None])) @ vectors.mT
