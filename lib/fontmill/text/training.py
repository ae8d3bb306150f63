"""Trains the default model of voted fonts, and scores it beside the majority and the paper's models."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fontmill.errors import TooLittleData
from fontmill.text.encoders import embed
from fontmill.text.labelled import LabelledTexts
from fontmill.text.metrics import Run, estimates, p_values
from fontmill.text.rebalance import back_translator, rebalance
from fontmill.text.settings import TextSettings
from fontmill.text.voted import VotedModel, fit_voted, rank, text_features

MIN_TEXTS = {"train": 20, "dev": 1, "test": 3}


class Trained(NamedTuple):
    model: VotedModel
    test_run: Run
    scores: list[dict[str, Any]]


def train_voted(data: LabelledTexts, settings: TextSettings) -> Trained:
    """The test texts are only ever predicted: every choice is made on the train and dev texts."""
    for split, least in MIN_TEXTS.items():
        if (count := int((data.splits == split).sum())) < least:
            raise TooLittleData(f"There are {count} {split} texts, and a model needs at least {least}.")
    known, test = data.only("train", "dev"), data.only("test")
    features = text_features(list(data.texts), embed(settings.encoder, list(data.texts)))
    model, left_out = fit_voted(features[data.splits != "test"], known.shares)
    test_run = model.predict(features[data.splits == "test"])

    runs = {"default": [test_run], "uncorrected": [(test_run[1], test_run[1])]}
    if settings.compare:
        from fontmill.text.networks import predict_test  # imports torch

        translators = [back_translator(entry) for entry in settings.translators]
        balanced = rebalance(data, translators) if translators else data
        for name in settings.compare:
            runs[name] = [(run, run) for run in predict_test(name, balanced, settings)]

    prior = data.only("train").shares.mean(axis=0)
    validation = {"default": [(rank(left_out, model.prior, model.corrections), left_out)]}
    scores = _scores("test", test.shares, runs, prior)
    return Trained(model, test_run, scores + _scores("cross_validation", known.shares, validation, model.prior))


def _scores(
    split: str, shares: NDArray[np.float64], runs: dict[str, list[Run]], prior: NDArray[np.float64]
) -> list[dict[str, Any]]:
    constant = np.broadcast_to(prior, shares.shape)
    majority = (constant, constant)
    rows = []
    for method, found in {"majority": [majority], **runs}.items():
        gains, chances = estimates(shares, found, majority), p_values(shares, found, majority)
        for metric, figure in estimates(shares, found).items():
            rows.append({"method": method, "split": split, "metric": metric, **figure._asdict()})
            if method != "majority":
                gain, low, high = gains[metric]
                rows[-1] |= {"gain": gain, "gain_low": low, "gain_high": high, "p_value": chances[metric]}
    return rows
