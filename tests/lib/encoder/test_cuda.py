"""The encoder on a real GPU. These tests need neither PyMuPDF nor Spark, so they also run on a bare GPU host."""

from itertools import islice

import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from benchmarks.encoder_gpu import made_up, trainer_of
from fontmill.devices import pick_device
from fontmill.encoder.weights import load_encoder, shipped_weights

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
CUDA = torch.device("cuda")


def test_auto_takes_the_gpu():
    assert pick_device("auto") == CUDA


def test_features_tags_and_categories_agree_with_the_cpu_s_across_chunks():
    glyph_sets = made_up(400)
    cpu, gpu = (load_encoder(shipped_weights(), device) for device in ("cpu", "cuda"))
    expected, found = cpu.embed(glyph_sets), gpu.embed(glyph_sets)
    assert (expected * found).sum(axis=1).min() > 0.999
    np.testing.assert_allclose(gpu.tag(expected), cpu.tag(expected), atol=1e-3)
    assert gpu.categorise(expected) == cpu.categorise(expected)


def test_the_loss_falls():
    losses = [step.loss for step in trainer_of(made_up(32), 200, 16, CUDA).run()]
    assert np.mean(losses[-10:]) < 0.9 * np.mean(losses[:3])


@pytest.mark.parametrize("first", ["cpu", "cuda"])
def test_training_resumes_on_a_gpu_wherever_it_began(first):
    stopped, resumed = (trainer_of(made_up(32), 6, 16, device) for device in (torch.device(first), CUDA))
    list(islice(stopped.run(), 3))
    resumed.resume(load(save(stopped.checkpoint())))
    expected, found = ([step.loss for step in trainer.run()] for trainer in (stopped, resumed))
    assert len(found) == 3
    assert found == pytest.approx(expected, rel=0.02)
