"""Runs a step under spark-submit, through an Airflow connection. This file is also the submitted script."""

import os
import sys
import tempfile
from pathlib import Path

import msgspec

from fontmill.errors import FontmillError
from fontmill_jobs.run import Outcome, Run
from fontmill_jobs.settings import Settings
from fontmill_jobs.steps import run_step


class Request(msgspec.Struct):
    step: str
    previous: Outcome | None
    settings: Settings
    accept_change: bool
    retry_failed: bool


def submit_step(run: Run, step: str, previous: Outcome | None) -> Outcome:
    from airflow.providers.apache.spark.hooks.spark_submit import SparkSubmitHook
    from airflow.sdk.exceptions import AirflowNotFoundException

    spark = run.settings.spark
    try:
        SparkSubmitHook.get_connection(str(spark.connection))  # the hook itself would go on, and try YARN
    except AirflowNotFoundException:
        raise FontmillError(f"spark.connection is {spark.connection!r}, and Airflow has no such connection.") from None
    # pip puts spark-submit beside this Python, and the script asks that Python where Spark is.
    path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
    with tempfile.TemporaryDirectory(prefix="fontmill-submit-") as folder:
        request = Request(step, previous, run.settings, run.accept_change, run.retry_failed)
        Path(folder, "request.json").write_bytes(msgspec.json.encode(request))
        hook = SparkSubmitHook(
            conn_id=str(spark.connection),
            name=f"fontmill {step}",
            conf=spark.properties,
            env_vars={"PATH": path, "PYSPARK_DRIVER_PYTHON": sys.executable},
            driver_memory=spark.driver_memory,
            deploy_mode="client",  # the driver answers through this folder, and uses this host's GPU
            application_args=[folder],
        )
        try:
            hook.submit(__file__)
        except BaseException:
            hook.on_kill()  # a task that times out must not leave its application running
            raise
        answer = msgspec.json.decode(Path(folder, "answer.json").read_bytes(), type=Outcome | str)
    if isinstance(answer, str):
        raise FontmillError(answer)
    return answer


def answer_request(folder: Path) -> None:
    request = msgspec.json.decode((folder / "request.json").read_bytes(), type=Request)
    run = Run(request.settings, request.accept_change, request.retry_failed)
    answer: Outcome | str
    try:
        answer = run_step(run, request.step, request.previous)
    except FontmillError as error:
        answer = str(error)
    (folder / "answer.json").write_bytes(msgspec.json.encode(answer))


if __name__ == "__main__":
    answer_request(Path(sys.argv[1]))
