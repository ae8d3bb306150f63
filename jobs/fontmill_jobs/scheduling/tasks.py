"""Airflow tasks, params and assets for the DAG files to wire together."""

from datetime import timedelta
from typing import Any

import msgspec
from airflow.sdk import Asset, Param, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from fontmill.errors import FontmillError, cause_of
from fontmill_jobs.settings import declared, load_settings

SPARK_STEPS = ("crawl", "parse", "assemble", "extract_features")
SOURCE_PARAMS = {
    "sources": "Sources to add to the lake: folders, archives, s3:// prefixes, URLs or lists of URLs.",
    "fonts": "Folders of font files to add to the lake.",
    "exclude": "Files that list URLs, paths or digests to keep out.",
}


def asset(dataset: str) -> Asset:
    return Asset(f"fontmill/{dataset}", group="fontmill")


def dag_options(*sections: str, **params: Param) -> dict[str, Any]:
    """What all our DAGs share, with a typed param for each setting of these sections."""
    settings = load_settings()
    params["accept_change"] = Param(
        False, type="boolean", description="Publish although tables shrank suddenly."
    )
    for setting in declared():
        section, _, field = setting.name.partition(".")
        if section in sections:
            schema = {"type": "string"} | setting.json_schema  # a choice of words comes with no type
            if options := schema.pop("anyOf", None):  # the form needs a plain list of types
                schema |= options[0] | {"type": [option.get("type", "string") for option in options]}
            value = msgspec.json.decode(msgspec.json.encode(getattr(getattr(settings, section), field)))
            if value in ([], ""):  # the form sends an empty field as null
                schema["type"] = [schema["type"], "null"]
            params[setting.name] = Param(value, section=section, **schema)
    retries = {"retries": settings.airflow.retries, "retry_delay": timedelta(minutes=2)}
    return {
        "params": params,
        "default_args": retries,
        "catchup": False,
        "max_active_runs": 1,
        "tags": ["fontmill"],
    }


def source_params() -> dict[str, Param]:
    return {
        name: Param([], type=["array", "null"], items={"type": "string"}, description=description)
        for name, description in SOURCE_PARAMS.items()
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
            outcome = _execute(name, dict(context["params"]), previous)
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
            context["outlet_events"][outlet].extra = {"version": outcome["version"]}
        return outcome

    return run


def _execute(name: str, params: dict[str, Any], previous: dict | None) -> dict:
    from fontmill_jobs.corpus.sources import add_sources
    from fontmill_jobs.run import Outcome, Run
    from fontmill_jobs.steps import run_step

    named = [params.pop(kind, None) or [] for kind in SOURCE_PARAMS]
    flags = params.pop("accept_change"), params.pop("retry_failed", False)
    run = Run(load_settings({key: value for key, value in params.items() if value is not None}), *flags)
    before = msgspec.convert(previous, Outcome | None)
    if before is None:
        add_sources(run.lake, *named)
    if (
        run.settings.spark.connection
        and name in SPARK_STEPS
        and (before is None or before.state == "drafted")
    ):
        from fontmill_jobs.scheduling.submit import submit_step

        return msgspec.to_builtins(submit_step(run, name, before))
    return msgspec.to_builtins(run_step(run, name, before))
