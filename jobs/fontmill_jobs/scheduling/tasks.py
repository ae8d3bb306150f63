"""Airflow tasks and assets for the DAG files to wire together."""

import logging
from datetime import timedelta
from typing import Any

import msgspec
from airflow.sdk import Asset, Context, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from fontmill.errors import FontmillError, cause_of
from fontmill_jobs.scheduling.params import FLAGS, SOURCES, choices, declare, handed_on
from fontmill_jobs.settings import load_settings

SPARK_STEPS = ("crawl", "parse", "assemble", "extract_features")

log = logging.getLogger(__name__)


def asset(dataset: str) -> Asset:
    return Asset(f"fontmill/{dataset}", group="fontmill")


def dag_options(*params: str, starts_paused: bool = False) -> dict[str, Any]:
    """What all our DAGs share. They start unpaused, since a paused DAG misses its assets' events for good."""
    settings = load_settings()
    return {
        "params": declare([*params, "accept_change"], settings),
        "default_args": {"retries": settings.airflow.retries, "retry_delay": timedelta(minutes=2)},
        "is_paused_upon_creation": starts_paused,
        "catchup": False,
        "max_active_runs": 1,
        "tags": ["fontmill"],
    }


def step(name: str, *, hours: float, publishes: str | None = None, uses_gpu: bool = False) -> Any:
    """A task for a step. Call it, with the result of the step before if there is one."""
    airflow = load_settings().airflow
    placement: dict[str, Any] = {"queue": airflow.gpu_queue, "pool": airflow.gpu_pool} if uses_gpu else {}
    outlets = [asset(publishes)] if publishes else []

    @task(task_id=name, outlets=outlets, execution_timeout=timedelta(hours=hours), **placement)
    def run(previous: dict | None = None) -> dict:
        context = get_current_context()
        try:
            chosen = choices(context["params"], _inherited(context))
            outcome = _execute(name, chosen, previous)
        except Exception as error:
            context["ti"].xcom_push("error", cause_of(error))
            if isinstance(error, FontmillError):  # a retry would end the same way
                raise AirflowFailException(str(error)) from None
            raise
        context["ti"].xcom_push("outcome", outcome)
        for outlet in outlets:
            # A retry may find the version that its first try published, and died before announcing.
            is_recovered = outcome["state"] == "unchanged" and context["ti"].try_number > 1
            if outcome["state"] != "published" and not is_recovered:
                raise AirflowSkipException(outcome["reason"] or "Nothing changed.")  # which emits no event
            context["outlet_events"][outlet].extra = {"version": outcome["version"], "params": handed_on(chosen)}
        return outcome

    return run


@task(execution_timeout=timedelta(hours=1))
def report() -> str:
    """Follows the task that publishes, so that the asset's event is out whatever becomes of this."""
    from fontmill.lake.lake import Lake
    from fontmill.report.page import write_report

    path = write_report(Lake(load_settings().lake))
    log.info("The report is at %s", path)
    return path


def _inherited(context: Context) -> list[Any]:
    events = [event for events in context["triggering_asset_events"].values() for event in events]
    return [event.extra.get("params", {}) for event in sorted(events, key=lambda event: event.timestamp)]


def _execute(name: str, chosen: dict[str, Any], previous: dict | None) -> dict:
    from fontmill_jobs.corpus.sources import add_sources
    from fontmill_jobs.run import Outcome, Run
    from fontmill_jobs.scheduling.submit import submit_step
    from fontmill_jobs.steps import run_step

    if chosen_params := handed_on(chosen):
        log.info("For this run and those that it triggers, but not for later ones: %s", chosen_params)
    overrides = {key: value for key, value in chosen_params.items() if key not in FLAGS}
    run = Run(load_settings(overrides), bool(chosen.get("accept_change")), bool(chosen.get("retry_failed")))
    before = msgspec.convert(previous, Outcome | None)
    if before is None:
        add_sources(run.lake, *(chosen.get(kind, []) for kind in SOURCES))
    has_work = before is None or before.state == "drafted"
    is_submitted = run.settings.spark.connection and name in SPARK_STEPS and has_work
    return msgspec.to_builtins((submit_step if is_submitted else run_step)(run, name, before))
