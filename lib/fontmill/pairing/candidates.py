"""Chooses the faces that a model may recommend for its role."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontmill.arrays import Floats, Indices, Mask
from fontmill.catalogue.catalogue import Catalogue
from fontmill.fonts.roles import suits_prose
from fontmill.pairing.blend.steering import Steering
from fontmill.pairing.methods.base import Method
from fontmill.pairing.methods.blend import Blend

MAX_CANDIDATES = 3000
TEXT_RANGES = {
    "weight": (0.1, 0.29),
    "stroke_contrast": (0, 0.8),
    "x_height": (5.5, 9.5),
    "ascender_length": (1.5, 7),
    "char_width": (5.3, 9),
}
"""FontView's ranges for body text. They exclude hairline, fat, all-capital, small-capital, narrow and wide faces."""
SURE_SOURCES = 6
"""A family that this many sources set paragraphs in is a text face, however it looks."""
_SPECIAL_CUT = re.compile("Condensed|Compressed|Narrow|Expanded|Extended|Wide|Alternates|Upright|Infant")


@dataclass(frozen=True)
class Pool:
    blend: Method
    for_body: bool

    @cached_property
    def partner_totals(self) -> Floats:
        """How much each face is chosen, in all the evidence that the default method has."""
        if not isinstance(self.blend, Blend):
            return self.blend.pairs.partner_totals
        rows = self.blend.features.usage.pairs
        return np.bincount(rows.seconds, rows.votes, len(self.blend.catalogue)).astype(np.float32)

    @cached_property
    def scored_as(self) -> Indices:
        """The face whose scores each face takes: its canonical edition, which holds the mined pairs of all editions.

        An edition is scored as itself if a user's list pairs it, or if only it has features.
        """
        catalogue, pairs = self.blend.catalogue, self.blend.pairs
        is_own = catalogue.has_features & ~catalogue.has_features[catalogue.canonical]
        is_own[pairs.queries] = is_own[pairs.partners] = True
        return np.where(is_own, np.arange(len(catalogue)), catalogue.canonical)

    @cached_property
    def eligible(self) -> Indices:
        """The faces that suit the role, most used first. One without features must be some query's partner."""
        catalogue, scored_as = self.blend.catalogue, self.scored_as
        passes = catalogue.has_features | (self.partner_totals > 0)
        if self.for_body:
            passes &= has_text_proportions(catalogue)
        if self.for_body and isinstance(self.blend, Blend):
            passes[passes] = is_judged_text(self.blend, np.flatnonzero(passes))
        is_other_edition = scored_as != np.arange(len(catalogue))
        order = np.lexsort((is_other_edition, catalogue.distances_from_regular, -self.partner_totals[scored_as]))
        return order[(passes[scored_as] & catalogue.is_text)[order]]

    @cached_property
    def steering(self) -> Steering | None:
        """A stacked `blend` has none."""
        return Steering(self.blend, self.for_body) if isinstance(self.blend, Blend) else None

    def popular(self, count: int) -> Mask:
        """Marks the commonest partners with their clones. In a small lake that is half of them at most."""
        totals, designs = self.partner_totals, self.blend.catalogue.designs
        commonest = np.argsort(-totals, kind="stable")[: min(count, np.count_nonzero(totals) // 2)]
        return np.isin(designs, designs[commonest])

    def among(self, allowed: Mask, query: int | None = None) -> Indices:
        """One edition of each allowed face. A huge catalogue is cut, but keeps the query's own family."""
        faces = self.eligible[allowed[self.eligible]]
        faces = faces[np.sort(np.unique(self.scored_as[faces], return_index=True)[1])]
        families, rest = self.blend.catalogue.families, faces[MAX_CANDIDATES:]
        relatives = rest[:0] if query is None else rest[families[rest] == families[query]]
        return np.append(faces[:MAX_CANDIDATES], relatives)


def has_text_proportions(catalogue: Catalogue) -> Mask:
    """Upright faces of ordinary weight and, as far as they were measured, of ordinary proportions."""
    described = catalogue.ids.tolist(), catalogue.faces, catalogue.categories.tolist()
    passes = np.array(list(map(suits_prose, *described, strict=True)))
    for name, (low, high) in TEXT_RANGES.items():
        passes &= ~((catalogue.characteristic(name) < low) | (catalogue.characteristic(name) > high))
    return passes


def is_judged_text(blend: Blend, faces: Indices) -> Mask:
    """Whether each face looks like those that people set paragraphs in, or is surely one of them."""
    features, catalogue = blend.features, blend.catalogue
    sources = features.usage.totals(features.usage.pairs, catalogue.families)[faces]
    is_unseen = ~catalogue.has_features[features.traits.plainest[faces]]
    is_plain = np.array([not _SPECIAL_CUT.search(catalogue.faces[face].family) for face in faces.tolist()], bool)
    is_text = (sources >= SURE_SOURCES) | is_unseen | (features.role_margins(faces) >= 0)
    return (is_text & is_plain) | (blend.trusted.partner_totals[faces] > 0)
