"""From a collection of faces to a finished encoder and its scores, around the training loop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fontmill.encoder.batches import Sampler, draw_letters
from fontmill.encoder.designs import split
from fontmill.encoder.finishing import TYPICAL_LETTERS, fit_categories, fit_whitening
from fontmill.encoder.inference import Encoder
from fontmill.encoder.network import FontNetwork
from fontmill.encoder.specimens import Specimens
from fontmill.encoder.training import Trainer
from fontmill.errors import TooLittleData
from fontmill.fonts.names import describe
from fontmill.intervals import Estimate, mean_interval

MIN_DESIGNS = 20
_BLOCK_FACES = 512


class Collection(NamedTuple):
    font_ids: list[str]
    specimens: Specimens
    families: np.ndarray
    designs: np.ndarray
    parts: np.ndarray

    def sampler(self) -> Sampler:
        faces = np.flatnonzero(self.parts == "train")
        return Sampler(self.specimens, self.specimens.slots()[faces], self.families[faces], self.designs[faces])

    def representatives(self) -> np.ndarray:
        """The most regular face of each family."""
        order = np.argsort([describe(font_id).departure for font_id in self.font_ids], kind="stable")
        return order[np.unique(self.families[order], return_index=True)[1]]


def gather(font_ids: list[str], specimens: Specimens) -> Collection:
    families = [describe(font_id).family for font_id in font_ids]
    designs, parts = split(families, specimens) if families else (np.array([]), np.array([]))
    trained, *held_out = (len(set(designs[parts == part])) for part in ("train", "validation", "test"))
    if trained < MIN_DESIGNS or not all(held_out):
        raise TooLittleData(
            f"an encoder needs {MIN_DESIGNS} designs to train on, and one each to validate and test on. "
            f"The {len(font_ids):,} faces with enough letters give {trained}, {held_out[0]} and {held_out[1]}. "
            "Add font files with --fonts."
        )
    return Collection(font_ids, specimens, np.array(families), designs, parts)


def embed_slots(encoder: Encoder, specimens: Specimens, slots: np.ndarray) -> np.ndarray:
    """Features of each row of glyphs, with only a block of images in memory at a time."""
    blocks = np.array_split(slots, len(slots) // _BLOCK_FACES + 1)
    return np.concatenate([encoder.embed(specimens.select(block)) for block in blocks])


def finish(trainer: Trainer, collection: Collection, categories: Sequence[str | None]) -> Encoder:
    """Fits the linear maps on the training faces. `categories` has each face's, where it is known."""
    network = FontNetwork()
    network.glyphs = trainer.objective.glyphs
    encoder = Encoder(network, trainer.device)
    fit_whitening(encoder, trainer.sampler, trainer.settings.seed)

    labels = np.array([category or "" for category in categories])
    faces = np.flatnonzero((collection.parts == "train") & (labels != ""))
    slots = collection.specimens.slots()[faces]
    subsets = draw_letters(slots, TYPICAL_LETTERS, np.random.default_rng(trainer.settings.seed))
    features = np.concatenate([embed_slots(encoder, collection.specimens, each) for each in (slots, subsets)])
    _, family_of, sizes = np.unique(collection.families[faces], return_inverse=True, return_counts=True)
    fit_categories(encoder, features, np.tile(labels[faces], 2).tolist(), np.tile(1 / sizes[family_of], 2))
    return encoder


def score(encoder: Encoder | None, collection: Collection) -> dict[str, Estimate]:
    """For each held-out part, how often some letters of a face find its design among all the families.

    Each family is described by other letters of its most regular face. With no encoder, this gives chance.
    """
    faces = collection.representatives()
    designs, parts = collection.designs[faces], collection.parts[faces]
    queries = np.flatnonzero(np.isin(parts, ("validation", "test")))
    if encoder is None:
        hits = np.array([(designs == design).mean() for design in designs[queries]])
    else:
        drawn = draw_letters(collection.specimens.slots()[faces], 2 * TYPICAL_LETTERS, np.random.default_rng(0))
        asked = embed_slots(encoder, collection.specimens, drawn[queries, ::2])
        known = embed_slots(encoder, collection.specimens, drawn[:, 1::2])
        hits = designs[[(known @ query).argmax() for query in asked]] == designs[queries]
    return {
        str(part): mean_interval(hits[parts[queries] == part], designs[queries][parts[queries] == part])
        for part in np.unique(parts[queries])
    }
