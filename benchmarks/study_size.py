"""How many people a study needs: the share of simulated studies in which the trainer shows a true effect.

python -m benchmarks.study_size pairing
python -m benchmarks.study_size text VOTED_TEXTS
python -m benchmarks.study_size reading READING_STUDY
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fontmill.intervals import mean_interval
from fontmill.pairing.preferences import Votes, win_rates
from fontmill.readability.evaluation import CROSS_VALIDATION_WIDENING
from fontmill.readability.settings import ReadabilitySettings
from fontmill.readability.study import TRAITS, Readers, Study
from fontmill.readability.study_files import read_study
from fontmill.study.pairing import VOTES_EACH
from fontmill.text.features import text_features
from fontmill.text.kernel_ridge import fit_vote_model
from fontmill.text.labelled_texts import read_labelled
from fontmill.text.sentence_encoders import embed
from fontmill.text.settings import TextSettings
from fontmill_schemas.features import CHARACTERISTICS

FONTS = 8
VOTER_CORRELATION = 0.24
"""Visual Font Pairing's three designers were unanimous on 43% of comparisons, which is (1 + 3 × this) / 4."""
SURE = 0.95
random = np.random.default_rng(0)


class Spreads(NamedTuple):
    """In words a minute."""

    mean: float
    between_readers: float
    within_reader: float

    @classmethod
    def of(cls, study: Study) -> Spreads:
        means, counts = np.nanmean(study.wpm, axis=1), study.was_read.sum(axis=1)
        within = np.nansum(study.relative_speed**2) / (counts - 1).sum()
        return cls(means.mean(), np.sqrt(means.var(ddof=1) - np.mean(within / counts)), np.sqrt(within))


def simulate_reading(spreads: Spreads, readers: int, gain: float) -> Study:
    """The best font for a reader's age is faster than a random one by `gain`, on average.

    Half of the fonts' effect is the same for everyone, and half goes with age. Noise grows with a reader's pace.
    """

    def lognormal(variation: float, shape: tuple[int, int]) -> np.ndarray:
        sigma = np.sqrt(np.log1p(variation**2))
        return random.lognormal(-(sigma**2) / 2, sigma, shape)

    ages = random.normal(size=(readers, 1))
    effects = random.normal(size=FONTS) + ages * random.normal(size=FONTS)
    effects -= effects.mean(axis=1, keepdims=True)
    effects *= gain / effects.max(axis=1).mean()
    pace = lognormal(spreads.between_readers / spreads.mean, (readers, 1))
    noise = lognormal(spreads.within_reader / np.hypot(spreads.mean, spreads.between_readers), effects.shape)
    unknown = np.full(effects.shape, np.nan)
    return Study(
        np.arange(readers).astype(str),
        Readers(np.where(np.array(TRAITS) == "age", ages, np.nan), unknown),
        tuple(map(str, range(FONTS))),
        np.full((FONTS, len(CHARACTERISTICS)), np.nan),
        (spreads.mean + effects) * pace * noise,
        unknown,
        np.full(effects.shape, ""),
    )


def held_out_gains(study: Study, folds: np.ndarray) -> np.ndarray:
    """Each reader's gain in the font that is fastest at their age, by lines fitted to the other folds' readers.

    When everyone reads every font, this nearly always picks the font that `ridge_age` does, and far sooner.
    """
    terms, speeds = np.insert(study.readers.traits[:, :1], 0, 1, axis=1), study.relative_speed
    targets, is_trained_on = speeds + np.log(study.wpm) * study.wpm.mean(), folds != np.unique(folds)[:, None]
    weighted = terms.T * is_trained_on[:, None, :]
    lines = np.linalg.solve(weighted @ terms, weighted @ targets)
    return speeds[np.arange(len(study)), np.einsum("rt,rtf->rf", terms, lines[folds]).argmax(axis=1)]


def reading_shows(spreads: Spreads, readers: int, gain: float) -> bool:
    study, settings = simulate_reading(spreads, readers, gain), ReadabilitySettings()
    draws = [random.permutation(readers) % settings.folds for _ in range(settings.repeats)]
    gains = np.mean([held_out_gains(study, folds) for folds in draws], axis=0)
    return gains.mean() > 1.96 * CROSS_VALIDATION_WIDENING * gains.std(ddof=1) / np.sqrt(readers)


def pairing_shows(comparisons: int, percent: float) -> bool:
    """Two methods, under a new header each time, of which the first wins this share of the votes."""
    size = 1 / VOTER_CORRELATION - 1
    wins = random.binomial(VOTES_EACH, random.beta(size * percent / 100, size * (1 - percent / 100), comparisons))
    faces, sources = np.arange(3 * comparisons).reshape(-1, 3), np.array([["a", "b"]] * comparisons)
    return win_rates(Votes(faces, np.column_stack([wins, VOTES_EACH - wins]), sources))["a"].low > 0.5


def text_shows(features: np.ndarray, shares: np.ndarray, texts: int, labels: str) -> bool:
    """Whether, on a fifth of some drawn texts, the model of the others surely predicts the votes better than a mean."""
    rows = random.choice(len(shares), texts, replace=False)
    x, y, tested = features[rows], shares[rows if labels == "real" else random.permutation(rows)], texts // 5
    model, _ = fit_vote_model(x[tested:], y[tested:])
    predicted = model.predict(x[:tested])[1]
    return mean_interval((y[:tested] * np.log(predicted / model.prior)).sum(axis=1)).low > 0


def print_table(shows: Callable[..., bool], sizes: Sequence[int], effects: Sequence[object], studies: int) -> None:
    """A row for each size and a column for each effect. A column ends once it is all but sure."""
    print("| Size |", " | ".join(map(str, effects)), "|")
    power = dict.fromkeys(effects, 0.0)
    for size in sizes:
        power = {e: np.mean([shows(size, e) for _ in range(studies)]) for e, last in power.items() if last < SURE}
        print(f"| {size:,} |", " | ".join(f"{power[e]:.0%}" if e in power else "" for e in effects), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", choices=("pairing", "text", "reading"))
    parser.add_argument("data", type=Path, nargs="?", help="public data, or the folder of your own pilot study")
    args = parser.parse_args()
    if args.study == "pairing":
        print_table(pairing_shows, (25, 50, 100, 200, 400), (50, 55, 60, 70), studies=400)
    elif args.data is None:
        parser.error(f"{args.study} needs data")
    elif args.study == "text":
        data = read_labelled(args.data)
        features = text_features(list(data.texts), embed(TextSettings().encoder, list(data.texts)))
        sizes = [size for size in (100, 200, 400, 800) if size <= len(features)]
        print_table(partial(text_shows, features, data.shares), sizes, ("shuffled", "real"), studies=50)
    else:
        spreads = Spreads.of(read_study(args.data, ReadabilitySettings()))
        print(", ".join(f"{name} {value:.0f}" for name, value in spreads._asdict().items()))
        print_table(partial(reading_shows, spreads), (100, 252, 500, 1000, 2000, 4000), (0, 5, 10, 20), studies=400)


if __name__ == "__main__":
    main()
