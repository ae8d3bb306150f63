"""Runs the DAGs in a real Airflow inside this process, on SQLite, with no server."""

import os
import runpy
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import msgspec

from fontmill_jobs.outcome import Outcome
from fontmill_jobs.run import Run
from fontmill_jobs.scheduling.home import EMBEDDED, dags_folder, use_own_airflow
from fontmill_jobs.spark.session import active_context, start_context
from fontmill_jobs.stage import Job
from fontmill_jobs.staleness import digest
from fontmill_jobs.steps import run_jobs


def run_dags(run: Run, jobs: Sequence[Job]) -> list[Outcome]:
    # A database of its own, or `fontmill airflow` would answer our asset events a second time.
    home = use_own_airflow(run.settings, "embedded")
    # And one for each lake, since Airflow refuses an asset whose name it knows under another lake's URI.
    os.environ["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = f"sqlite:///{home}/{digest(run.lake.store.root)}.db"
    os.environ[EMBEDDED] = "true"
    os.environ["FONTMILL_AIRFLOW_RETRIES"] = "0"  # an interactive run should show its error at once
    os.environ["AIRFLOW__OPENLINEAGE__EXECUTE_IN_THREAD"] = "true"  # a forked listener would close Spark's socket
    # Java starts on one core while Airflow loads on another. The tasks then find the session running.
    with run.progress.stage("Starting Airflow and Spark"), ThreadPoolExecutor(1) as pool:
        is_needed = not (run.settings.spark.connection or active_context())
        spark = pool.submit(start_context, run.settings.spark) if is_needed else None
        from airflow.utils.db import upgradedb

        upgradedb()
        if spark:
            spark.result()
    return run_jobs(jobs, partial(_run_dag, run))


def _run_dag(run: Run, job: Job) -> Outcome:
    dag = runpy.run_path(str(dags_folder() / f"{job.name}.py"))["dag"]
    options = {name: value for name, value in run.options().items() if name in dag.params}
    # The command writes the report once, at the end.
    dag_run = dag.test(run_conf=options, mark_success_pattern="report")
    for task in dag_run.get_task_instances():
        if ended := task.xcom_pull(task.task_id, key="outcome"):
            outcome = msgspec.convert(ended, Outcome)
            break
        if task.state == "failed":
            outcome = Outcome(job.dataset, "failed", reason=task.xcom_pull(task.task_id, key="error") or "See the log.")
            break
    if outcome.state == "failed":
        outcome.reason = f"The task {task.task_id} of {job.name} failed. {outcome.reason}"
    return outcome
