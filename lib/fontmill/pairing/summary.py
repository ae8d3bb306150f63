"""What a pairing run tells its user: a few lines of scores and examples, and the model card."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fontmill.arrays import Mask
from fontmill.intervals import Estimate
from fontmill.lake.manifest import Manifest
from fontmill.model_card import model_card
from fontmill.pairing.lists import recommend
from fontmill.pairing.model import Model
from fontmill.pairing.pairs import Pairs

Scores = Sequence[Mapping[str, Any]]

COMPARED = ("blend", "popularity", "ds_knn", "asml")
HEADLINES = {"cross_family_recall_at_10": "other families", "recall_at_10": "all pairs"}
HELD_OUT = {"publisher": "publishers", "family": "families", "header": "headers"}
"""The splits that may lead, sternest first."""
EXAMPLES = 3
FEW_PARTNERS = 50
LIMITS = (
    "It learned what documents do, which is not always what a designer would do. Most were made in office software.",
    "The scores are of the model's ranking of the faces that documents use as partners. A list also leaves out "
    "clones and faces that do not suit the role, and leans to style where use says little.",
    "It knows Latin letters alone, and a face's look only as far as its outlines were seen.",
    "Whether a face is a text face is a learned judgement, and is sometimes wrong. Look at a specimen.",
)


def headline_scores(scores: Scores, task: str) -> Scores:
    """Recall at 10 on the sternest split that was scored."""
    rows = [row for row in scores if row["task"] == task and row["metric"] in HEADLINES and row["method"] in COMPARED]
    split = next((split for split in HELD_OUT if any(row["split"] == split for row in rows)), None)
    return [row for row in rows if row["split"] == split]


def score_lines(task: str, pairs: Pairs, scores: Scores) -> Iterator[str]:
    yield f"{task}: {len(pairs):,} distinct pairs of {len(pairs.distinct_queries):,} headers"
    rows = [row for row in headline_scores(scores, task) if row["setting"] == "full"]
    found = {(row["metric"], row["method"]): Estimate(row["value"], row["low"], row["high"]) for row in rows}
    if rows:
        yield f"  Recall at 10, with {HELD_OUT[rows[0]['split']]} held out:"
    for metric, label in HEADLINES.items():
        if (metric, COMPARED[0]) in found:
            yield f"  {label:<16}" + "  ".join(f"{name} {found[metric, name]:.2f}" for name in COMPARED)
    if rows and (partners := len(pairs.distinct_partners)) < FEW_PARTNERS:
        yield f"  There are only {partners} partners, so ten random ones would score about {min(1, 10 / partners):.2f}."


def example_lines(model: Model, allowed: Mask) -> Iterator[str]:
    ids, uses = model.catalogue.ids, model.pairs.matrix.sum(axis=1)
    for header in np.argsort(-uses, kind="stable")[:EXAMPLES].tolist():
        if found := recommend(model, header, allowed, top=EXAMPLES):
            yield f"{ids[header]} → {', '.join(ids[each.face] for each in found)}"


def card(manifest: Manifest, facts: Mapping[str, object], scores: Scores) -> bytes:
    """The sample's scores say nothing, so its card has none."""
    tasks = dict.fromkeys(row["task"] for row in scores if not manifest.is_sample)
    return model_card(
        "Font pairing", manifest, facts, [row for task in tasks for row in headline_scores(scores, task)], LIMITS
    )
