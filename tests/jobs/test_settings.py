import os

import pytest

from fontmill.errors import FontmillError
from fontmill_jobs.settings import as_variables, load_settings


@pytest.fixture
def toml(tmp_path, monkeypatch):
    monkeypatch.delenv("FONTMILL_CONFIG")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "fontmill.toml"


def test_flags_beat_variables_which_beat_the_file(toml, monkeypatch):
    toml.write_text('lake = "a"\n[gate]\nmax_shrink = 0.1\nmax_failed_share = 0.1\n')
    monkeypatch.setenv("FONTMILL_GATE_MAX_SHRINK", "0.2")
    monkeypatch.setenv("FONTMILL_LAKE", "b")
    settings = load_settings({"lake": "c"})
    assert (settings.lake, settings.gate.max_shrink, settings.gate.max_failed_share) == ("c", 0.2, 0.1)


def test_a_file_as_windows_saves_it(toml):
    toml.write_bytes(b"\xef\xbb\xbf[Gate]\r\nMax-Shrink = 0.1\r\n")
    assert load_settings().gate.max_shrink == 0.1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[gate]\nmax_shrnk = 0.1", "fontmill.toml: .*nearest is 'gate.max_shrink'"),
        ("[gates]\nmax_shrink = 0.1", "nearest is 'gate.max_shrink'"),
        ("[gate]\nmax_shrink = 30", "gate.max_shrink can't be 30: .*<= 1"),
        ("[gate]\nmax_shrink = 0,1", "line 2"),
    ],
)
def test_a_mistake_is_named(toml, text, message):
    toml.write_text(text)
    with pytest.raises(FontmillError, match=message):
        load_settings()


def test_a_misspelt_variable_is_named(monkeypatch):
    monkeypatch.setenv("FONTMILL_SPARK_MASTR", "local")
    with pytest.raises(FontmillError, match="nearest is 'FONTMILL_SPARK_MASTER'"):
        load_settings()


def test_settings_survive_the_trip_through_variables(monkeypatch):
    settings = load_settings({"spark.conf": ["a=1,2", "b=3"], "parse.deadline_seconds": "2.5", "text.data": "x"})
    monkeypatch.setattr(os, "environ", os.environ | as_variables(settings))
    assert load_settings() == settings


def test_settings_that_pass_through_variables_are_recorded_alike(monkeypatch):
    """Or a DAG would retrain what the CLI has just trained, over 100 against 100.0."""
    direct = load_settings()
    for variable, value in as_variables(direct).items():
        monkeypatch.setenv(variable, value)
    assert repr(load_settings()) == repr(direct)
