"""Trains and cross-validates the model that ranks fonts for a reader, and writes its model card."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from fontmill.intervals import Estimate
from fontmill.lake.manifest import Check
from fontmill.lake.version import Draft
from fontmill.model_card import CARD_FILE, model_card
from fontmill.readability import storage
from fontmill.readability.analysis import mixed_effects, shapley_by_age
from fontmill.readability.by_characteristics import fit_by_characteristics, usable_characteristics
from fontmill.readability.evaluation import Evaluation, evaluate
from fontmill.readability.fontmart import FontMart
from fontmill.readability.metrics import ranks
from fontmill.readability.selection import CANDIDATES, choose
from fontmill.readability.settings import ReadabilitySettings
from fontmill.readability.study import Study
from fontmill_jobs.run import Run
from fontmill_schemas import readability as schema
from fontmill_schemas.facts import ReadabilityFacts

LIMITS = (
    "A gain whose interval holds 0 is no evidence that the ranking helps. `shuffled_control` shows what the same "
    "procedure reports when there is nothing to find.",
    "It predicts speed on short passages, for readers like the study's. It says nothing of comprehension, "
    "dyslexia or poor sight. An age beyond the study's range is treated as the nearest within it.",
    "Catalogue faces are ranked by `characteristics`, only within the study's range. `unseen_font` scores that "
    "model on fonts that it has not seen.",
    "The study's terms hold for this model too. FontMART's study is for non-commercial research only.",
)


def train_readability(run: Run, draft: Draft, settings: ReadabilitySettings) -> None:
    study = storage.stored_study(draft)
    done: list[int] = []
    with (
        draft.timed("evaluate"),
        run.progress.stage("Scoring reader models", settings.repeats, "repeats", done.__len__),
    ):
        evaluation = evaluate(study, settings, done.append)
    with draft.timed("fit"):
        default = choose(study)
        draft.write_file(storage.MODEL_FILE, storage.dump_models(_fit(study, default)))
        for table, rows in (
            (schema.READABILITY_SCORES, evaluation.scores),
            (schema.READABILITY_PREDICTIONS, _predictions(study, evaluation)),
            (schema.READABILITY_EFFECTS, mixed_effects(study)),
            (schema.READABILITY_SHAPLEY, shapley_by_age(study)),
        ):
            draft.write_table(table, pa.Table.from_pylist(rows, table.schema))
    _report(draft, study, default, evaluation)


def _fit(study: Study, default: str) -> storage.Models:
    model, ages = CANDIDATES[default](study), study.readers.traits[:, 0]
    return storage.Models(
        study.fonts,
        None if np.isnan(ages).all() else (float(np.nanmin(ages)), float(np.nanmax(ages))),
        None if isinstance(model, FontMart) else model,
        model if isinstance(model, FontMart) else None,
        fit_by_characteristics(study) if usable_characteristics(study).any() else None,
    )


def _predictions(study: Study, evaluation: Evaluation) -> list[dict[str, Any]]:
    font_ranks = ranks(evaluation.held_out, np.ones_like(study.was_read))
    return [
        {"reader_id": str(study.reader_ids[reader]), "font": study.fonts[font], "rank": int(rank)}
        for (reader, font), rank in np.ndenumerate(font_ranks)
    ]


def _report(draft: Draft, study: Study, default: str, evaluation: Evaluation) -> None:
    recorded = draft.facts(ReadabilityFacts)
    gains = {
        (row["method"], row["baseline"]): Estimate(float(row["value"]), float(row["low"]), float(row["high"]))
        for row in evaluation.scores
        if row["metric"] == "wpm_gain"
    }
    fastest = Counter(study.fonts[font] for font in np.nanargmax(study.wpm, axis=1))
    best = study.fonts[np.nanmean(study.relative_speed, axis=0).argmax()]
    names = {
        "random": "a random font",
        "preferred": "the preferred font",
        f"font:{best}": f"{best}, the best in hindsight",
    }
    shown = [baseline for baseline in names if ("default", baseline) in gains]
    control, gain = gains["shuffled_control", "random"], gains["default", "random"]
    recorded.gains_over_random = {m: gains[m, "random"] for m in ("default", "unseen_font") if (m, "random") in gains}
    draft.record(recorded)
    draft.manifest.metrics = {"readers": len(study), "wpm_gain": gain.value, "wpm_gain.shuffled": control.value}
    scores = [
        *(f"WPM over {names[baseline]}: {gains['default', baseline]:+.1f}" for baseline in shown),
        f"WPM over a random font with speeds shuffled: {control:+.1f}",
    ]
    draft.manifest.summary = [
        f"{len(study)} readers, {len(study.fonts)} fonts; the default is {default}",
        *(f"Dropped: {count} {what}" for what, count in study.dropped.items()),
        *([] if draft.manifest.is_sample else scores),  # generated readers say nothing of real ones
        f"Card: {draft.uri(CARD_FILE)}",
    ]
    ages = study.readers.traits[:, 0]
    facts = {
        "Study": recorded.source,
        "Readers": len(study),
        "Mean age": "unknown" if np.isnan(ages).all() else float(np.nanmean(ages)),
        "Readings": int(study.was_read.sum()),
        **{f"Dropped, {what}": count for what, count in study.dropped.items()},
        "Fastest font": ", ".join(f"{font} for {count}" for font, count in fastest.most_common()),
        "Default": default,
        "Chosen in the folds": ", ".join(f"{name} {count} times" for name, count in evaluation.choices.most_common()),
    }
    rows = [row for row in evaluation.scores if row["baseline"] in shown or row["metric"] in ("ndcg", "map")]
    draft.write_file(CARD_FILE, model_card("Fonts for a reader", draft.manifest, facts, rows, LIMITS))
    # Both only warn: a study with no effect is a finding, and one control in forty shows a gain by chance.
    check = partial(Check, schema.READABILITY_SCORES.name, severity="warn")
    draft.manifest.checks += [
        check(
            "the default significantly beats a random font", gain.low, low=0, advice="This study shows no clear gain."
        ),
        check("shuffled speeds show no significant gain", control.low, high=0, advice="Raise readability.repeats."),
    ]
