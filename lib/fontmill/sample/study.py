"""The sample's reading study: simulated readers, of whom the older are faster in larger letters."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

CHARACTERISTICS = ("x_height", "char_width", "char_spacing")
FONTS = {
    "Sample Small": (6.6, 6.4, 0.9),
    "Sample Narrow": (7.4, 5.6, 1.9),
    "Sample Tight": (7.9, 7.4, 0.3),
    "Sample Plain": (8.3, 6.8, 1.3),
    "Sample Large": (9.1, 8.4, 1.1),
}
NOISE = 0.08


def write_study(folder: Path, readers: int = 60, effect: float = 0.06, seed: int = 0) -> None:
    """Writes the four files in which users bring their own study.

    A font's x-height and a reader's age, each in standard deviations, multiply with `effect` into log speed.
    """
    random, names = np.random.default_rng(seed), list(FONTS)
    ages, heights = random.integers(18, 76, readers), np.array([values[0] for values in FONTS.values()])
    interaction = np.outer((ages - ages.mean()) / ages.std(), (heights - heights.mean()) / heights.std())
    own_pace = np.log(290 - ages)[:, None] + random.normal(0, 0.15, (readers, 1))
    wpm = np.exp(own_pace + effect * interaction + random.normal(0, NOISE, interaction.shape)).round(1)
    pairs = [(reader, *random.choice(names, 2, replace=False)) for reader in range(readers) for _ in range(8)]

    _write(folder / "fonts.csv", ("font", *CHARACTERISTICS), ((name, *FONTS[name]) for name in names))
    _write(
        folder / "readers.csv",
        ("reader_id", "age", "reading_speed", "reading_frequency"),
        ((reader, age, *random.integers(1, 8, 2)) for reader, age in enumerate(ages)),
    )
    _write(
        folder / "readings.csv",
        ("reader_id", "font", "wpm", "familiarity"),
        ((reader, names[font], speed, random.integers(1, 6)) for (reader, font), speed in np.ndenumerate(wpm)),
    )
    _write(
        folder / "preferences.csv",
        ("reader_id", "font_a", "font_b", "winner"),
        ((reader, first, second, random.choice([first, second])) for reader, first, second in pairs),
    )


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
