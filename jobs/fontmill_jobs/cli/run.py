"""fontmill run"""

import argparse

from fontmill.errors import FontmillError
from fontmill_jobs.cli.sources import add_source_arguments
from fontmill_jobs.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("--until", choices=("corpus", "features"), help="stop after this dataset")
    add_accept_change(parser)
    parser.add_argument("--retry-failed", action="store_true", help="parse again what timed out or crashed")
    parser.add_argument("--airflow", action="store_true", help="run the DAGs in an embedded Airflow")


def add_accept_change(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept-change", action="store_true", help="publish although tables shrank or a model got worse"
    )


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill_jobs.cli.console import chatter_to_log
    from fontmill_jobs.cli.summary import print_summary
    from fontmill_jobs.corpus.sources import add_sources
    from fontmill_jobs.run import Run
    from fontmill_jobs.steps import PIPELINE, run_job, run_jobs

    run = Run(settings, args.accept_change, args.retry_failed)
    add_sources(run.lake, args.sources, args.fonts, args.exclude)
    jobs = PIPELINE[args.until or "models"]
    with chatter_to_log(run.lake) as log:
        if args.airflow:
            from fontmill_jobs.scheduling.embedded import run_dags

            outcomes = run_dags(run, jobs)
        else:
            outcomes = run_jobs(jobs, lambda job: run_job(run, job))
    print_summary(run.lake, outcomes, log)
    if failures := [str(outcome.reason) for outcome in outcomes if outcome.state == "failed"]:
        raise FontmillError("\n".join(failures))
