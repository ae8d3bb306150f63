"""Validates a draft's tables, and stops the run if they must not be read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError
from fontmill.lake.check import Check
from fontmill.lake.duck import connect
from fontmill.lake.version import Draft
from fontmill_jobs.run import Run
from fontmill_schemas.table import Table

if TYPE_CHECKING:
    from fontmill_jobs.gate.validation import Validation

EXAMPLES = 3


class GateFailed(FontmillError):
    """The data is wrong, so trying again won't help."""


def gate(run: Run, draft: Draft, tables: Sequence[Table], stage: str = "output") -> None:
    """Validates the tables, and the checks that the job has added to the draft's manifest since its last gate.

    It records the results in the manifest and writes Data Docs. Calling it again replaces both.
    """
    # Great Expectations takes seconds to import, which a run with nothing to do need not pay.
    from fontmill_jobs.gate.checkpoint import run_checkpoint
    from fontmill_jobs.gate.data_docs import write_data_docs

    manifest, names = draft.manifest, {table.name for table in tables}
    pending = [check for check in manifest.checks if check.origin == "job" and _is_due(check, stage)]
    with draft.timed("gate"), connect(run.settings.gate.memory_limit) as db:
        validations = run_checkpoint(run, draft, tables, pending, db)
        write_data_docs(draft, stage, validations)

    # A table that an earlier gate validated too keeps only its newer results.
    kept = [c for c in manifest.checks if not _is_due(c, stage) and (c.origin == "job" or c.table not in names)]
    manifest.checks = kept + [validation.check for validation in validations]
    if failures := [_explain(validation) for validation in validations if validation.check.is_failure]:
        raise GateFailed(
            f"The {draft.dataset} gate failed, and the latest version stays as it was.\n"
            + "".join(failures)
            + f"Data Docs: {draft.uri('data_docs', stage, 'index.html')}"
        )


def _is_due(check: Check, stage: str) -> bool:
    return check.passed is None or check.stage == stage


def _explain(validation: Validation) -> str:
    rows = (", ".join(f"{name}={value!r}" for name, value in row.items()) for row in validation.sample[:EXAMPLES])
    return f"- {validation.check}\n" + "".join(f"    {row}\n" for row in rows)
