"""What a text looks like, apart from what it means. Uncased encoders see little of this."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray


def _share(items: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, items)) / max(len(items), 1)


_MARKS = [
    re.compile(pattern)
    for pattern in (r"!", r"\?", r"\.\s*$", r",", r"[\"“”]", r"[$€£%]", r"\d", r"[:|•/–—-]", r"[&#@]", r"\w['’]\w")
]


def form_features(texts: Sequence[str]) -> NDArray[np.float32]:
    """Letter case, length and punctuation: one row for each text, with every column near 0 to 1."""
    return np.array([_form(text) for text in texts], dtype=np.float32)


def _form(text: str) -> list[float]:
    words = text.split()
    letters = [character for character in text if character.isalpha()]
    return [
        _share(letters, str.isupper),
        _share(words, str.istitle),
        text.isupper(),
        text.islower(),
        math.log1p(min(len(text), 300)) / 2,
        math.log1p(min(len(words), 60)) / 1.5,
        min(len(letters) / max(len(words), 1), 15) / 6,
        len(words) == 1,
        *(bool(mark.search(text)) for mark in _MARKS),
    ]
