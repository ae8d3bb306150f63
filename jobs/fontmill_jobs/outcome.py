"""A step's result: the job's state (published, skipped, failed and so on), and a summary of its metrics and checks."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import msgspec

if TYPE_CHECKING:
    from fontmill.lake.manifest import Manifest
    from fontmill.lake.version import Version

SAMPLE_NOTICE = "SAMPLE: these results come from generated data, and say nothing about quality."

State = Literal["published", "unchanged", "skipped", "held", "drafted", "failed"]


class Summary(msgspec.Struct):
    """Shown by the CLI, and carried by Airflow's logs, XComs and asset events."""

    is_sample: bool
    lines: list[str]
    metrics: dict[str, float]
    checks: dict[str, int]
    """How many `passed`, `warned` and `failed`."""
    warnings: list[str]
    seconds: float
    stage_seconds: dict[str, float]
    row_counts: dict[str, int]

    @classmethod
    def of(cls, manifest: Manifest, notices: list[str]) -> Summary:
        validated = [check for check in manifest.checks if check.passed is not None]
        counts = Counter("passed" if c.passed else "failed" if c.is_failure else "warned" for c in validated)
        return cls(
            manifest.is_sample,
            manifest.summary + notices,
            manifest.metrics,
            {result: counts[result] for result in ("passed", "warned", "failed")},
            [str(check) for check in validated if not check.passed and not check.is_failure],
            round(sum(manifest.seconds.values()), 2),
            manifest.seconds,
            manifest.rows,
        )

    def in_words(self) -> Iterator[str]:
        """All but the warnings."""
        yield from self.lines
        if any(self.checks.values()):
            yield "checks     " + ", ".join(f"{count} {result}" for result, count in self.checks.items())


class Outcome(msgspec.Struct):
    """`held` passed its gates but is not the latest. `drafted` awaits the job's next step."""

    dataset: str
    state: State
    version: str | None = None
    reason: str | None = None
    summary: Summary | None = None
    glue_error: str | None = None

    @classmethod
    def of(cls, version: Version, state: State, reason: str | None = None) -> Outcome:
        return cls(version.dataset, state, version.id, reason, Summary.of(version.manifest, version.manifest.notices))

    @property
    def warnings(self) -> list[str]:
        return [*(self.summary.warnings if self.summary else ()), *filter(None, [self.glue_error])]

    @property
    def headline(self) -> str:
        words = f"{self.dataset}: {self.state}"
        if self.version and self.summary:
            words += f" {self.version}" + " (sample)" * self.summary.is_sample
        return words
