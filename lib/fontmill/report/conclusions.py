"""Says in words what each model's scores show. A lead is called sure only if a 95% interval supports it."""

from fontmill.report.methods import describe_method
from fontmill.report.tables import Row
from fontmill_schemas.pairing import BLEND

HELD_OUT = {"publisher": "publishers", "family": "families", "header": "headers", "partner": "partners"}
"""The splits of `pairing_scores`, from the one that gives least away."""


def ranked(methods: Row) -> list[Row]:
    """Each method's recall at 10, best first, against popularity's. A tie goes to that, and then to the default.

    A face's own family is an easy guess, so only pairs across families count wherever those were scored.
    """
    prefix = "cross_family_" * any("cross_family_recall_at_10" in scores for scores in methods.values())
    metric, rows = f"{prefix}recall_at_10", []
    baseline = methods.get("popularity", {}).get(metric, {"value": 0, "high": 1})
    for scores in methods.values():
        if row := scores.get(metric):
            # An older version has no paired gain. Intervals that do not overlap are a stricter test.
            gain = scores.get(f"{prefix}gain_at_10", {"low": row["low"] - baseline["high"]})
            overlap = scores.get("overlap_at_10")
            rows.append(row | {"baseline": baseline["value"], "is_sure_gain": gain["low"] > 0, "overlap": overlap})
    return sorted(rows, key=lambda row: (-row["value"], row["method"] != "popularity", row["method"] != BLEND))


def pairing_conclusion(scores: Row, metrics: dict[str, float]) -> str | None:
    """`scores` are by split, task, setting, method and metric. `metrics` are the manifest's."""
    tests = [
        (task, split, methods)
        for task in ("header_body", "header_subheader")
        for split in HELD_OUT
        if ranked(methods := scores.get(split, {}).get(task, {}).get("full", {}))
    ]
    if not tests:
        return None
    task, split, methods = tests[0]
    best, *others = ranked(methods)
    partners = "bodies" if task == "header_body" else "sub-headers"
    wanted = "headers" if split == "partner" else partners
    across = " from other families" * best["metric"].startswith("cross")
    found = f"top ten holds {best['value']:.0%} of the {wanted}{across} that were really used"
    if all(row["value"] == 1 for row in (best, *others)):
        return f"There are too few {wanted} to tell the pairing methods apart: any list of ten holds the right ones."
    if best["method"] == "popularity":
        sentences = [f"No method pairs better than plain popularity, whose {found}."]
    else:
        lead = "significantly above" if best["is_sure_gain"] else "which is not significantly above"
        sentences = [
            f"{_name(best)} is the best pairing method. Its {found}, {lead} popularity’s {best['baseline']:.0%}."
        ]
    sentences += [f"The default, {_name(row)}, has {row['value']:.0%}." for row in others if row["method"] == BLEND]
    pairs = metrics.get(f"{task}.pairs")
    data = f"The data are {pairs:,.0f} distinct pairs, and the" if pairs else "The"
    faces = f"{best['query_count']:,} {partners if split == 'partner' else 'headers'}"
    unseen = f"from {HELD_OUT[split]} that" if split in ("publisher", "family") else "that"
    return " ".join([*sentences, f"{data} test was on {faces} {unseen} training never saw."])


def _name(row: Row) -> str:
    return describe_method("pairing", row["method"]).name


def text_conclusion(scores: Row) -> str | None:
    """`scores` are by split, method and metric."""
    sentences = []
    if headers := _against(scores.get("documents", {}), "catalogue", "popularity", "recall_at_10"):
        sentences.append(f"At guessing a header’s face from its words in ten tries, the header ranker {headers}.")
        if rare := _against(scores["documents"], "catalogue", "popularity", "non_popular_recall_at_10"):
            sentences.append(f"Without the commonest faces it {rare}.")
    if votes := _against(scores.get("test", {}), "default", "majority", "f_score_at_3"):
        sentences.append(f"By the F-score of its first three fonts for a voted text, the vote model {votes}.")
    return " ".join(sentences) or None


def _against(methods: Row, method: str, baseline: str, metric: str) -> str | None:
    own, other = (methods.get(name, {}).get(metric) for name in (method, baseline))
    if not (own and other):
        return None
    low = own["low"] - other["high"] if own["gain_low"] is None else own["gain_low"]
    high = own["high"] - other["low"] if own["gain_high"] is None else own["gain_high"]
    if low > 0:
        verdict = "significantly beats"
    elif high < 0:
        verdict = "is significantly worse than"
    else:
        verdict = "has no significant gain over"
    name = "the majority’s choice" if baseline == "majority" else baseline
    return f"{verdict} {name} ({own['value']:.0f}% against {other['value']:.0f}%)"


def reader_conclusion(gains: Row, readers: int) -> str | None:
    """`gains` are by method and baseline."""
    if not (gain := gains.get("default", {}).get("random")):
        return None
    verdict = (
        "a significant gain" if gain["low"] > 0 else "a significant loss" if gain["high"] < 0 else "no significant gain"
    )
    value, low, high = (f"{gain[end]:+.1f}".replace("-", "−") for end in ("value", "low", "high"))
    return (
        f"The reader model has {verdict} against a random font: {value} words a minute "
        f"({low} to {high}), among {readers:,} readers."
    )
