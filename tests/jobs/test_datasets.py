import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from fontmill.public_data import PUBLIC_DATASETS
from fontmill.readability.settings import ReadabilitySettings
from fontmill.readability.study_files import read_study

# Invented rows in the published layout. The authors did not keep reader 9.
FILES = {
    "LICENSE": "terms\n",
    "reports/input/train_full.csv": ",toggle_id_user,pre_age,pre_reading_speed,pre_reading_frequency\n"
    "0,7,40,5,6\n1,7,40,5,6\n",
    "data/processed/new_df_wpm.csv": "id_user,font,fam_level,avg_wpm\n7,arial,1,200\n7,times,4,300\n9,arial,1,250\n",
    "data/processed/new_df_toggle.csv": "id_choice,id_user,font_a,font_b,winning_font,bracket\n"
    "1,7,arial,times,times,final\n2,9,arial,times,arial,final\n",
    "data/processed/font_metrics_js_combo.csv": "font,stroke-contrast,lower-x-height\narial,0.1,8\ntimes,0.5,7\n",
}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    for name, content in FILES.items():
        (tmp_path / "repository" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "repository" / name).write_text(content)
    dataset = PUBLIC_DATASETS["reading-study"]
    digests = {name: hashlib.sha256(FILES[name].encode()).hexdigest() for name in dataset.files}
    monkeypatch.setitem(PUBLIC_DATASETS, "reading-study", replace(dataset, files=digests))
    return tmp_path / "repository"


@pytest.fixture
def url(repository):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=repository)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def get(fontmill, tmp_path):
    return partial(fontmill, "datasets", "get", "reading-study", "--to", tmp_path / "study", "--from")


def test_the_terms_are_shown_and_the_study_is_converted(get, url, repository, tmp_path):
    assert "non-commercial research only" in get(url).out
    study = read_study(tmp_path / "study", ReadabilitySettings())
    assert (list(study.reader_ids), study.readers.traits.tolist()) == (["7"], [[40, 5, 6]])
    np.testing.assert_array_equal(
        [study.wpm[0], study.elo[0], study.readers.familiarity[0], study.characteristics[:, -1]],
        [[200, 300], [1468, 1532], [1, 4], [8, 7]],
    )
    (repository / "LICENSE").write_bytes(b"terms\r\n")
    assert "fontmill train readability --data" in get(repository).out


def test_a_changed_or_missing_file_leaves_nothing(get, url, repository, tmp_path):
    (repository / "LICENSE").write_text("other terms")
    assert "LICENSE is not the published file" in get(url, status=1).err
    (repository / "LICENSE").unlink()
    assert "Cannot get" in get(url, status=1).err
    assert not (tmp_path / "study").exists()


def test_a_users_files_are_not_overwritten(get, repository, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "readers.csv").write_text("mine")
    assert "already holds other files" in get(repository, status=1).err
    assert (tmp_path / "study" / "readers.csv").read_text() == "mine"
