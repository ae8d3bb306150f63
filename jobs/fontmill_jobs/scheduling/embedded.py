"""Runs the DAGs in a real Airflow inside this process, on SQLite, with no server."""

import os
import runpy
from collections.abc import Sequence

import msgspec

from fontmill.errors import FontmillError
from fontmill_jobs.run import Outcome, Run
from fontmill_jobs.scheduling.home import dags_folder, use_own_airflow
from fontmill_jobs.steps import JOBS, run_jobs


def run_dags(run: Run, names: Sequence[str]) -> list[Outcome]:
    use_own_airflow(run.settings)
    os.environ["FONTMILL_AIRFLOW_RETRIES"] = "0"  # someone is watching, and wants the cause now
    with run.progress.stage("Starting Airflow"):
        from airflow.utils.db import upgradedb

        upgradedb()
    try:
        return run_jobs(names, lambda name: _run_dag(run, name))
    finally:
        _forget_queued_runs()


def _forget_queued_runs() -> None:
    """Or `fontmill airflow`, which shares this database, would later answer our events a second time."""
    from airflow.models.asset import AssetDagRunQueue
    from airflow.utils.session import create_session
    from sqlalchemy import delete

    with create_session() as session:
        session.execute(delete(AssetDagRunQueue))


def _run_dag(run: Run, name: str) -> Outcome:
    dag = runpy.run_path(str(dags_folder() / f"{name}.py"))["dag"]
    flags = {"accept_change": run.accept_change, "retry_failed": run.retry_failed}
    # The command writes the report once, at the end.
    dag_run = dag.test(run_conf=flags, mark_success_pattern="report")
    tasks = {task.task_id: task for task in dag_run.get_task_instances()}
    for task_id, task in tasks.items():
        if task.state == "failed":
            cause = task.xcom_pull(task_id, key="error") or "See the log."
            raise FontmillError(f"The task {task_id} of {name} failed. {cause}")
    last = JOBS[name][-1]
    return msgspec.convert(tasks[last].xcom_pull(last, key="outcome"), Outcome)
