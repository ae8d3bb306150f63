"""FontMART, a LambdaMART ranker of fonts for a reader: section 6 of *Personalized Font Recommendations*."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from fontmill.arrays import Floats
from fontmill.openmp import require_lightgbm
from fontmill.readability.ridge import Scaler
from fontmill.readability.study import TRAITS, Readers, Study
from fontmill_schemas.features import CHARACTERISTICS

if TYPE_CHECKING:
    from lightgbm import Booster

Labels = Literal["binary", "graded"]
FEATURES = (*CHARACTERISTICS, "font", *TRAITS, "familiarity")
PARAMETERS = {
    "objective": "lambdarank",
    "metric": "ndcg",
    "eval_at": [3],
    "learning_rate": 0.1,
    "num_leaves": 50,
    "lambdarank_truncation_level": 8,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
MAX_TREES = 300
PATIENCE = 20


def relevance(wpm: Floats, labels: Labels) -> Floats:
    """Footnotes 13 and 14: tenths of the reader's best speed, or whether a font is within 10% of it."""
    ratio = np.nan_to_num(wpm / np.nanmax(wpm, axis=1, keepdims=True))
    return np.floor(10 * ratio + 1e-9) if labels == "graded" else (ratio > 0.9).astype(np.float64)


@dataclass(frozen=True)
class FontMart:
    trees: str
    """LightGBM's text form of the model."""
    characteristics: Floats
    scale: Scaler

    @cached_property
    def booster(self) -> Booster:
        require_lightgbm()
        import lightgbm  # takes a second, which `suggest` is spared when the default is a ridge

        return lightgbm.Booster(model_str=self.trees)

    def predict(self, readers: Readers) -> Floats:
        return self._apply(readers, pred_contrib=False)[..., 0]

    def shapley_values(self, readers: Readers) -> Floats:
        """For each reader, font and feature, what the feature adds to the score."""
        return self._apply(readers, pred_contrib=True)[..., :-1]

    def _apply(self, readers: Readers, pred_contrib: bool) -> Floats:
        rows = _features(readers, self.characteristics, self.scale)
        found = self.booster.predict(rows.reshape(-1, len(FEATURES)), pred_contrib=pred_contrib, num_threads=1)
        return np.asarray(found).reshape(*rows.shape[:2], -1)


def fit_fontmart(study: Study, labels: Labels) -> FontMart:
    """Stops early on a fifth of the study's own readers."""
    stopping = study.folds(5)[0]
    return boost(study[~stopping], study[stopping], labels)


def boost(train: Study, stopping: Study, labels: Labels, patience: int = PATIENCE, **parameters: object) -> FontMart:
    """Boosts with early stopping on the `stopping` readers, who therefore must not be in the test set."""
    require_lightgbm()
    import lightgbm

    scale = Scaler.of(train.readers.traits)

    def dataset(study: Study) -> lightgbm.Dataset:
        rows = _features(study.readers, study.characteristics, scale)[study.was_read]
        label, group = relevance(study.wpm, labels)[study.was_read], study.was_read.sum(axis=1)
        return lightgbm.Dataset(rows, label, group=group, feature_name=list(FEATURES))

    booster = lightgbm.train(
        PARAMETERS | parameters,
        dataset(train),
        MAX_TREES,
        valid_sets=[dataset(stopping)],
        callbacks=[lightgbm.early_stopping(patience, verbose=False)],
        keep_training_booster=True,  # or it is written out and read back, only to be written out again
    )
    return FontMart(booster.model_to_string(), train.characteristics, scale)


def _features(readers: Readers, characteristics: Floats, scale: Scaler) -> Floats:
    """Table 1. Where the study has no characteristics, the font's index is a feature instead."""
    count, fonts = readers.familiarity.shape
    number = np.arange(fonts) * np.isnan(characteristics).all()
    # LightGBM reads an unknown value as 0 unless it met some in training, so they are filled in here.
    traits = np.where(np.isnan(readers.traits), scale.mean, readers.traits)
    return np.dstack(
        [
            np.tile(np.column_stack([characteristics, number]), (count, 1, 1)),
            np.repeat(traits[:, None], fonts, axis=1),
            readers.centred_familiarity,
        ]
    )
