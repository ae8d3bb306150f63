"""What every job is given, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import msgspec

from fontmill.lake.lake import Lake
from fontmill_jobs.progress import Progress
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass
class Run:
    """Stays on the driver: hand workers the values that they need, never this."""

    settings: Settings
    accept_change: bool = False
    retry_failed: bool = False
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def lake(self) -> Lake:
        return Lake(self.settings.lake)

    @cached_property
    def spark(self) -> SparkSession:
        """Started on first use, and shared by all the jobs of a process."""
        from fontmill_jobs.spark.session import active_session, start_session

        if session := active_session():
            return session
        with self.progress.stage("Starting Spark"):
            return start_session(self.settings.spark)


class Outcome(msgspec.Struct):
    """`held` passed its gate but is not the latest. `drafted` awaits the job's next step."""

    dataset: str
    state: Literal["published", "unchanged", "skipped", "held", "drafted", "failed"]
    version: str | None = None
    reason: str | None = None
