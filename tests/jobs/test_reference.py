from pathlib import Path

import pytest

from fontmill_jobs.reference import pages


@pytest.mark.parametrize("name", pages())
def test_generated_pages_are_current(name):
    assert (Path(__file__).parents[2] / "docs" / name).read_text() == pages()[name], "run `make docs`"
