"""Each kind of check, with data that breaks it."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontmill.errors import TooLittleData
from fontmill.lake.manifest import Check
from fontmill.lake.parquet import write_parquet
from fontmill_jobs.build import build
from fontmill_jobs.gate.gate import GateFailed
from fontmill_jobs.gate.measure import measure_change
from fontmill_schemas.table import Column, Dataset, Rule, Table

FACES = Table("faces", "", (Column("name", pa.string(), "", pattern="[A-Z][a-z]+"),), ("name",), min_rows=1)
USES = Table(
    "uses",
    "",
    (
        Column("id", pa.int64(), ""),
        Column("face", pa.string(), "", nullable=True, references="faces.name"),
        Column("role", pa.string(), "", one_of=("header", "body")),
        Column("size", pa.float64(), "", between=(1, 100)),
    ),
    key=("id",),
    on_sudden_change="fail",
    rules=(
        Rule("bodies are small", "role = 'body' AND size > 20"),
        Rule("most uses name their face", "face IS NULL", max_share=0.02, severity="warn"),
    ),
)
DATASET = Dataset("corpus", "", (FACES, USES))


def uses(count=100, start=0, **last):
    rows = [{"id": n, "face": "Arial", "role": "body", "size": 10.0} for n in range(start, start + count)]
    return pa.Table.from_pylist([*rows[:-1], rows[-1] | last] if rows else [], USES.schema)


def attempt(run, *parts, faces=("Arial",), also=None):
    def write(draft):
        draft.write_table(FACES, pa.table({"name": pa.array(faces, pa.string())}))
        for number, part in enumerate(parts):
            write_parquet(draft.store, draft.key("uses", f"{number}.parquet"), part.schema, [part])
        if also:
            also(draft)

    return build(run, DATASET, write, inputs=[], settings={}, depends_on=repr(([p.to_pylist() for p in parts], faces)))


@pytest.mark.parametrize(
    ("parts", "faces", "expected"),
    [
        ([uses(size=None)], ["Arial"], r"uses: expected that size is not null(?s:.*)id=99"),
        ([uses(size=0.5)], ["Arial"], r"size is at least 1(?s:.*)size=0.5"),
        ([uses(size=101.0, role="header")], ["Arial"], "size is at most 100"),
        ([uses(size=float("nan"))], ["Arial"], "size is finite"),
        ([uses(role="footer")], ["Arial"], r"role is one of header, body(?s:.*)'footer'"),
        ([uses(face="Times")], ["Arial"], r"face is in faces.name(?s:.*)'Times'"),
        ([uses(size=30.0)], ["Arial"], "bodies are small"),
        ([uses(), uses(start=99)], ["Arial"], r"\(id\) is unique; found 1(?s:.*)id=99, copies=2"),
        ([uses(), uses(start=100).drop_columns("size")], ["Arial"], "as declared.*These differ: size"),
        ([uses().set_column(0, "id", pa.array(map(str, range(100))))], ["Arial"], "These differ: id"),
        ([uses()], ["Arial", "not a name"], "faces: expected that name matches"),
        ([uses()], [], "faces: expected that the table has enough rows"),
        ([uses(60)], ["Arial"], "fallen suddenly from the previous version's 100; found 60.*--accept-change"),
        ([uses(0)], ["Arial"], "fallen suddenly"),
    ],
)
def test_a_failed_gate_says_why_and_leaves_latest(run, parts, faces, expected):
    good = attempt(run, uses())
    with pytest.raises(GateFailed, match=expected) as failure:
        attempt(run, *parts, faces=faces)
    assert [version.id for version in run.lake.versions("corpus")] == [run.lake.latest("corpus").id] == [good.version]
    with open(str(failure.value).rpartition("Data Docs: ")[2]) as docs:  # noqa: PTH123
        page = docs.read()
    assert "Failed" in page
    assert 'src="http' not in page


def test_an_intended_change_can_be_accepted(make_run):
    attempt(make_run(), uses())
    assert attempt(make_run(accept_change=True), uses(5)).state == "published"


def test_a_warning_is_recorded_and_publishes(run):
    attempt(run, uses(10, face=None))
    warned = [check.expectation for check in run.lake.latest("corpus").manifest.checks if not check.passed]
    assert warned == ["most uses name their face"]


def test_a_job_can_add_its_own_check(run):
    with pytest.raises(GateFailed, match=r"accuracy holds; found 0.4, allowed at least 0.5"):
        attempt(run, uses(), also=lambda draft: draft.manifest.checks.append(Check("uses", "accuracy holds", 0.4, 0.5)))


def test_unchanged_work_is_not_repeated_even_behind_a_pin(run):
    first = attempt(run, uses())
    assert attempt(run, uses(), also=pytest.fail).version == first.version
    run.lake.promote(run.lake.require("corpus"), pin=True)
    assert [attempt(run, uses(101)).state for _ in range(2)] == ["held", "unchanged"]


def test_too_little_data_skips_and_leaves_nothing(run):
    def give_up(draft):
        raise TooLittleData("two pairs")

    outcome = attempt(run, uses(), also=give_up)
    assert (outcome.state, outcome.reason, list(run.lake.store.list())) == ("skipped", "two pairs", [])


@given(st.integers(1, 10**9))
def test_emptying_is_always_sudden_and_a_small_loss_never(before):
    low = measure_change(USES, 0, before, 0.3, is_accepted=False).low
    assert 1 <= low <= max(1, 0.7 * before + 1)
