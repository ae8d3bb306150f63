import pytest

from fontmill.errors import FontmillError
from fontmill_jobs.run import Outcome
from fontmill_jobs.steps import PIPELINE, run_jobs


def refusing(refused):
    def run_one(name):
        if name == refused:
            raise FontmillError("The gate failed.")
        return Outcome(name, "published")

    return run_one


def test_a_refused_model_stops_no_other_but_a_refused_corpus_stops_all():
    outcomes = run_jobs(PIPELINE["models"], refusing("train_pairing"))
    assert [outcome.state for outcome in outcomes] == ["published"] * 2 + ["failed"] + ["published"] * 2
    with pytest.raises(FontmillError, match="gate"):
        run_jobs(PIPELINE["models"], refusing("rebuild_corpus"))
