"""The popularity baseline of Visual Font Pairing, section 5.1: a candidate's share of the pairs, whatever the query."""

import numpy as np

from fontmill.arrays import Floats, Indices
from fontmill.pairing.methods.base import Method


class Popularity(Method):
    zero_is_no_match = True

    def score(self, queries: Indices, candidates: Indices) -> Floats:
        shares = self.pairs.partner_totals[candidates] / max(1.0, float(self.pairs.counts.sum()))
        return np.tile(shares, (len(queries), 1))
