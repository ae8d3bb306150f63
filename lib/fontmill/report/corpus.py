"""The report's corpus section: the funnel, the documents' origins, and the statistics of *Visual Font Pairing*."""

from collections import Counter

from fontmill.report.privacy import without_paths
from fontmill.report.tables import PAIR_VOTES, Row, Tables
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.faces import MIN_LETTERS
from fontmill_schemas.statuses import NoPairReason

POPULAR = 50
RANKS_SHOWN = 100
LABELS_SHOWN = 8
REASONS_SHOWN = 3
NO_PAIR_REASONS = {
    NoPairReason.NO_BODY_TEXT: "with no running prose, as with forms, tables and posters",
    NoPairReason.NO_HEADER: "with prose, but nothing that looks like a heading",
    NoPairReason.LOW_CONFIDENCE: "with a pair of which the detector is not sure enough",
    NoPairReason.UNNAMED_FONT: "with a pair in a font that nothing identifies",
    NoPairReason.PORTFOLIO: "holding only other PDFs",
    None: "with no pair, for reasons that the next run will record",
}


def describe_corpus(tables: Tables) -> Row:
    tables.open("documents", "locations", "header_body_pairs", "header_subheader_pairs")
    tables.open("pair_counts", "fonts", "font_files")
    _merge_editions(tables)
    totals = tables.row(
        """SELECT count(*) AS documents, count(*) FILTER (status = 'parsed') AS parsed,
            coalesce(sum(page_count) FILTER (status = 'parsed'), 0) AS pages,
            count(DISTINCT publisher) FILTER (status = 'parsed') AS publishers,
            (SELECT count(*) FROM fonts) AS faces, (SELECT count(DISTINCT family) FROM fonts) AS families,
            (SELECT count(*) FROM face_pairs) AS pairs, (SELECT count(*) FROM font_files) AS font_files,
            (SELECT count(reason) FROM font_files) AS skipped_font_files
        FROM documents"""
    )
    return totals | {
        "funnel": _funnel(tables, totals),
        "origins": {name: _commonest(tables, name) for name in ("language", "authoring_tool", "producer")},
        "table_1": {task: _table_1(tables, task) for task in TASKS},
        "ranks": {role: _ranks(tables, f"{role}_font") for role in ("header", "partner")},
        "cover_pairs": _cover_pairs(tables),
    }


def _merge_editions(tables: Tables) -> None:
    """Creates `face_pairs`: `pair_counts` with each face's editions as one. A corpus of format 1 names no editions."""
    tables.db.execute(
        f"""CREATE OR REPLACE VIEW face_pairs AS
        SELECT task, coalesce(h.canonical_font_id, p.header_font) AS header_font,
            coalesce(b.canonical_font_id, p.partner_font) AS partner_font,
            sum(p.document_count) AS document_count, sum({PAIR_VOTES}) AS vote_weight,
            max(p.publisher_count) AS publisher_count  -- one publisher may use several editions
        FROM pair_counts p
            LEFT JOIN fonts h ON h.font_id = p.header_font LEFT JOIN fonts b ON b.font_id = p.partner_font
        GROUP BY 1, 2, 3"""
    )


def _cover_pairs(tables: Tables) -> list[Row]:
    """The commonest pairs that can be drawn, with no family of body twice."""
    order = f"ORDER BY {PAIR_VOTES} DESC, header_font, partner_font"
    return tables.rows(
        f"""SELECT p.* FROM face_pairs p
            JOIN fonts h ON h.font_id = header_font JOIN fonts b ON b.font_id = partner_font
        WHERE task = 'header_body' AND least(h.letter_count, b.letter_count) >= {MIN_LETTERS}
        QUALIFY row_number() OVER (PARTITION BY b.family {order}) = 1 {order} LIMIT 3"""
    )


def _funnel(tables: Tables, totals: Row) -> list[Row]:
    """The count at each step from listed files to documents with a pair, and why the others dropped out."""
    counts = tables.row("SELECT count(*) AS listed, count(document_id) AS read FROM locations")
    unread = _losses(tables, "SELECT outcome AS label, reason FROM locations WHERE document_id IS NULL")
    unparsed = _losses(tables, "SELECT status AS label, reason FROM documents WHERE status <> 'parsed'")
    copies = {"label": "copies of another file", "count": counts["read"] - totals["documents"]}
    unpaired = tables.rows(
        """SELECT no_pair_reason AS label, count(*) AS count FROM documents
            ANTI JOIN header_body_pairs USING (document_id) ANTI JOIN header_subheader_pairs USING (document_id)
        WHERE status = 'parsed' GROUP BY 1 ORDER BY count DESC, label"""
    )
    for loss in unpaired:
        loss["label"] = NO_PAIR_REASONS[loss["label"]]
    steps = [
        ("Files listed", counts["listed"], []),
        ("Read", counts["read"], unread),
        ("Distinct documents", totals["documents"], [copies]),
        ("Parsed", totals["parsed"], unparsed),
        ("With any pair", totals["parsed"] - sum(loss["count"] for loss in unpaired), unpaired),
    ]
    return [
        {"label": label, "count": count, "losses": [loss for loss in losses if loss["count"] > 0]}
        for label, count, losses in steps
    ]


def _losses(tables: Tables, query: str) -> list[Row]:
    losses = tables.rows(
        f"""SELECT label, sum(n) AS count, arg_max(reason, (n, reason), {REASONS_SHOWN}) AS reasons
        FROM (SELECT label, coalesce(reason, '') AS reason, count(*) AS n FROM ({query}) GROUP BY ALL)
        GROUP BY ALL ORDER BY count DESC, label"""
    )
    for loss in losses:
        loss["reasons"] = list(dict.fromkeys(without_paths(reason) for reason in loss["reasons"] if reason))
    return losses


def _commonest(tables: Tables, column: str) -> list[tuple[str, int]]:
    # Version numbers would scatter one program over dozens of rows.
    label = rf"nullif(trim(regexp_replace({column}, '[\s(_,;-]+(v|[Vv]ersion )?\d.*', '')), '')"
    rows = tables.rows(
        f"""SELECT coalesce(min({label}), 'unknown') AS label, count(*) AS n, sum(count(*)) OVER () AS total
        FROM documents WHERE status = 'parsed' GROUP BY lower({label}) ORDER BY n DESC, label LIMIT {LABELS_SHOWN}"""
    )
    counts: Counter[str] = Counter()
    for row in rows:
        counts[without_paths(row["label"])] += row["n"]
    if rows and (rest := rows[0]["total"] - counts.total()):
        counts["all others"] = rest
    return list(counts.items())


def _table_1(tables: Tables, task: str) -> list[Row]:
    """Distinct faces and pairs: in full, then without the pairs of the commonest partners."""
    pairs = f"face_pairs p WHERE task = '{task}'"
    order = f"sum({PAIR_VOTES}) DESC, count(*) DESC, partner_font"
    popular = f"SELECT partner_font FROM {pairs} GROUP BY 1 ORDER BY {order} LIMIT {POPULAR}"
    counts = "count(DISTINCT header_font) AS headers, count(DISTINCT partner_font) AS partners, count(*) AS pairs"
    return [
        tables.row(f"SELECT {counts} FROM {pairs} {condition}")
        for condition in ("", f"AND partner_font NOT IN ({popular})")
    ]


def _ranks(tables: Tables, column: str) -> list[Row]:
    """Figures 3 and 5: faces by the number of distinct header/body pairs that they are in."""
    return tables.rows(
        f"""SELECT {column} AS font, count(*) AS pairs, count(*) / sum(count(*)) OVER () AS share,
            sum({PAIR_VOTES}) AS uses, count(*) OVER () AS faces
        FROM face_pairs p WHERE task = 'header_body'
        GROUP BY 1 ORDER BY pairs DESC, uses DESC, font LIMIT {RANKS_SHOWN}"""
    )
