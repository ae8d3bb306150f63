"""Finds out what a run would do, by taking each job as far as its fingerprint, on a lake that forgets all writes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from fontmill.errors import FontmillError, TooLittleData
from fontmill.lake.folder_store import FolderStore
from fontmill.lake.overlay_store import OverlayStore
from fontmill.lake.registry import read_registry
from fontmill.lake.version import Draft
from fontmill_jobs.corpus.sample import retire_sample
from fontmill_jobs.corpus.survey import Survey
from fontmill_jobs.run import Run
from fontmill_jobs.stage import Job
from fontmill_jobs.staleness import Unchanged, WouldBuild, reasons_for_staleness
from fontmill_jobs.steps import begin_draft, run_stage


class Forecast(NamedTuple):
    dataset: str
    action: Literal["build", "keep", "skip", "fail"]
    why: str


@contextmanager
def dry(run: Run) -> Iterator[Run]:
    with TemporaryDirectory(prefix="fontmill-dry-run-") as folder:
        run = replace(run, is_dry=True)
        run.lake.store = OverlayStore(run.lake.store.root, run.lake.store, FolderStore(folder))
        yield run


def forecast(run: Run, jobs: Sequence[Job]) -> tuple[Survey, list[Forecast]]:
    """The first of the jobs is the corpus's."""
    survey, lake = Survey(), run.lake
    corpus = _try(run, jobs[0], survey.take)
    if corpus.action == "fail":
        raise FontmillError(corpus.why)
    if corpus.action == "build" and not corpus.why:
        changes = "there are files to parse" if survey.new_files else "its sources or settings may have changed"
        corpus = corpus._replace(why="if the crawl finds a change" if survey.web and not survey.new_files else changes)
    registry = read_registry(lake.store)
    is_sample = not (registry.documents or registry.fonts)
    if not is_sample:
        retire_sample(run, lake.begin("corpus", [], {}, is_sample))

    found = [corpus]
    for job in jobs[1:]:
        moved = {each.dataset for each in found if each.action == "build" and not lake.pointer(each.dataset).is_pinned}
        follows = [f"it follows the {name}" for name in (*job.inputs, *job.optional_inputs) if name in moved]
        if moved.intersection(job.inputs):
            found.append(Forecast(job.dataset, "build", follows[0]))
            continue
        own = _try(run, job, lambda run, draft, job=job: run_stage(run, job, job.stages[0], draft))  # type: ignore[misc]
        if own.action == "keep" and follows:
            own = Forecast(job.dataset, "build", follows[0])
        elif own.action == "skip" and is_sample and not lake.latest("features"):
            own = Forecast(job.dataset, "build", "the sample has data for it")
        found.append(own._replace(why=own.why or "its settings or data have changed"))
    return survey, found


def _try(run: Run, job: Job, first_stage: Callable[[Run, Draft], None]) -> Forecast:
    try:
        first_stage(run, begin_draft(run, job))
    except Unchanged:
        return Forecast(job.dataset, "keep", "nothing has changed")
    except FontmillError as error:
        return Forecast(job.dataset, "skip" if isinstance(error, TooLittleData) else "fail", str(error))
    except WouldBuild:
        pass
    latest = run.lake.published()
    if job.dataset not in latest:
        return Forecast(job.dataset, "build", "it has no version yet")
    why = "it is forced" if run.force else "; ".join(reasons_for_staleness(latest[job.dataset], latest))
    return Forecast(job.dataset, "build", why)
