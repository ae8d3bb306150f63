"""Sends Spark's and Airflow's output to a log file while a job runs, and only progress and warnings to the screen."""

import logging
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from fontmill.errors import FontmillError, cause_of
from fontmill_jobs.cli.output import printable
from fontmill_jobs.progress import Progress

if TYPE_CHECKING:
    from fontmill.lake.lake import Lake


class _OnScreen(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print("Warning:", printable(record.getMessage()), file=Progress.screen or sys.stderr, flush=True)


@contextmanager
def warnings_on_screen() -> Iterator[None]:
    handler, loggers = _OnScreen(logging.WARNING), [logging.getLogger(name) for name in ("fontmill", "fontmill_jobs")]
    # Airflow's tasks log the summary's warnings, and the command prints those itself.
    handler.addFilter(lambda record: not record.name.startswith("fontmill_jobs.scheduling"))
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


@contextmanager
def output_to_log(lake: Lake) -> Iterator[Path]:
    """Redirects the descriptors too, since Java and native libraries write to those."""
    is_folder = not re.match("s3://", lake.store.root)
    folder = Path(lake.store.uri("logs") if is_folder else tempfile.mkdtemp(prefix="fontmill-"))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{os.getpid()}.log"
    sys.stdout.flush()
    saved = os.dup(1), os.dup(2)
    # Left open: libraries that set up logging meanwhile keep writing to it until the process ends.
    log = path.open("a", buffering=1, errors="backslashreplace")
    with open(saved[1], "w", closefd=False) as Progress.screen, redirect_stdout(log), redirect_stderr(log):
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            yield path
        except FontmillError:
            raise
        except Exception as error:
            traceback.print_exc()
            raise FontmillError(f"{cause_of(error)}\nThe whole log is in {path}") from error
        finally:
            Progress.screen = None
            for descriptor, original in enumerate(saved, 1):
                os.dup2(original, descriptor)
                os.close(original)
