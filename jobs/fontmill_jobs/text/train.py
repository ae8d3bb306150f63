"""Trains the models that rank fonts for a text: from people's votes, from themes, and from the corpus's headers."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fontmill.errors import TooLittleData
from fontmill.lake.check import ACCEPT_ADVICE
from fontmill.lake.manifest import Check
from fontmill.lake.version import Draft, Version
from fontmill.model_card import CARD_FILE, model_card
from fontmill.text import storage, summary, tables
from fontmill.text.corpus_headers import read_faces, read_headers
from fontmill.text.features import text_features
from fontmill.text.header_training import Headers, train_header_ranker
from fontmill.text.sentence_encoders import NO_ENCODER, embed
from fontmill.text.themes import fit_theme_model
from fontmill.text.training import train_vote_model
from fontmill_jobs.run import Run
from fontmill_schemas.facts import TextFacts
from fontmill_schemas.text import TEXT_PREDICTIONS, TEXT_SCORES

MAX_STORED_FACES = 2000
"""Only the commonest header faces are stored. Any other is ranked by its likeness to them."""
LOSS_MARGIN = 0.02
"""A model fails its gate if the whole interval of its loss lies this many nats above its baseline's."""


def train_text(run: Run, draft: Draft, info: storage.ModelInfo) -> None:
    recorded, features, scores = draft.facts(TextFacts), run.lake.lineage(draft).get("features"), []
    data = tables.stored_votes(draft) if recorded.source else None
    facts: dict[str, Any] = {"Encoder": "hashed words" if info.encoder == NO_ENCODER else info.encoder}
    draft.write_table(TEXT_PREDICTIONS, TEXT_PREDICTIONS.schema.empty_table())
    if data is not None:
        with draft.timed("votes"), run.progress.stage("Training on voted texts"):
            trained = train_vote_model(data, run.settings.text, run.settings.features.device)
        draft.write_file(storage.VOTE_MODEL_FILE, storage.dump_model(trained.model))
        draft.write_table(TEXT_PREDICTIONS, tables.predictions_table(data, trained.test_prediction))
        info.voted_fonts, scores = list(data.font_names), trained.scores
        facts |= {"Votes": Path(recorded.source or "").name, "Fonts": ", ".join(data.font_names), **data.facts}
        facts |= {f"Texts in {split}": count for split, count in Counter(data.splits.tolist()).items()}
    if features is not None:
        with draft.timed("themes"):
            themes = fit_theme_model(info.encoder)
        draft.write_file(storage.THEMES_FILE, storage.dump_themes(themes))
        info.has_themes, info.is_catalogue_sample = True, features.manifest.is_sample
        facts["Themes"] = len(themes.themes)
    try:
        with draft.timed("headers"):
            scores += _learn_headers(run, draft, features, info, facts)
    except TooLittleData as reason:
        if data is None and features is None:
            raise
        recorded.no_headers = facts["Header ranker not trained"] = str(reason)

    draft.write_table(TEXT_SCORES, pa.Table.from_pylist(scores, TEXT_SCORES.schema))
    draft.write_file(storage.INFO_FILE, msgspec.json.encode(info))
    shown = [{name: row[name] for name in ("split", "method", "metric", "value", "low", "high")} for row in scores]
    limits = summary.limits(info, is_public=data is not None and data.is_public)
    draft.write_file(CARD_FILE, model_card("Fonts for a text", draft.manifest, facts, shown, limits))
    draft.record(recorded)
    headlines = [row for row in scores if (row["method"], row["split"], row["metric"]) in summary.SHOWN]
    draft.manifest.metrics = {"{metric}.{method}".format(**row): float(row["value"]) for row in headlines}
    quoted = [] if draft.manifest.is_sample else scores  # the sample's scores say nothing about quality
    draft.manifest.summary = [*summary.lines(quoted, recorded.no_headers), f"Card: {draft.uri(CARD_FILE)}"]
    draft.manifest.checks += [check for row in scores for check in _checks(run, row)]


def _learn_headers(
    run: Run, draft: Draft, features: Version | None, info: storage.ModelInfo, facts: dict[str, Any]
) -> list[dict[str, Any]]:
    if features is None:
        raise TooLittleData("the lake has no corpus yet. Try `fontmill run SOURCE`.")
    corpus = run.lake.lineage(features)["corpus"]
    font_ids, vectors = read_faces(features, corpus)
    texts, faces, groups, weights = read_headers(corpus, font_ids, run.settings.text.max_headers)
    if not texts:
        raise TooLittleData("the corpus has no header in a face with features.")
    with run.progress.stage(f"Learning {len(texts):,} headers"):
        embeddings = embed(info.encoder, texts, run.settings.features.device)
        headers = Headers(text_features(texts, embeddings), faces, groups, weights)
        model, scores = train_header_ranker(headers, vectors)
    stored = np.argsort(-model.log_popularity, kind="stable")[: min(len(set(faces)), MAX_STORED_FACES)]
    draft.write_file(storage.HEADER_RANKER_FILE, storage.dump_model(model.of_faces(stored)))
    info.catalogue_fonts = [font_ids[face] for face in stored]
    facts |= {"Headers": len(texts), "Publishers or templates": len(set(groups)), "Header faces": len(set(faces))}
    return scores


def _checks(run: Run, row: dict[str, Any]) -> list[Check]:
    held_out = {("default", "test", "kl_divergence"), ("catalogue", "documents", "log_loss")}
    if (row["method"], row["split"], row["metric"]) not in held_out:
        return []
    what = f"the {row['method']} model's {row['metric']} less its baseline's"
    return [
        Check(
            TEXT_SCORES.name,
            f"{what} is not significantly above 0",
            row["gain_low"],
            high=LOSS_MARGIN,
            severity="warn" if run.accept_change else "fail",
            advice="" if run.accept_change else ACCEPT_ADVICE,
        ),
        Check(
            TEXT_SCORES.name,
            f"{what} is significantly below 0",
            row["gain_high"],
            high=-1e-6,
            severity="warn",
            advice="In this data the text says little about the font, so this model adds little to popularity.",
        ),
    ]
