"""Two logistic models over named cues: is this block a heading, and is this font the page's body?

benchmarks/fit_detector.py fits the weights in weights.json.
"""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from fontmill.pdf.wording import Cues

Weights = dict[str, float]
"""Log-odds for each cue, and for `bias`."""


class Scorer(msgspec.Struct, frozen=True):
    heading: Weights
    body: Weights


@cache
def shipped_scorer() -> Scorer:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Scorer)


def probability(weights: Weights, cues: Cues) -> np.ndarray:
    names = [name for name in weights if name != "bias"]
    odds = np.array([weights[name] for name in names]) @ np.array([cues[name] for name in names], float)
    return 1 / (1 + np.exp(-odds - weights["bias"]))
