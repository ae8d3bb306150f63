"""Nested cross-validation: the default model is chosen anew inside each fold that scores it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fontmill.readability.fontmart import FontMart, fit_fontmart
from fontmill.readability.metrics import ranks
from fontmill.readability.shrunken import Shrunken, fit_shrunken
from fontmill.readability.study import TRAITS, Floats, Study
from fontmill.readability.unseen import ByCharacteristics

Ranker = Shrunken | FontMart
Fit = Callable[[Study], Ranker]
INNER_FOLDS = 5
CANDIDATES: dict[str, Fit] = {
    "ridge_age": partial(fit_shrunken, uses=("age",)),
    "single_font": partial(fit_shrunken, uses=()),
    "ridge_traits": partial(fit_shrunken, uses=(*TRAITS, "familiarity")),
    "fontmart_binary": partial(fit_fontmart, labels="binary"),
    "fontmart_graded": partial(fit_fontmart, labels="graded"),
}
"""The first is the incumbent: where age does not matter, it shrinks towards one font for all."""


def held_out(study: Study, fit: Callable[[Study], Ranker | ByCharacteristics], folds: int, seed: int = 0) -> Floats:
    """Every reader's scores, from a model that was fitted without them."""
    scores = np.zeros_like(study.wpm)
    for fold in study.folds(folds, seed):
        scores[fold] = fit(study[~fold]).predict(study.readers[fold])
    return scores


def choose(study: Study) -> str:
    """The candidate that ranks held-out readers' fonts best.

    One takes over only if it leads by two standard errors, since the best of several by a hair is mostly the
    luckiest. Whole rankings are compared: the speed in the first font alone is too noisy to choose by.
    """
    merits = {name: _merit(study, held_out(study, fit, INNER_FOLDS)) for name, fit in CANDIDATES.items()}
    best = next(iter(merits))
    for name, merit in merits.items():
        lead = merit - merits[best]
        if lead.mean() > 2 * lead.std(ddof=1) / np.sqrt(len(lead)):
            best = name
    return best


def nested(study: Study, folds: int, seed: int = 0) -> tuple[Floats, Floats, list[str]]:
    """The default's held-out scores, the same from age alone, and the candidate that each fold chose."""
    scores, by_age, chosen = np.zeros_like(study.wpm), np.zeros_like(study.wpm), []
    for fold in study.folds(folds, seed):
        chosen.append(choose(study[~fold]))
        model = CANDIDATES[chosen[-1]](study[~fold])
        scores[fold] = model.predict(study.readers[fold])
        by_age[fold] = model.predict(study.readers[fold].by_age_alone())
    return scores, by_age, chosen


def _merit(study: Study, scores: Floats) -> Floats:
    """For each reader, the covariance of a font's place in the ranking with their relative speed in it."""
    place = ranks(scores, study.was_read) / study.was_read.sum(axis=1, keepdims=True)
    return -np.nanmean(place * study.relative_speed, axis=1)
