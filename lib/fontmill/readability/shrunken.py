"""Ridge regressions of a reader's relative speed on font × reader terms, shrunk towards no effect at all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fontmill.readability.study import TRAITS, Floats, Readers, Study

PENALTIES = np.geomspace(1, 10_000, 17)
FOLDS = 10


@dataclass(frozen=True)
class Scale:
    """Standardises columns as in the study. An unknown value is the mean; one beyond the range is its end."""

    mean: Floats
    spread: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        known = np.where(np.isnan(values).all(axis=0), 0, values)
        spread = np.nanstd(known, axis=0)
        spread[spread < 1e-9] = 1
        return cls(np.nanmean(known, axis=0), spread, np.nanmin(known, axis=0), np.nanmax(known, axis=0))

    def __call__(self, values: Floats) -> Floats:
        return np.nan_to_num((np.clip(values, self.low, self.high) - self.mean) / self.spread)


@dataclass(frozen=True)
class Shrunken:
    """Words a minute gained = reader's terms · weights · font's terms + familiarity × its weight."""

    scale: Scale
    font_terms: Floats
    weights: Floats
    """A row for the constant and for each of `TRAITS`, and a column for each font term."""
    familiarity_weight: Floats

    def predict(self, readers: Readers) -> Floats:
        return self.slopes(readers.traits) @ self.font_terms.T + self.familiarity_weight * readers.centred_familiarity

    def slopes(self, traits: Floats) -> Floats:
        """What each font term is worth to each reader."""
        return np.insert(self.scale(traits), 0, 1, axis=1) @ self.weights


def fit_shrunken(study: Study, uses: Sequence[str]) -> Shrunken:
    """Ranks the study's fonts. `uses` names traits and `familiarity`.

    A study is too small to tell whether fonts act one by one or through their characteristics, so the model
    is the mean of both.
    """
    described = Scale.of(study.characteristics)(study.characteristics)
    models = [fit_terms(study, uses, terms) for terms in (np.eye(len(study.fonts)), described) if np.ptp(terms) > 1e-6]
    return Shrunken(
        models[0].scale,
        np.hstack([model.font_terms for model in models]),
        np.hstack([model.weights for model in models]) / len(models),
        np.mean([model.familiarity_weight for model in models], axis=0),
    )


def fit_terms(study: Study, uses: Sequence[str], fonts: Floats, proportional: float = 0.5) -> Shrunken:
    """`fonts` has a row of terms for each font. The penalty has the least error over folds of readers.

    The model blends two fits: one in which a font adds words a minute, and one, with the weight
    `proportional`, in which it adds a proportion of the reader's speed.
    """
    scale, used = Scale.of(study.readers.traits), np.array([True] + [name in uses for name in TRAITS])
    terms = np.insert(scale(study.readers.traits), 0, 1, axis=1)[:, used]
    familiarity = study.readers.centred_familiarity * ("familiarity" in uses)
    targets = np.dstack([study.wpm, np.log(study.wpm) * np.nanmean(study.wpm)])

    grams, moments = [], []
    for fold in study.folds(FOLDS):
        reader, font = np.nonzero(study.was_read & fold[:, None])
        crossed = (terms[reader, :, None] * fonts[font, None, :]).reshape(len(reader), -1)
        design = np.column_stack([crossed, familiarity[reader, font]])
        # Speeds are relative to the fonts that the reader read, so the terms must be too.
        _, starts, counts = np.unique(reader, return_index=True, return_counts=True)
        design -= np.repeat(np.add.reduceat(design, starts) / counts[:, None], counts, axis=0)
        grams.append(design.T @ design)
        moments.append(targets[reader, font].T @ design)

    gram, moment, errors = np.sum(grams, axis=0), np.sum(moments, axis=0), np.zeros((len(PENALTIES), 2))
    for held_gram, held_moment in zip(grams, moments, strict=True):
        path = _ridge_path(gram - held_gram, moment - held_moment)
        errors += ((path @ held_gram - 2 * held_moment) * path).sum(axis=2)
    fits = _ridge_path(gram, moment)[errors.argmin(axis=0), [0, 1]]
    solution = (1 - proportional) * fits[0] + proportional * fits[1]
    weights = np.zeros((len(used), fonts.shape[1]))
    weights[used] = solution[:-1].reshape(-1, fonts.shape[1])
    return Shrunken(scale, fonts, weights, solution[-1:])


def _ridge_path(gram: Floats, moment: Floats) -> Floats:
    """The solution for each penalty and target."""
    values, vectors = np.linalg.eigh(gram)
    return (moment @ vectors / (values + PENALTIES[:, None, None])) @ vectors.T
