"""Builds the rows of `pair_recommendations` and `pairing_scores`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from fontmill.arrays import Indices, Mask
from fontmill.pairing.lists import recommend_all
from fontmill.pairing.metrics import Outcomes
from fontmill.pairing.model import Model
from fontmill.pairing.settings import PairingSettings
from fontmill.pairing.threads import map_in_threads
from fontmill_schemas.pairing import BLEND, PAIR_RECOMMENDATIONS


def answerable(model: Model) -> Indices:
    """The faces that have features or pairs, most used first."""
    pairs, catalogue, scored_as = model.pairs, model.catalogue, model.pool.scored_as
    uses = (pairs.matrix.sum(axis=1) + model.pool.partner_totals)[scored_as]
    order = np.lexsort((catalogue.distances_from_regular, -uses))
    return order[(catalogue.has_features[scored_as] | (uses > 0))[order]]


def recommendations(model: Model, is_own: Mask, settings: PairingSettings) -> list[pa.Table]:
    """Every method's lists for and among the lake's own faces, in the order of the key."""
    queries = answerable(model)
    queries = queries[is_own[queries]][: settings.max_table_fonts]

    def lists_of(method: str) -> pa.Table:
        chosen = queries if method == BLEND else queries[: settings.max_compared_fonts]
        return lists_table(model, chosen, is_own, method, settings.top)

    return map_in_threads(lists_of, sorted(model.methods), len(model.catalogue))


def lists_table(model: Model, queries: Indices, allowed: Mask, method: str, top: int) -> pa.Table:
    ids, schema = model.catalogue.ids, PAIR_RECOMMENDATIONS.schema
    tables = [schema.empty_table()]
    for ranked in recommend_all(model, queries[np.argsort(ids[queries])], allowed, method=method, top=top):
        labels = [pa.repeat(label, len(ranked.ranks)) for label in (model.task, model.direction, method)]
        reasons = [reason or None for reason in ranked.reasons]
        columns = [ids[ranked.queries], ranked.ranks, ids[ranked.faces], ranked.scores, reasons]
        tables.append(pa.table([*labels, *columns], schema=schema))
    return pa.concat_tables(tables)


def score_rows(outcomes: Outcomes, seed: int, **labels: str) -> Iterator[dict[str, Any]]:
    for method, metric, estimate, count in outcomes.estimates(seed):
        yield {**labels, "method": method, "metric": metric, **estimate._asdict(), "query_count": count}
