"""`fontmill run`: builds the corpus, the features and the models."""

import argparse
from functools import partial
from typing import TYPE_CHECKING

from fontmill_jobs.cli.options import add_options, sources_in
from fontmill_jobs.options import OF_EVERY_JOB, REREAD, RETRY_FAILED, SOURCES
from fontmill_jobs.pipeline import jobs_until, triggers_others
from fontmill_jobs.settings import Settings

if TYPE_CHECKING:
    from fontmill_jobs.run import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, [*SOURCES, REREAD, RETRY_FAILED, *OF_EVERY_JOB])
    stops = [job.dataset for job in jobs_until() if triggers_others(job)]
    parser.add_argument("--until", choices=stops, help="stop after this dataset")
    parser.add_argument("--dry-run", action="store_true", help="only say what it would do, and about how long")
    parser.add_argument("--airflow", action="store_true", help="run the DAGs in an embedded Airflow")


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill_jobs.cli.console import output_to_log
    from fontmill_jobs.cli.summary import finish
    from fontmill_jobs.run import Run
    from fontmill_jobs.steps import run_jobs, run_steps

    run = Run(settings, args.accept_change, args.retry_failed, args.force)
    jobs = jobs_until(args.until)
    if args.dry_run:
        from fontmill_jobs.cli.dry_run import print_forecast
        from fontmill_jobs.dry_run import dry

        with dry(run) as run:
            _add_sources(run, args)
            print_forecast(run, jobs)
        return

    _add_sources(run, args)
    with output_to_log(run.lake) as log:
        if args.airflow:
            from fontmill_jobs.scheduling.embedded import run_dags

            outcomes = run_dags(run, jobs)
        else:
            outcomes = run_jobs(jobs, partial(run_steps, run))
    finish(run.lake, outcomes, log)


def _add_sources(run: Run, args: argparse.Namespace) -> None:
    from fontmill_jobs.corpus.sources import add_sources, find_source

    add_sources(run.lake, *sources_in(args))
    run.reread = [find_source(run.lake, source) for source in args.reread]
