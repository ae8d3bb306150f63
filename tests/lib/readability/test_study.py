import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontmill.errors import FontmillError
from fontmill.readability.elo import elo_ratings
from fontmill.readability.settings import ReadabilitySettings
from fontmill.readability.study_files import read_study

READERS = "reader_id,age\nann,30\nbob,60\n"
READINGS = "reader_id,font,wpm\nann,Arial,200\nann,Times,300\nbob,Arial,250\nbob,Times,150\n"


@pytest.fixture
def read(tmp_path):
    def saved(**files):
        for name, content in ({"readers": READERS, "readings": READINGS} | files).items():
            (tmp_path / f"{name}.csv").write_text(content)
        return read_study(tmp_path, ReadabilitySettings())

    return saved


def test_elo_by_hand():
    assert elo_ratings([("a", "b")]) == {"a": 1532, "b": 1468}
    assert elo_ratings([("a", "b"), ("b", "a")])["b"] == pytest.approx(1505.83, abs=0.01)


@given(st.lists(st.permutations("abcd").map(lambda fonts: fonts[:2]), min_size=1))
def test_elo_only_moves_points_between_fonts(matches):
    assert np.mean(list(elo_ratings(matches).values())) == pytest.approx(1500)


def test_each_readers_elo_starts_afresh_and_follows_the_trials(read):
    rows = "ann,2,Arial,Times,times\nann,1,Arial,Times,Arial\nbob,1,Times,Arial,Arial"
    study = read(preferences=f"reader_id,trial,font_a,font_b,winner\n{rows}")
    np.testing.assert_allclose(study.elo, [[1494.17, 1505.83], [1532, 1468]], atol=0.01)


def test_screens_are_filtered_by_speed_and_then_averaged(read):
    study = read(readings=READINGS + "ANN,arial,300\nann,Arial,651\nbob,Times,99\nbob,Impact,900\n")
    assert (study.fonts, study.dropped) == (("Arial", "Times"), {"readings by speed": 3})
    np.testing.assert_array_equal(study.wpm, [[250, 300], [250, 150]])


@pytest.mark.parametrize(
    ("column", "ann", "bob"),
    [("has_disability", "no", "Yes"), ("completed_surveys", "", "0"), ("comprehension", "0.66", "65%")],
)
def test_the_papers_filters_on_readers(read, column, ann, bob):
    study = read(readers=f"reader_id,age,{column}\nann,30,{ann}\nbob,60,{bob}\ncy,20,\n")
    assert list(study.reader_ids) == ["ann"]
    assert study.dropped == {f"readers by {column}": 1, "readers with fewer than two fonts": 1}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"readers": READERS + "ann,31"}, "row 3: reader_id 'ann' is listed twice"),
        ({"readers": READERS + "cy,1990"}, "age '1990' is not between"),
        ({"readings": READINGS + "cy,Arial,200"}, "'cy' is not in the readers' file"),
        ({"readings": READINGS + "ann,Arial,fast"}, "'fast' is not a number"),
        ({"readings": "reader_id,font,wpm"}, "has no rows"),
        ({"fonts": "font,x_height\nArial,8"}, "no row for 'Times'"),
        ({"preferences": "reader_id,font_a,font_b,winner\nann,Arial,Arial,Times"}, "neither font_a nor font_b"),
    ],
)
def test_a_bad_study_is_refused_with_its_cause(read, files, cause):
    with pytest.raises(FontmillError, match=cause):
        read(**files)
