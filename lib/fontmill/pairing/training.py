"""Fits a model: the paper's methods, then the ranker and the thresholds on their out-of-fold scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fontmill.pairing.asml_solver import Problem, with_negatives
from fontmill.pairing.catalogue import Catalogue, Flags, Floats
from fontmill.pairing.folds import inner_splits
from fontmill.pairing.model import Choices, Model, PaperMethods
from fontmill.pairing.pairs import Pairs, blocks
from fontmill.pairing.ranker import Lists, fit_ranker, log_shares
from fontmill.pairing.tuning import choose

INNER_FOLDS = 4
ENOUGH_PAIRS = 4000
"""The ranker's few weights need no more out-of-fold pairs than this, so a long list skips the other folds."""
SAMPLED_CANDIDATES = 40
UNLISTED_CANDIDATES = 100


class _Sample(NamedTuple):
    lists: Lists
    scores: dict[str, Floats]
    is_testable: Flags
    """Whether the evaluation would see the row: both faces have features, and the candidate is a listed partner."""


def fit(catalogue: Catalogue, pairs: Pairs, seed: int = 0, by_family: bool = False) -> Model:
    """`pairs` must have two or more queries, or with `by_family` queries of two or more families."""
    random = np.random.default_rng(seed)
    groups = catalogue.families if by_family else np.arange(len(catalogue))
    splits = list(inner_splits(pairs, groups, INNER_FOLDS, random))
    choices = choose(catalogue, *splits[0], random)
    samples: list[_Sample] = []
    validated = 0
    for training, validation in splits:
        if validated < ENOUGH_PAIRS:
            paper = _fit_paper(catalogue, training, choices, random)
            samples += _sample(paper, validation, pairs.query_counts > 0, random)
            validated += len(validation)

    lists = Lists(*map(np.concatenate, zip(*(sample.lists for sample in samples), strict=True)))
    starts = np.diff(lists.owners, prepend=-1) != 0
    lists = lists._replace(owners=starts.cumsum() - 1)
    ranker = fit_ranker(lists, random)

    is_testable = np.concatenate([sample.is_testable for sample in samples])
    scores = {name: np.concatenate([sample.scores[name] for sample in samples]) for name in samples[0].scores}
    testable = lists._replace(stands_for=lists.stands_for * is_testable + 1e-9)
    scores["blend"] = np.exp(log_shares(ranker.logits(list(lists.signals.T)), testable))
    gains = _gains(lists, is_testable)
    thresholds = {name: best_threshold(score, gains) for name, score in scores.items()}
    return Model(_fit_paper(catalogue, pairs, choices, random), ranker, thresholds)


def best_threshold(scores: Floats, gains: Floats) -> float:
    """The threshold with the largest sum of the gains of the scores above it."""
    values, places = np.unique(scores, return_inverse=True)
    lost = np.bincount(places, gains).cumsum()
    best = int(lost.argmin())
    return float(values[best : best + 2].mean(dtype=np.float64))


def _gains(lists: Lists, is_testable: Flags) -> Floats:
    """What calling each row good adds to the accuracy, when a query's negatives weigh as much as its pairs."""
    positives = (lists.targets > 0) * is_testable
    negatives = (lists.targets == 0) * is_testable * lists.stands_for
    balance = np.bincount(lists.owners, positives) / np.maximum(np.bincount(lists.owners, negatives), 1)
    return positives - negatives * balance[lists.owners]


def _fit_paper(catalogue: Catalogue, pairs: Pairs, choices: Choices, random: np.random.Generator) -> PaperMethods:
    examples = with_negatives(pairs.among(catalogue.has_features), random)
    sml, asml = (Problem(catalogue.features, examples, symmetric).solve(choices.gamma) for symmetric in (True, False))
    return PaperMethods(catalogue, pairs, choices, sml, asml)


def _sample(paper: PaperMethods, validation: Pairs, listed: Flags, random: np.random.Generator) -> Iterator[_Sample]:
    """Each validation query's true partners, and a sample of the rest of the whole catalogue.

    Among the `listed` partners alone, a face that training never saw is always some validation query's partner,
    and the ranker would learn to prefer faces that nobody uses.
    """
    families, has_features = paper.catalogue.families, paper.catalogue.has_features
    drawn = random.permutation(np.flatnonzero(~listed))[:UNLISTED_CANDIDATES]
    appeals, represents = listed * np.sqrt(paper.pairs.query_counts + 0.5), np.ones(len(listed))
    appeals[drawn], represents[drawn] = 0.25, (~listed).sum() / max(1, len(drawn))
    chosen = random.permutation(validation.distinct_queries)[: ENOUGH_PAIRS // 2]
    for queries in blocks(chosen, int(np.count_nonzero(appeals))):
        candidates = np.flatnonzero((appeals > 0) | np.isin(families, families[queries]))
        is_true, scores = validation.block(queries, candidates) > 0, paper.scores(queries, candidates)
        # Likely rivals teach most: popular candidates are drawn more often, and the query's family always.
        is_certain = is_true | (scores["same_family"] > 0)
        chances = np.minimum(SAMPLED_CANDIDATES * appeals[candidates] / appeals.sum(), 1)
        rows, columns = np.nonzero(is_certain | (random.random(is_true.shape) < chances))
        signals = paper.signals.of(queries, candidates, scores)
        lists = Lists(
            signals=np.stack([np.broadcast_to(s, is_true.shape)[rows, columns] for s in signals], 1, dtype=np.float32),
            owners=queries[rows],
            # Recall weighs queries equally and accuracy weighs pairs equally: the root lies between.
            targets=is_true[rows, columns] / np.sqrt(is_true.sum(axis=1))[rows],
            stands_for=np.where(is_certain, 1, represents[candidates] / np.maximum(chances, 1e-9))[rows, columns],
        )
        is_testable = (listed & has_features)[candidates[columns]] & has_features[queries][rows]
        yield _Sample(lists, {name: score[rows, columns] for name, score in scores.items()}, is_testable)
