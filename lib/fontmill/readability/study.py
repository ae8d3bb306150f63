"""A reading study: how fast each reader was in each font, and what is known of both."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fontmill.arrays import Floats

TRAITS = ("age", "reading_speed", "reading_frequency")
AGES = (3, 120)


@dataclass(frozen=True)
class Readers:
    """What is known of readers before they read. NaN is unknown."""

    traits: Floats
    """A row for each reader, and a column for each of `TRAITS`."""
    familiarity: Floats
    """A row for each reader, and a column for each font."""

    def __getitem__(self, rows: NDArray) -> Self:
        return replace(self, traits=self.traits[rows], familiarity=self.familiarity[rows])

    @property
    def centred_familiarity(self) -> Floats:
        """Familiarity less the reader's mean, and 0 where it is unknown."""
        known = np.maximum((~np.isnan(self.familiarity)).sum(axis=1, keepdims=True), 1)
        return np.nan_to_num(self.familiarity - np.nansum(self.familiarity, axis=1, keepdims=True) / known)

    def by_age_alone(self) -> Self:
        traits = np.where(np.array(TRAITS) == "age", self.traits, np.nan)
        return replace(self, traits=traits, familiarity=np.full_like(self.familiarity, np.nan))


@dataclass(frozen=True)
class Study:
    reader_ids: NDArray[np.str_]
    readers: Readers
    fonts: tuple[str, ...]
    characteristics: Floats
    """A row for each font, and a column for each of `CHARACTERISTICS`."""
    wpm: Floats
    """A row for each reader and a column for each font, as `elo` and `passages` have. NaN means not read."""
    elo: Floats
    passages: NDArray[np.str_]
    dropped: dict[str, int] = field(default_factory=dict)

    def __getitem__(self, rows: NDArray) -> Self:
        by_reader = ("reader_ids", "readers", "wpm", "elo", "passages")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_reader})

    def __len__(self) -> int:
        return len(self.wpm)

    @property
    def was_read(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.wpm)

    @property
    def relative_speed(self) -> Floats:
        """Speed less the reader's mean: readers differ far more than fonts do."""
        return self.wpm - np.nanmean(self.wpm, axis=1, keepdims=True)

    def with_fonts(self, kept: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            readers=replace(self.readers, familiarity=self.readers.familiarity[:, kept]),
            fonts=tuple(compress(self.fonts, kept)),
            characteristics=self.characteristics[kept],
            **{name: getattr(self, name)[:, kept] for name in ("wpm", "elo", "passages")},
        )

    def shuffled(self, seed: int) -> Self:
        """A permutation control: each reader's speeds are shuffled among their fonts, so there is nothing to learn."""
        rows, wpm = np.nonzero(self.was_read)[0], self.wpm.copy()
        wpm[self.was_read] = wpm[self.was_read][np.lexsort((np.random.default_rng(seed).random(len(rows)), rows))]
        return replace(self, wpm=wpm)

    def folds(self, count: int, seed: int = 0) -> list[NDArray[np.bool_]]:
        """For each fold, which readers it holds. A reader is one row, so the folds are grouped by reader."""
        return [fold.copy() for fold in _folds(len(self), count, seed)]


@lru_cache
def _folds(reader_count: int, count: int, seed: int) -> list[NDArray[np.bool_]]:
    """Nested cross-validation asks for the same few splits thousands of times."""
    from sklearn.model_selection import KFold  # slow to import, and `suggest` loads this module

    readers = np.arange(reader_count)
    if reader_count < 2:
        return [readers >= 0]
    splits = KFold(min(count, reader_count), shuffle=True, random_state=seed).split(readers)
    return [np.isin(readers, held_out) for _, held_out in splits]
