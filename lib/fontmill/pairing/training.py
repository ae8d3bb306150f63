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
UNPAIRED_CANDIDATES = 100


class _Sample(NamedTuple):
    lists: Lists
    scores: dict[str, Floats]
    is_testable: Flags
    """Whether the evaluation would see the row: both faces have features, and the partner is a known one."""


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
            samples += _sample(_fit_paper(catalogue, training, choices, random), validation, random)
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


def _fit_paper(
    catalogue: Catalogue, pairs: Pairs, choices: Choices, random: np.random.Generator
) -> PaperMethods:
    examples = with_negatives(pairs.among(catalogue.has_features), random)
    sml, asml = (
        Problem(catalogue.features, examples, symmetric).solve(choices.gamma) for symmetric in (True, False)
    )
    return PaperMethods(catalogue, pairs, choices, sml, asml)


def _sample(paper: PaperMethods, validation: Pairs, random: np.random.Generator) -> Iterator[_Sample]:
    """Each validation query's true partners, and a sample of the rest of the whole catalogue.

    Drawn from the list's own partners alone, a candidate that training never saw would always be a true one,
    and the ranker would learn to prefer faces that nobody uses.
    """
    training, has_features = paper.pairs, paper.catalogue.has_features
    unpaired = np.flatnonzero(training.query_counts == 0)
    drawn = random.permutation(unpaired)[:UNPAIRED_CANDIDATES]
    chosen = random.permutation(validation.distinct_queries)[: ENOUGH_PAIRS // 2]
    for queries in blocks(chosen, len(training.distinct_partners) + len(drawn)):
        wanted = validation.matrix[queries].indices
        candidates = np.unique(np.concatenate([training.distinct_partners, drawn, wanted]))
        is_true, is_known = validation.block(queries, candidates) > 0, training.query_counts[candidates] > 0
        scores = paper.scores(queries, candidates)
        # Likely rivals teach most, so popular candidates and the query's own family are drawn more often.
        appeal = np.sqrt(training.query_counts[candidates]) + np.isin(candidates, drawn) / 4
        chances = np.minimum(SAMPLED_CANDIDATES * appeal / appeal.sum() + scores["same_family"] * is_known, 1)
        rows, columns = np.nonzero(is_true | (random.random(is_true.shape) < chances))
        represented = np.where(is_known, 1, len(unpaired) / max(1, len(drawn)))[columns]
        is_partner = is_true[rows, columns]
        signals = paper.signals.of(queries, candidates, scores)
        lists = Lists(
            signals=np.stack(
                [np.broadcast_to(s, is_true.shape)[rows, columns] for s in signals], 1, dtype=np.float32
            ),
            owners=queries[rows],
            # Recall weighs queries equally and accuracy weighs pairs equally: the root lies between.
            targets=is_partner / np.sqrt(is_true.sum(axis=1))[rows],
            stands_for=np.divide(
                represented, chances[rows, columns], out=np.ones(len(rows)), where=~is_partner
            ),
        )
        is_testable = (is_known & has_features[candidates])[columns] & has_features[queries][rows]
        yield _Sample(lists, {name: score[rows, columns] for name, score in scores.items()}, is_testable)
