"""Reads a text as a few themes, by how near its embedding is to each theme's centroid and to its nearest example."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontmill.arrays import Floats, Indices, quantised, unit_rows
from fontmill.text.looks import USUAL, Look
from fontmill.text.sentence_encoders import NO_ENCODER, embed

THEMES_PER_TEXT = 3
MIN_SHARE = 0.01
TEMPERATURE = 0.04
NEAREST_EXAMPLE_WEIGHT = 0.25
NO_THEME_SIMILARITY = 0.29
"""A theme that is no nearer than this is more often wrong than right."""
_STEM_LENGTH = 6


class Theme(msgspec.Struct, frozen=True):
    title: str
    looks: tuple[str, ...]
    moods: tuple[str, ...]


NO_THEME = Theme("", (USUAL, "humanist sans", "transitional serif", "geometric sans"), ("competent",))


@dataclass(frozen=True)
class ThemeModel:
    """It holds its own copy of the themes and looks, so that a stored model keeps its answers when they are edited."""

    themes: list[Theme]
    looks: dict[str, Look]
    stems: dict[str, dict[int, float]]
    """How strongly each word of the examples points to each theme, for use with no sentence encoder."""
    mean: Floats
    examples: NDArray[np.int8]
    """The directions of the examples' embeddings from their `mean`, theme by theme. Empty with no sentence encoder."""
    starts: Indices
    """Each theme's first example."""

    def by_meaning(self, texts: Sequence[str], embeddings: Floats) -> Floats:
        """Each text's similarity to each theme. An encoder finds a false meaning in a text with no letters."""
        has_letters = np.array([any(map(str.isalpha, text)) for text in texts])
        directions, (examples, centroids) = unit_rows(embeddings - self.mean) * has_letters[:, None], self._vectors
        nearest = np.array([np.maximum.reduceat(examples @ direction, self.starts) for direction in directions])
        return (1 - NEAREST_EXAMPLE_WEIGHT) * directions @ centroids.T + NEAREST_EXAMPLE_WEIGHT * nearest

    @cached_property
    def _vectors(self) -> tuple[Floats, Floats]:
        examples = unit_rows(self.examples.astype(np.float32))
        return examples, unit_rows(np.add.reduceat(examples, self.starts))

    def by_words(self, texts: Sequence[str]) -> Floats:
        """The same, from the words that a text shares with a theme's examples."""
        similarities = np.zeros((len(texts), len(self.themes)), np.float32)
        for row, text in zip(similarities, texts, strict=True):
            for stem in _stems(text):
                for theme, strength in self.stems.get(stem, {}).items():
                    row[theme] += strength
        return similarities

    def mixture(self, similarities: Floats) -> list[tuple[Theme, float]]:
        """A text's nearest themes and `NO_THEME`, each with its share."""
        nearest = np.argsort(-similarities, kind="stable")[:THEMES_PER_TEXT]
        nearest = nearest[similarities[nearest] > 0]
        logits = np.array([*similarities[nearest].tolist(), NO_THEME_SIMILARITY]) / TEMPERATURE
        shares = np.exp(logits - logits.max())
        themes = [*(self.themes[theme] for theme in nearest), NO_THEME]
        return [each for each in zip(themes, (shares / shares.sum()).tolist(), strict=True) if each[1] >= MIN_SHARE]


def fit_theme_model(encoder: str) -> ThemeModel:
    """From themes.toml and looks.toml. It learns from no votes and no documents."""
    entries, looks = _read("themes.toml"), _read("looks.toml")
    themes = [msgspec.convert({"title": title, **entry}, Theme) for title, entry in entries.items()]
    examples = [[example.strip() for example in entry["examples"].split(";")] for entry in entries.values()]
    mean = np.zeros(0, np.float32)
    vectors = np.zeros((0, 0), np.int8)
    if encoder != NO_ENCODER:
        embeddings = embed(encoder, [example for own in examples for example in own])
        mean = embeddings.mean(axis=0)
        vectors = quantised(embeddings - mean)
    starts = np.cumsum([0, *map(len, examples[:-1])])
    return ThemeModel(themes, msgspec.convert(looks, dict[str, Look]), _stem_strengths(examples), mean, vectors, starts)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _stem_strengths(examples: list[list[str]]) -> dict[str, dict[int, float]]:
    """A word counts most where it is a whole example, and is divided among the themes that have it."""
    counts: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for theme, own in enumerate(examples):
        for stems in map(_stems, own):
            for stem in stems:
                counts[stem][theme] += 1 / len(stems)
    return {
        stem: {theme: round(0.8 * count / max(sum(themes.values()), 1), 3) for theme, count in themes.items()}
        for stem, themes in counts.items()
    }


def _stems(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]{3,}", text.casefold())
    return sorted({word.removesuffix("s")[:_STEM_LENGTH] for word in words})
