"""Groups families into designs: Times with its clones, or one Latin alphabet under a name for each script."""

from typing import TYPE_CHECKING

import numpy as np

from fontmill.arrays import Floats, Indices, Mask, blocks
from fontmill.catalogue.widths import have_same_widths, proportion_gaps, rms_differences
from fontmill.fonts.glyph import LETTERS

if TYPE_CHECKING:
    from fontmill.catalogue.catalogue import Catalogue

MAX_REFERENCES = 6000
"""Each family is compared with this many faces, those with most letters, so that the work grows linearly."""
COPY_COSINE = 0.94
COPY_PROPORTION_GAP = 0.02
"""A copy looks the same and has the same proportions, at any size."""
METRIC_CLONE_COSINE = 0.6
"""A face that was drawn to another's widths need only resemble it, as Tinos resembles Times."""
_NEAR_WIDTHS = 25
_MIN_WIDTH_SPREAD = 40


def design_codes(catalogue: Catalogue) -> Indices:
    """A number for each face, which its family shares with the families that are linked to it as clones."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    advances, families = catalogue.advances[:, : len(LETTERS)], catalogue.families
    letter_counts = (~np.isnan(advances)).sum(axis=1)
    rows = np.flatnonzero(catalogue.has_features & (letter_counts > 0))
    references = rows[np.argsort(-letter_counts[rows], kind="stable")[:MAX_REFERENCES]]
    rows = rows[np.lexsort((-letter_counts[rows], catalogue.distances_from_regular[rows]))]
    plainest = rows[np.unique(families[rows], return_index=True)[1]]

    links = [np.empty((2, 0), np.intp)]
    reference_features, reference_advances = catalogue.features[references], advances[references]
    for block in blocks(plainest, len(references), 1 << 21):
        cosines = catalogue.features[block] @ reference_features.T
        has_near_widths = rms_differences(advances[block], reference_advances) < _NEAR_WIDTHS
        first, second = np.nonzero((cosines >= COPY_COSINE) | (has_near_widths & (cosines >= METRIC_CLONE_COSINE)))
        # One misnamed bold must not join two families, so a regular face is compared with regular faces alone.
        is_comparable = (catalogue.distances_from_regular[block[first]] > 0) | np.isin(references[second], plainest)
        first, second = first[is_comparable], second[is_comparable]
        is_clone = _are_clones(advances[block[first]], reference_advances[second], cosines[first, second])
        links.append(families[np.stack([block[first], references[second]])[:, is_clone]])
    ends, count = np.concatenate(links, axis=1), families.max(initial=-1) + 1
    graph = coo_array((np.ones(ends.shape[1]), ends), shape=(count, count))
    return connected_components(graph, directed=False)[1][families].astype(np.intp)


def _are_clones(advances: Floats, others: Floats, cosines: Floats) -> Mask:
    is_copy = (cosines >= COPY_COSINE) & (proportion_gaps(advances, others) <= COPY_PROPORTION_GAP)
    # Most monospaced faces have the same widths, whatever their design.
    is_proportional = np.nanmax(advances, axis=1) - np.nanmin(advances, axis=1) >= _MIN_WIDTH_SPREAD
    return is_copy | (have_same_widths(advances, others) & is_proportional)
