import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from fontmill.sample.documents import write_documents


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("documents")
    write_documents(path, 40)
    return path


def test_another_process_writes_the_same_bytes(folder, tmp_path):
    script = "import sys, pathlib, fontmill.sample.documents as d; d.write_documents(pathlib.Path(sys.argv[1]), 9)"
    done = subprocess.run([sys.executable, "-c", script, tmp_path], check=True, capture_output=True)
    assert done.stdout + done.stderr == b""
    assert len(list(tmp_path.iterdir())) == 9
    assert all(path.read_bytes() == (folder / path.name).read_bytes() for path in tmp_path.iterdir())


def test_every_font_is_an_embedded_subset(folder):
    fonts = {font[3] for path in folder.glob("*-*.pdf") for font in pymupdf.open(path)[0].get_fonts()}
    assert all(name[6] == "+" for name in fonts)
    assert len({name[7:] for name in fonts}) >= 25


def test_there_is_one_duplicate_and_a_scan(folder):
    assert len({path.read_bytes() for path in folder.iterdir()}) == 39
    page = pymupdf.open(folder / "scan.pdf")[0]
    assert page.get_images() and not page.get_text()
