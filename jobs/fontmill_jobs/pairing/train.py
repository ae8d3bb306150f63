"""Trains the pairing methods on the corpus or on a user's list, scores them, and writes recommendations."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, product
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fontmill.arrays import Mask
from fontmill.bundle.bundle import Bundle
from fontmill.catalogue.reading import read_catalogue
from fontmill.catalogue.storage import CATALOGUE_FILE, dump_catalogue
from fontmill.errors import TooLittleData
from fontmill.lake.check import ACCEPT_ADVICE
from fontmill.lake.manifest import Check
from fontmill.lake.version import Draft
from fontmill.model_card import CARD_FILE
from fontmill.pairing import challenger, preferences, storage, summary, tables
from fontmill.pairing.blend.traits import Traits
from fontmill.pairing.evaluation import evaluate, folds_of, folds_to_score
from fontmill.pairing.evidence import Evidence, Origin
from fontmill.pairing.inputs import read_provenance
from fontmill.pairing.model import Model
from fontmill.pairing.settings import PairingSettings
from fontmill.pairing.threads import map_in_threads
from fontmill.pairing.training import fit
from fontmill.pairing.user_lists import UserLists
from fontmill.study.folder import answers_path
from fontmill_jobs.pairing.training_set import (
    LIST_FILE,
    TrainingSet,
    add_prior,
    bundle_to_lean_on,
    choose_evidence,
    choose_list,
    read_file,
)
from fontmill_jobs.run import Run
from fontmill_jobs.staleness import stop_if_unchanged
from fontmill_schemas import pairing as schema
from fontmill_schemas.facts import PairingFacts

HELD_OUT_FILE = "held_out.json"
NAMES_SHOWN = 10
ORIGIN_NAMES = ("publishers", "templates of unknown publishers", "listed headers", "publishers of the shipped bundle")

Scores = list[dict[str, Any]]


def train_pairing(run: Run, draft: Draft) -> None:
    settings, list_data = choose_list(run)
    files = (list_data, settings.votes and read_file(answers_path(settings.votes)))
    digests = [hashlib.sha256(data).hexdigest() for data in files if data]
    features = run.lake.lineage(draft)["features"]
    bundle = bundle_to_lean_on(features, settings)
    stop_if_unchanged(run, draft, settings, digests, bundle and bundle.version("pairing").id)
    _train(run, draft, settings, list_data, bundle)


def _train(run: Run, draft: Draft, settings: PairingSettings, list_data: bytes | None, bundle: Bundle | None) -> None:
    features = run.lake.lineage(draft)["features"]
    corpus = run.lake.lineage(features)["corpus"]
    catalogue = read_catalogue(features, corpus)
    lists, listed = UserLists(catalogue), {}
    if settings.pairs and list_data is not None:
        listed = lists.pairs(settings.pairs, list_data)
        draft.write_file(LIST_FILE, list_data)
    votes = lists.votes(settings.votes) if settings.votes else None
    unmatched = _report_unmatched(draft, lists)
    chosen = choose_evidence(corpus, catalogue, listed, settings)
    if not chosen.tasks.keys() & (listed or chosen.tasks).keys():
        reasons = "; ".join(f"{task}: {reason}" for task, reason in chosen.shortages.items())
        raise TooLittleData(f"{reasons}. Add documents, or give a list with --pairs. {unmatched}".strip())

    traits = Traits.of(catalogue, read_provenance(corpus, catalogue))
    with draft.timed("evaluate"):
        scores, held_out = _evaluate(run, traits, chosen.tasks)
    draft.write_table(schema.PAIRING_SCORES, pa.Table.from_pylist(scores, schema.PAIRING_SCORES.schema))
    draft.write_file(HELD_OUT_FILE, msgspec.json.encode(held_out))
    draft.manifest.checks.extend(_compare_with_champion(run, held_out))

    if bundle:  # only now, since the bundle may have learned from the very publishers that were held out
        chosen, traits = add_prior(chosen, traits, bundle, features.manifest.settings.get("encoder_id"))
    is_own = np.arange(len(traits.catalogue)) < len(catalogue)
    model = _fit_and_recommend(run, draft, traits, chosen, is_own)
    statistics = list(preferences.statistics(votes, model)) if votes else []
    vote_scores = pa.Table.from_pylist([row._asdict() for row in statistics], schema.VOTE_SCORES.schema)
    draft.write_table(schema.VOTE_SCORES, vote_scores)
    _describe(draft, chosen, model, is_own, scores)
    draft.manifest.summary += preferences.summary(votes, statistics) if votes else []


def _evaluate(
    run: Run, traits: Traits, tasks: Mapping[str, Evidence]
) -> tuple[Scores, dict[str, challenger.HeldOutLists]]:
    settings, rounds = run.settings.pairing, list(product(tasks, schema.SPLITS))
    scores: Scores = []
    held_out, done = {}, 0
    with run.progress.stage("Scoring pairing methods", len(rounds), "splits", lambda: done):
        for task, split in rounds:
            unscored = folds_of(traits, tasks[task], task, split, settings.seed)
            folds = folds_to_score(unscored, settings)
            found = map_in_threads(partial(evaluate, folds, settings=settings), schema.SETTINGS, len(traits.catalogue))
            for setting, outcomes in zip(schema.SETTINGS, found, strict=True):
                scores += tables.score_rows(outcomes, settings.seed, task=task, split=split, setting=setting)
            if split == "header":
                held_out[task] = challenger.held_out_lists(chain(folds, unscored))
            done += 1
    if not scores:
        raise TooLittleData("no held-out header leaves enough pairs to learn from, so no model can be scored.")
    return scores, held_out


def _fit_and_recommend(run: Run, draft: Draft, traits: Traits, chosen: TrainingSet, is_own: Mask) -> Model:
    """Returns the first model: that of bodies for a header, if there is one."""
    settings, rounds = run.settings.pairing, list(product(chosen.tasks, schema.DIRECTIONS))
    first, done = None, 0
    draft.write_file(CATALOGUE_FILE, dump_catalogue(traits.catalogue))
    with run.progress.stage("Training pairing", len(rounds), "models", lambda: done):
        for task, direction in rounds:
            with draft.timed("fit"):
                model = fit(traits, chosen.tasks[task], task, direction, settings.seed, chosen.prior)
                draft.write_file(storage.model_file(task, direction), storage.dump_model(model))
            with draft.timed("recommend"):
                draft.write_part(schema.PAIR_RECOMMENDATIONS, done, tables.recommendations(model, is_own, settings))
            first, done = first or model, done + 1
    assert first
    return first


def _describe(draft: Draft, chosen: TrainingSet, model: Model, is_own: Mask, scores: Scores) -> None:
    manifest, lines = draft.manifest, list(chosen.notes)
    facts: dict[str, object] = {"Faces": len(model.catalogue)}
    for task, evidence in chosen.tasks.items():
        pairs = evidence.pairs(task, len(model.catalogue))
        lines += summary.score_lines(task, pairs, [] if manifest.is_sample else scores)
        manifest.metrics[f"{task}.pairs"] = len(pairs)
        counts = np.bincount((evidence + chosen.prior if chosen.prior else evidence).origins, minlength=len(Origin))
        origins = ", ".join(f"{count:,} {ORIGIN_NAMES[origin]}" for origin, count in enumerate(counts) if count)
        facts[task] = f"{len(pairs):,} distinct pairs, with the evidence of {origins}"
        for row in summary.headline_scores(scores, task):
            if row["setting"] == "full":
                manifest.metrics["{task}.{metric}.{method}".format(**row)] = float(row["value"])
    lines += summary.example_lines(model, is_own)
    untrained = {task: reason for task, reason in chosen.shortages.items() if task not in chosen.tasks}
    manifest.summary = [*lines, *(f"Not trained, {task}: {reason}" for task, reason in untrained.items())]
    commonest_header = str(model.catalogue.ids[model.pairs.matrix.sum(axis=1).argmax()])
    draft.record(PairingFacts(list(chosen.tasks), commonest_header, list(chosen.unlisted)))
    draft.write_file(CARD_FILE, summary.card(manifest, facts, scores))


def _report_unmatched(draft: Draft, lists: UserLists) -> str:
    rows = [
        {"name": name, "row_count": count, "nearest": lists.names.nearest(name)}
        for name, count in lists.unmatched.most_common()
    ]
    draft.write_table(schema.UNMATCHED_NAMES, pa.Table.from_pylist(rows, schema.UNMATCHED_NAMES.schema))
    if not rows:
        return ""
    shown = ", ".join(repr(row["name"]) for row in rows[:NAMES_SHOWN]) + ", …" * (len(rows) > NAMES_SHOWN)
    advice = f"Rows were left out for {shown}. The table unmatched_names has each with its nearest names."
    expectation = "no name matches nothing"
    draft.manifest.checks.append(
        Check("unmatched_names", expectation, len(rows), high=0, severity="warn", advice=advice)
    )
    return f"These names match no font: {shown}."


def _compare_with_champion(run: Run, held_out: dict[str, challenger.HeldOutLists]) -> Iterator[Check]:
    champion = run.lake.latest("pairing")
    if champion is None or champion.manifest.is_sample or champion.damaged_files():
        return
    earlier = msgspec.json.decode(champion.file(HELD_OUT_FILE), type=dict[str, challenger.HeldOutLists])
    for task in sorted(held_out.keys() & earlier.keys()):
        if difference := challenger.gain(held_out[task], earlier[task]):
            yield Check(
                "pairing_scores",
                f"{task} is not clearly worse than in {champion.id}: the best case of its change in NDCG at 10",
                difference.high,
                low=-challenger.MARGIN,
                severity="warn" if run.accept_change else "fail",
                advice=f"The change is {difference:+.3f}. {'' if run.accept_change else ACCEPT_ADVICE}",
            )
