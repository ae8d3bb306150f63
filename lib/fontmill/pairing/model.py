"""All eight methods, fitted to one list of pairs in one direction."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fontmill.pairing.asml import Metric
from fontmill.pairing.baselines import ContrastSimilarity, Method, Popularity, SameFamily, SimpleKnn
from fontmill.pairing.catalogue import Catalogue, Floats, Rows
from fontmill.pairing.ds_knn import DualSpaceKnn
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.ranker import Ranker
from fontmill.pairing.signals import Signals

VISUAL_METHODS = ("s_knn", "consim", "sml", "ds_knn", "asml")
"""These know a face by its features alone, so they have nothing to say of one that has none."""
DISCOUNT = 0.75
"""Kneser and Ney's usual one."""


class Choices(NamedTuple):
    """The settings that the paper leaves to cross-validation."""

    k1: int
    k2: int
    uses_idf: bool
    gamma: float


@dataclass(frozen=True)
class PaperMethods:
    catalogue: Catalogue
    pairs: Pairs
    choices: Choices
    sml: Metric
    asml: Metric

    @cached_property
    def by_name(self) -> dict[str, Method]:
        k1, k2, uses_idf, _ = self.choices
        return {
            "popularity": Popularity(self.pairs),
            "same_family": SameFamily(self.catalogue),
            "s_knn": SimpleKnn(self.catalogue),
            "consim": ContrastSimilarity(self.catalogue),
            "sml": self.sml,
            "ds_knn": DualSpaceKnn(self.catalogue, self.pairs, k1, k2, uses_idf),
            "asml": self.asml,
        }

    @cached_property
    def signals(self) -> Signals:
        return Signals(self.catalogue, self.pairs)

    def scores(self, queries: Rows, candidates: Rows) -> dict[str, Floats]:
        return {name: method.score(queries, candidates) for name, method in self.by_name.items()}


@dataclass(frozen=True)
class Model:
    paper: PaperMethods
    ranker: Ranker
    thresholds: dict[str, float]
    """For each method, the score above which a pair counts as good."""

    def scores(self, queries: Rows, candidates: Rows) -> dict[str, Floats]:
        """Every method's scores. Those of `blend` are each query's probabilities over these candidates."""
        scores = self.paper.scores(queries, candidates)
        logits = self.ranker.logits(self.paper.signals.of(queries, candidates, scores))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        # A query that has documents of its own keeps to them as far as they repeat, and is guessed beyond.
        own = self.paper.pairs.block(queries, candidates)
        kept, documents = np.maximum(own - DISCOUNT, 0), own.sum(axis=1, keepdims=True) + 1
        guessed = (documents - kept.sum(axis=1, keepdims=True)) * odds / odds.sum(axis=1, keepdims=True)
        return {**scores, "blend": (kept + guessed) / documents}

    def over(self, catalogue: Catalogue) -> "Model":
        """The same model, for a catalogue that was updated with faces that it had not seen."""
        paper = self.paper
        # Only a face that had no features can have changed, and its length is found afresh.
        kept = np.flatnonzero(paper.catalogue.has_features)
        metrics = []
        for metric in (paper.sml, paper.asml):
            lengths = np.full(len(catalogue), np.nan, np.float32)
            lengths[kept] = metric.lengths[kept]
            metrics.append(replace(metric, features=catalogue.features, lengths=lengths))
        pairs = replace(paper.pairs, face_count=len(catalogue))
        return replace(self, paper=PaperMethods(catalogue, pairs, paper.choices, *metrics))
