"""Two logistic models over named cues: is this block a heading, and is this font the page's body?

benchmarks/fit_detector.py fits the weights in weights.json.
"""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from fontmill.pdf.cues import Cues

Weights = dict[str, float]
"""Log-odds for each cue, and for `bias`."""


class Scorer(msgspec.Struct, frozen=True):
    heading: Weights
    body: Weights


@cache
def shipped_scorer() -> Scorer:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Scorer)


def probability(weights: Weights, cues: Cues) -> np.ndarray:
    odds = np.array([weights[name] for name in cues]) @ np.array(list(cues.values()), float) + weights["bias"]
    return 1 / (1 + np.exp(-odds))
