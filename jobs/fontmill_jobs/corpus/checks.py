"""What the corpus gate expects of a run's inputs, beyond what the tables declare."""

from collections.abc import Iterator

from fontmill.lake.manifest import Check
from fontmill.lake.version import Draft
from fontmill_jobs.corpus.inventory import Summary
from fontmill_jobs.gate.measure import ACCEPT_ADVICE
from fontmill_jobs.run import Run

FEW_FAILURES = 10
"""Up to this many only warn, whatever their share, so that a small corpus can publish."""


def input_checks(run: Run, draft: Draft, pdfs: Summary) -> Iterator[Check]:
    yield Check(
        "documents",
        "the share of files that could not be read or parsed is small",
        pdfs.failed / max(pdfs.tried, 1),
        high=run.settings.gate.max_failed_share,
        severity="fail" if pdfs.failed > FEW_FAILURES else "warn",
        advice="Mend or exclude them and run with --retry-failed, or raise gate.max_failed_share.",
        offenders="SELECT uri, status, reason FROM documents WHERE status IN "
        "('damaged', 'not_pdf', 'timed_out', 'crashed', 'too_large') "
        "UNION ALL SELECT uri, outcome, reason FROM locations WHERE outcome IN ('unreadable', 'damaged')",
    )
    # One unmounted source among several may be too small a loss for the row counts to show.
    latest = run.lake.latest(draft.dataset)
    before = latest.manifest.notes["files"] if latest else {}
    for source, files in draft.manifest.notes["files"].items():
        is_loss = before.get(source, 0) > 0 and not run.accept_change
        yield Check(
            "locations",
            f"the source {source} holds files",
            files,
            low=1,
            severity="fail" if is_loss else "warn",
            advice=f"It held {before[source]:,} before. Is it mounted? {ACCEPT_ADVICE}" if is_loss else "",
        )
