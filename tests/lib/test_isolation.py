import os
import signal
import time
from pathlib import Path

from fontmill.isolation import Failure, Limits, Note, isolated

LIMITS = Limits(seconds=60, memory_mb=400)
kept = []


def misbehave(items):
    for item in items:
        yield Note(f"began {item}")
        if item == "hang":
            time.sleep(600)
        elif item == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        elif item == "swell":
            _held = b"x" * (600 << 20)
            time.sleep(600)
        elif item == "bloat":
            kept.append(b"x" * (300 << 20))
        elif isinstance(item, Path) and not item.exists():
            item.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        yield os.getpid()


def outcomes(items, limits=LIMITS):
    return [result for _, result in isolated(misbehave, items, limits)]


def test_one_child_serves_many_calls():
    pids = {*outcomes(["a", "b"]), *outcomes(["c"])}
    assert len(pids) == 1
    assert os.getpid() not in pids


def test_a_bloated_child_is_replaced():
    assert outcomes(["bloat"]) != outcomes(["a"])


def test_a_crash_costs_one_item_and_keeps_its_note():
    (_, before), (note, failure), (_, after) = isolated(misbehave, ["a", "crash", "b"], LIMITS)
    assert (note, failure) == ("began crash", Failure("crashed", "The parser died: Segmentation fault"))
    assert isinstance(after, int)
    assert after != before


def test_a_hang_costs_one_item():
    hung, after = outcomes(["hang", "a"], LIMITS._replace(seconds=1))
    assert hung.status == "timed_out"
    assert isinstance(after, int)


def test_memory_is_capped():
    swollen, after = outcomes(["swell", "a"])
    assert swollen == Failure("crashed", "Parsing needed more than 400 MB")
    assert isinstance(after, int)


def test_a_child_killed_from_outside_costs_nothing(tmp_path):
    assert [type(result) for result in outcomes(["a", tmp_path / "killed once", "b"])] == [int, int, int]
    assert (tmp_path / "killed once").exists()


def test_a_caller_that_stops_early_leaves_no_stale_results():
    results = isolated(misbehave, ["a", "b", "c"], LIMITS)
    next(results)
    results.close()
    assert [note for note, _ in isolated(misbehave, ["d"], LIMITS)] == ["began d"]
