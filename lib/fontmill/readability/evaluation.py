"""Cross-validates the reader models, beside the paper's baselines and a permutation control."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits

from fontmill.arrays import Floats
from fontmill.errors import TooLittleData
from fontmill.intervals import mean_interval
from fontmill.readability.by_characteristics import fit_by_characteristics, held_out_fonts, usable_characteristics
from fontmill.readability.metrics import baseline_speeds, ranking_quality, speed_in_first
from fontmill.readability.selection import CANDIDATES, held_out, nested
from fontmill.readability.settings import ReadabilitySettings
from fontmill.readability.study import Study

MIN_READERS = 20
IDLE_SECONDS = 5
"""After which a worker ends. By default it would outlive an Airflow task by minutes, holding its log open."""
CROSS_VALIDATION_WIDENING = 2**0.5
"""Two readers who agree by chance each help to predict the other, which doubles the variance of a held-out gain.
Without this, one study in twelve would show a significant gain where fonts make no difference."""


class Evaluation(NamedTuple):
    scores: list[dict[str, Any]]
    held_out: Floats
    """The default's scores in the first repeat."""
    choices: Counter[str]
    """How many folds chose each candidate."""


def require_enough(study: Study) -> Study:
    if len(study) < MIN_READERS:
        dropped = "".join(f" Dropped: {count} {what}." for what, count in study.dropped.items())
        raise TooLittleData(f"The study has {len(study)} usable readers, and a model needs {MIN_READERS}.{dropped}")
    return study


def evaluate(study: Study, settings: ReadabilitySettings, on_repeat: Callable[[int], object] = int) -> Evaluation:
    """One draw of the folds can move a gain by several words a minute, so each score is a mean over several draws."""
    runs: dict[str, list[tuple[Study, Floats]]] = defaultdict(list)
    choices: Counter[str] = Counter()
    seeds = range(settings.repeats)
    shuffled = [study.shuffled(seed) for seed in seeds]
    tasks = []
    for seed in seeds:
        tasks += [delayed(_repeat)(study, settings.folds, seed), delayed(nested)(shuffled[seed], settings.folds, seed)]
    # Processes, since half the work holds the GIL. Each fit is too small for threads of its own.
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=IDLE_SECONDS):
        results = Parallel(min(cpu_count(), settings.repeats), return_as="generator")(tasks)
        for seed, ((found, chosen), (control, *_)) in enumerate(batched(results, 2, strict=True)):
            choices.update(chosen)
            for method, scores in found.items():
                runs[method].append((study, scores))
            runs["shuffled_control"].append((shuffled[seed], control))
            on_repeat(seed)
    rows = [row for method, repeats in runs.items() for row in score_rows(method, repeats)]
    return Evaluation(rows, runs["default"][0][1], choices)


def _repeat(study: Study, folds: int, seed: int) -> tuple[dict[str, Floats], list[str]]:
    """Every method's held-out scores on one draw of the folds, and the default that each fold chose."""
    default, by_age, chosen = nested(study, folds, seed)
    found = {"default": default, "default_by_age": by_age}
    found |= {name: held_out(study, fit, folds, seed) for name, fit in CANDIDATES.items()}
    if usable_characteristics(study).any():
        found["characteristics"] = held_out(study, fit_by_characteristics, folds, seed)
        if len(study.fonts) > 2:
            found["unseen_font"] = held_out_fonts(study, folds, seed)
    found["random"] = np.random.default_rng(seed + 1).random(study.wpm.shape)
    if not np.isnan(study.elo).all():
        found["preferred"] = study.elo
    return found, chosen


def score_rows(method: str, repeats: list[tuple[Study, Floats]]) -> Iterator[dict[str, Any]]:
    """Each metric's mean over the repeats of (study, held-out scores), with an interval over readers."""
    per_reader = defaultdict(list)
    for study, scores in repeats:
        for metric, values in ranking_quality(study, scores).items():
            per_reader["none", metric].append(values)
        first = speed_in_first(study, scores)
        for baseline, speeds in baseline_speeds(study).items() if method not in ("random", "preferred") else ():
            per_reader[baseline, "wpm_gain"].append(first - speeds)
    for (baseline, metric), repeated in per_reader.items():
        means = np.mean(repeated, axis=0)
        if len(known := means[~np.isnan(means)]):
            value, *ends = mean_interval(known)
            widening = CROSS_VALIDATION_WIDENING if metric == "wpm_gain" else 1
            low, high = (value + widening * (end - value) for end in ends)
            yield {"method": method, "baseline": baseline, "metric": metric, "value": value, "low": low, "high": high}
