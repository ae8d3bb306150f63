"""The DAGs in a real Airflow, which runs in a process of its own because it configures itself on import."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from fontmill.lake.lake import Lake
from tests.jobs.corpus.lakes import contents
from tests.jobs.scheduling.notifications import notifications, notifying

DESCRIBE = """
import json
from fontmill_jobs.scheduling.home import dags_folder, use_own_airflow
from fontmill_jobs.settings import load_settings
use_own_airflow(load_settings({"airflow.gpu_queue": "gpu", "airflow.owner": "data-team"}))
from airflow.dag_processing.dagbag import DagBag
bag = DagBag(dags_folder())
dags = {
    name: {
        "doc": dag.doc_md,
        "description": dag.description,
        "owner": dag.owner,
        "schedule": repr(dag.schedule),
        "params": {key: dag.params.get_param(key).schema.get("type") for key in dag.params},
        "tasks": [
            (t.queue, t.retries, bool(t.execution_timeout), [a.name for a in t.outlets], t.task_id) for t in dag.tasks
        ],
    }
    for name, dag in bag.dags.items()
}
json.dump({"errors": bag.import_errors, "dags": dags}, open("dags.json", "w"))
"""


def test_every_dag_loads_and_is_wired_by_assets(tmp_path):
    subprocess.run([sys.executable, "-c", DESCRIBE], cwd=tmp_path, check=True, capture_output=True)
    found = json.loads((tmp_path / "dags.json").read_text())
    assert found["errors"] == {}
    dags = found["dags"]
    for dag in dags.values():
        assert "fails" in dag["doc"] and dag["description"] and dag["owner"] == "data-team"
        assert all(dag["params"].values())
        assert all(retries and has_time_out for _, retries, has_time_out, *_ in dag["tasks"])
    assert dags.pop("prune_lake")["schedule"] == "None"
    assert {name: [asset for task in dag["tasks"] for asset in task[3]] for name, dag in dags.items()} == {
        "rebuild_corpus": ["fontmill/corpus"],
        "extract_features": ["fontmill/features"],
        **{f"train_{model}": [f"fontmill/{model}"] for model in ("encoder", "pairing", "text", "readability")},
    }
    assert all(f"fontmill/{name}" in dags["extract_features"]["schedule"] for name in ("corpus", "encoder"))
    assert all("fontmill/features" in dags[f"train_{m}"]["schedule"] for m in ("pairing", "text", "readability"))
    assert [(task[4], task[0]) for task in dags["extract_features"]["tasks"] if task[4] != "report"] == [
        ("render", "default"),
        ("check_render", "default"),
        ("embed", "gpu"),
        ("check_embed", "default"),
        ("publish", "default"),
    ]
    assert all(dag["params"]["force"] == "boolean" for dag in dags.values())
    assert dags["rebuild_corpus"]["params"]["gate.max_shrink"] == "number"


@pytest.fixture
def through_airflow(tmp_path):
    def command(*arguments):
        line = [sys.executable, "-m", "fontmill_jobs", "run", "--airflow", "--lake", "scheduled", *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)

    return command


def events(folder):
    [database] = folder.glob(".airflow/embedded/*.db")
    with closing(sqlite3.connect(database)) as db:
        return [json.loads(extra)["version"] for (extra,) in db.execute("SELECT extra FROM asset_event ORDER BY id")]


def lineage(path):
    return {
        event["job"]["name"]: tuple([dataset["name"] for dataset in event[side]] for side in ("inputs", "outputs"))
        for event in map(json.loads, path.read_text().splitlines())
        if event["eventType"] == "COMPLETE" and event["outputs"]
    }


@pytest.mark.usefixtures("with_corpus")
def test_the_dags_give_the_same_tables_and_announce_only_what_is_new(through_airflow, documents, run, tmp_path):
    transport = {"type": "file", "log_file_path": str(tmp_path / "lineage.jsonl"), "append": True}
    (config := tmp_path / ".airflow/embedded/airflow.cfg").parent.mkdir(parents=True)
    config.write_text(f"[openlineage]\ntransport = {json.dumps(transport)}\n")
    done = through_airflow(documents)
    config.unlink()
    assert done.returncode == 0, done.stderr
    assert "pairing: published" in done.stdout
    assert "WARN" not in done.stdout + done.stderr
    lake = Lake(tmp_path / "scheduled")
    assert contents(lake) == contents(run.lake)
    published = [version.id for version in lake.published().values()]
    assert events(tmp_path) == published

    assert lineage(tmp_path / "lineage.jsonl") == {
        "rebuild_corpus.publish": ([], [lake.store.uri("corpus")]),
        "extract_features.publish": ([*map(lake.store.uri, ("corpus", "encoder"))], [lake.store.uri("features")]),
        "train_pairing.publish": ([lake.store.uri("features")], [lake.store.uri("pairing")]),
    }

    assert not (tmp_path / ".airflow/airflow.db").exists()  # that of `fontmill airflow`

    assert "corpus: unchanged" in through_airflow().stdout
    assert events(tmp_path) == published

    second = through_airflow(min(documents.glob("*.pdf")), "--until", "corpus", "--lake", "another")
    assert "corpus: published" in second.stdout, second.stderr


def test_a_failed_task_gives_its_cause_and_notifies(through_airflow, tmp_path):
    (tmp_path / "out.txt").write_text("https://example.org/a.pdf\n")
    command = [sys.executable, "-m", "fontmill_jobs", "sources", "add", ".", "--exclude", "out.txt"]
    subprocess.run([*command, "--lake", "scheduled"], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "out.txt").unlink()
    done = through_airflow(*notifying(tmp_path))
    assert done.returncode == 1
    [(subject, message)] = notifications(tmp_path)
    assert subject == "fontmill: rebuild_corpus failed in crawl" and "out.txt" in message
    assert "The task crawl of rebuild_corpus failed" in done.stderr
    assert "out.txt" in done.stderr
