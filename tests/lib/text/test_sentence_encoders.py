import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import constants

from fontmill.errors import FontmillError
from fontmill.text import model_hub, sentence_encoders
from fontmill.text.sentence_encoders import embed

TEXTS = ["joy", "Fear of the market party", "sale " * 100, "joy"]


@pytest.fixture(autouse=True)
def _empty_caches(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    sentence_encoders._load.cache_clear()


def embed_afresh(encoder):
    sentence_encoders._load.cache_clear()
    return embed(str(encoder), TEXTS)


def test_a_model_without_onnx_files_is_exported_and_then_needs_no_torch_and_sends_no_telemetry(bert, tmp_path):
    expected = embed(bert, TEXTS, use_onnx=False)
    np.testing.assert_allclose(embed_afresh(bert), expected, atol=1e-5)
    script = f"""
import os, sys, numpy
class Watcher:
    def find_spec(self, name, *_):
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watcher())
from fontmill.text.sentence_encoders import embed
numpy.save("found.npy", embed({bert!r}, {TEXTS!r}))
assert "onnxruntime" in sys.modules and not {{"torch", "transformers", "sklearn"}} & sys.modules.keys()
"""
    variables = os.environ | {"HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE}
    variables.pop("ORT_DISABLE_TELEMETRY", None)
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path, env=variables)
    np.testing.assert_allclose(np.load(tmp_path / "found.npy"), expected, atol=1e-5)


def test_a_folder_may_hold_only_onnx_files_even_where_there_is_a_gpu(bert, tmp_path, monkeypatch):
    expected = embed_afresh(bert)
    folder = shutil.move(model_hub.find_onnx(bert), tmp_path / "exported")
    shutil.copy(Path(bert, "config.json"), folder)
    np.testing.assert_allclose(embed_afresh(folder), expected, atol=1e-5)
    monkeypatch.setattr(sentence_encoders, "MIN_TEXTS_FOR_GPU", 0)
    monkeypatch.setattr("fontmill.devices.pick_device", lambda name: SimpleNamespace(type="cuda"))
    np.testing.assert_allclose(embed(str(folder), TEXTS, "auto"), expected, atol=1e-5)


def test_new_weights_are_not_answered_from_an_old_export(bert, tmp_path):
    from transformers import AutoModel

    folder = shutil.copytree(bert, tmp_path / "model")
    before = embed_afresh(folder)
    shutil.copytree(model_hub.find_onnx(str(folder)), folder, dirs_exist_ok=True)
    AutoModel.from_config(AutoModel.from_pretrained(folder).config).save_pretrained(folder)
    assert not np.allclose(embed_afresh(folder), before, atol=0.01)


def test_a_damaged_export_is_made_again(bert):
    expected = embed_afresh(bert)
    export = model_hub.find_onnx(bert) / model_hub.ONNX_FILE
    export.write_bytes(b"cut short")
    np.testing.assert_allclose(embed_afresh(bert), expected, atol=1e-5)
    assert export.stat().st_size > 1000


def test_an_encoder_answers_where_no_export_can_be_written(bert, tmp_path, caplog):
    (tmp_path / "assets").write_text("a file, where the cache's folder should be")
    assert embed_afresh(bert).shape == (4, 24)
    assert "has no ONNX form" in caplog.text


def test_the_default_encoder_answers_offline_from_cached_safetensors(bert, tmp_path):
    """Which is all that the cache holds after training a model of format 1."""
    [name] = model_hub.ONNX_EXPORTS
    repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
    shutil.copytree(bert, repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    np.testing.assert_allclose(embed_afresh(name), embed_afresh(bert), atol=1e-5)
    assert model_hub.find_onnx(name).is_relative_to(tmp_path / "assets")


def test_the_device_setting_is_obeyed(bert, monkeypatch):
    import torch

    monkeypatch.setattr(sentence_encoders, "MIN_TEXTS_FOR_GPU", 0)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(FontmillError, match="no CUDA device"):
        embed(bert, TEXTS, "cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr("fontmill.devices._cuda_problem", lambda: pytest.fail("the GPU was touched"))
    on_cpu = embed(bert, TEXTS, "cpu", use_onnx=False)
    monkeypatch.setattr("fontmill.devices._cuda_problem", lambda: "the card is too old")
    np.testing.assert_array_equal(embed(bert, TEXTS, "auto", use_onnx=False), on_cpu)


def test_a_real_gpu_gives_the_cpu_s_embeddings(bert):
    import torch

    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    np.testing.assert_allclose(embed(bert, TEXTS, "cuda"), embed(bert, TEXTS, "cpu"), atol=1e-4)
