"""What a training run says of itself on the screen."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fontmill.intervals import Estimate
from fontmill.pairing.model import Model
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.ranking import eligible, pool, rank

COMPARED = ("blend", "popularity", "ds_knn", "asml")
EXAMPLES = 3


def summarise(model: Model, tasks: Mapping[str, Pairs], scores: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """`model` finds partners in the first of the tasks."""
    figures = {
        (row["task"], row["metric"], row["method"]): Estimate(row["value"], row["low"], row["high"])
        for row in scores
        if (row["split"], row["setting"]) == ("header", "full")
    }
    for number, (task, pairs) in enumerate(tasks.items()):
        yield f"{task}: {len(pairs):,} distinct pairs of {len(pairs.distinct_queries):,} headers"
        for metric in ("recall_at_10",) if number else ("accuracy", "recall_at_10"):
            if (task, metric, "blend") in figures:
                yield f"  {metric:<13}" + "  ".join(f"{name} {figures[task, metric, name]:.2f}" for name in COMPARED)
    ids, uses = model.paper.catalogue.ids, model.paper.pairs.matrix.sum(axis=1)
    headers = np.argsort(-uses, kind="stable")[:EXAMPLES]
    candidates = pool(model, eligible(model, for_body=next(iter(tasks)) == "header_body"))
    for _, ranked in rank(model, headers, candidates, ["blend"], EXAMPLES):
        for header in dict.fromkeys(ranked.queries.tolist()):
            yield f"{ids[header]} → {', '.join(ids[ranked.faces[ranked.queries == header]])}"
