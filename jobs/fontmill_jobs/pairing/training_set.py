"""Chooses what each pairing task learns from: the corpus, the user's list, and the shipped bundle."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from fontmill.bundle.bundle import Bundle, open_bundle
from fontmill.catalogue.catalogue import Catalogue
from fontmill.errors import FontmillError
from fontmill.lake.version import Version
from fontmill.pairing.blend.traits import Traits
from fontmill.pairing.evidence import Evidence, Origin
from fontmill.pairing.inputs import read_evidence
from fontmill.pairing.methods.blend import Blend
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.prior import with_prior
from fontmill.pairing.settings import PairingSettings
from fontmill.pairing.training import shortage
from fontmill_jobs.run import Run
from fontmill_jobs.training_data import advising_on_damage
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.pairing import BLEND, DIRECTIONS

LIST_FILE = "pair_list"


@dataclass(frozen=True)
class TrainingSet:
    tasks: dict[str, Evidence]
    shortages: dict[str, str]
    notes: list[str]
    prior: Evidence | None = None
    """The shipped bundle's evidence. With it, a task that is short of pairs still gets `blend`."""
    unlisted: tuple[str, ...] = ()
    """The tasks that keep the corpus's pairs, since the user's list has none for them."""


def choose_list(run: Run) -> tuple[PairingSettings, bytes | None]:
    """A version holds its list, so that a scheduled run does not put the corpus's pairs in place of the user's."""
    settings, latest = replace(run.settings.pairing, from_corpus=False), run.lake.latest("pairing")
    if not run.settings.pairing.from_corpus:
        if settings.pairs:
            return settings, read_file(settings.pairs)
        if latest and (name := latest.manifest.settings["pairs"]):
            with_corpus = settings.with_corpus or latest.manifest.settings.get("with_corpus", False)
            with advising_on_damage(latest, "--pairs"):
                return replace(settings, pairs=name, with_corpus=with_corpus), latest.file(LIST_FILE)
    return replace(settings, pairs=None, with_corpus=False), None


def read_file(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FontmillError(f"Cannot read {path}: {error.strerror}.") from None


def bundle_to_lean_on(features: Version, settings: PairingSettings) -> Bundle | None:
    """Neither the generated sample nor a list that stands alone is mixed with it."""
    is_from_corpus = settings.with_corpus or not settings.pairs
    return open_bundle() if settings.use_bundle and is_from_corpus and not features.manifest.is_sample else None


def add_prior(
    chosen: TrainingSet, traits: Traits, bundle: Bundle, encoder_id: str | None
) -> tuple[TrainingSet, Traits]:
    """A lake with as many publishers as the bundle stands alone. It may well hold the same documents."""
    recommender = bundle.pairing()
    bundled = recommender.model(TASKS[0], DIRECTIONS[0]).methods[BLEND]
    assert isinstance(bundled, Blend)
    count, own = len(bundled.features.usage.evidence.origins), next(iter(chosen.tasks.values()))
    publishers, templates = (np.count_nonzero(own.origins == each) for each in (Origin.PUBLISHER, Origin.TEMPLATE))
    if publishers + np.sqrt(templates) >= count:
        return chosen, traits
    traits, prior = with_prior(traits, bundled.features, bundle.contents.encoder_id == encoder_id)
    note = f"blend also learns from the {count} publishers of the shipped bundle. Its scores below do not use them."
    tasks = {task: chosen.tasks.get(task, own) for task in TASKS if task in {*chosen.tasks, *recommender.tasks}}
    return TrainingSet(tasks, chosen.shortages, [*chosen.notes, note], prior), traits


def choose_evidence(
    corpus: Version, catalogue: Catalogue, listed: dict[str, Pairs], settings: PairingSettings
) -> TrainingSet:
    """A task that the list has no pairs for keeps the corpus's."""
    mined, notes = read_evidence(corpus, catalogue), []
    found = dict.fromkeys(TASKS, mined)
    if settings.pairs:
        given = Evidence.listed(listed)
        found |= dict.fromkeys(TASKS, mined + given) if settings.with_corpus else dict.fromkeys(listed, given)
        origin = f"From the list {Path(settings.pairs).name}{' and the corpus' * settings.with_corpus}."
        notes.append(f"{origin} Once published, it is used until you run `fontmill train pairing --from-corpus`.")
    lacks = {task: shortage(catalogue, evidence.pairs(task, len(catalogue))) for task, evidence in found.items()}
    for task in TASKS if listed else ():
        if task not in listed:
            outcome = "the corpus has too few" if lacks[task] else "that model is from the corpus"
            notes.append(f"The list has no {task} pairs, {'and' if lacks[task] else 'so'} {outcome}.")
    tasks = {task: evidence for task, evidence in found.items() if not lacks[task]}
    unlisted = tuple(task for task in tasks if listed and task not in listed)
    return TrainingSet(tasks, {task: lack for task, lack in lacks.items() if lack}, notes, unlisted=unlisted)
