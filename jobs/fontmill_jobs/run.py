"""What every stage is given: the settings, the run's options, the lake and Spark."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fontmill.lake.lake import Lake
from fontmill_jobs.options import OPTIONS
from fontmill_jobs.progress import Progress
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession


@dataclass
class Run:
    """Stays on the driver: hand workers the values that they need, never this."""

    settings: Settings
    accept_change: bool = False
    retry_failed: bool = False
    force: bool = False
    reread: list[str] = field(default_factory=list)
    """Sources, as the lake remembers them."""
    is_resumable: bool = False
    """Whether each step is a task of a scheduler, which may try it again in another process."""
    is_dry: bool = False
    """Whether each job stops as soon as it knows that it would build a version."""
    progress: Progress = field(default_factory=Progress)

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in OPTIONS}

    def rereads(self, source: str) -> bool:
        return self.force or source in self.reread

    @cached_property
    def lake(self) -> Lake:
        return Lake(self.settings.lake)

    @cached_property
    def spark_context(self) -> SparkContext:
        """Started on first use, and shared by all the jobs of a process."""
        from fontmill_jobs.spark.session import active_context, start_context

        if context := active_context():
            return context
        with self.progress.stage("Starting Spark"):
            return start_context(self.settings.spark)

    @cached_property
    def spark(self) -> SparkSession:
        from pyspark.sql import SparkSession

        self.spark_context  # noqa: B018  # or the builder would start one without our settings
        return SparkSession.builder.getOrCreate()
