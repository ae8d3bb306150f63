import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load, save

from fontmill.encoder.font_embedding import embed_faces, render_faces
from fontmill.encoder.inference import Encoder
from fontmill.encoder.weights import load_encoder, shipped_weights
from fontmill.errors import FontmillError
from fontmill_schemas.faces import TAGS
from tests.lib.fonts.built import open_faces


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(shipped_weights())


@pytest.fixture(scope="module")
def glyph_sets():
    return render_faces(open_faces())[1]


def test_a_dozen_letters_find_their_face_by_a_dozen_others(encoder, glyph_sets):
    random, hits = np.random.default_rng(0), []
    for _ in range(10):
        glyph_indices = random.permuted(glyph_sets.glyph_indices(), axis=1)
        asked, known = (
            encoder.embed(glyph_sets.select(part)) for part in (glyph_indices[:, :12], glyph_indices[:, 12:24])
        )
        hits += ((asked @ known.T).argmax(axis=1) == np.arange(len(glyph_indices))).tolist()
    assert np.mean(hits) >= 0.95


@given(st.permutations(range(52)), st.integers(0, 9))
def test_features_depend_neither_on_the_order_of_letters_nor_on_the_batch(encoder, glyph_sets, order, face):
    glyph_indices = glyph_sets.glyph_indices()[:, order[:9]]
    alone = encoder.embed(glyph_sets.select(glyph_indices[[face], ::-1]))[0]
    assert alone @ encoder.embed(glyph_sets.select(glyph_indices))[face] == pytest.approx(1, abs=1e-4)


def test_half_precision_agrees_with_single(encoder, glyph_sets):
    few = glyph_sets.select(glyph_sets.glyph_indices()[:, :12])
    half = Encoder(load_encoder(shipped_weights()).network, torch.device("cpu"), half=True)
    assert (half.embed(few) * encoder.embed(few)).sum(axis=1).min() > 0.999


def test_embedded_faces_have_categories_and_need_eight_letters():
    faces = open_faces() | {"Few": open_faces()["Ubuntu"][:7]}
    embedded = embed_faces(faces, shipped_weights()).to_pydict()
    categories = dict(zip(embedded["font_id"], embedded["category"], strict=True))
    assert categories.keys() == open_faces().keys()
    assert (categories["NotoSans"], categories["SpaceMono"]) == ("sans", "mono")


def test_tags_tell_a_plain_sans_from_a_script():
    embedded = embed_faces({"NotoSans": open_faces()["NotoSans"]}, shipped_weights())
    tags = dict(zip(TAGS, embedded["tags"][0].as_py(), strict=True))
    assert min(tags["calm"], tags["humanist"]) > 0.5
    assert max(tags["formal"], tags["handwritten"], tags["halloween"]) < 0.05


def test_weights_with_no_tag_head_or_power_load_and_pool_by_the_plain_mean(encoder, glyph_sets):
    tensors = {name: t for name, t in load(shipped_weights()).items() if not name.startswith(("tags.", "power"))}
    earlier, few = load_encoder(save(tensors)), glyph_sets.select(glyph_sets.glyph_indices()[:2])
    assert torch.allclose(earlier.pool(few) ** 0.7, encoder.pool(few))
    assert np.isnan(earlier.tag(earlier.embed(few))).all()


def test_damaged_weights_get_a_clear_error():
    with pytest.raises(FontmillError, match="is damaged"):
        load_encoder(shipped_weights()[:1000])


def test_training_and_inference_need_only_torch_and_numpy():
    barred = ("pyarrow", "msgspec", "scipy", "pymupdf", "safetensors", "fontTools")
    script = f"import sys; sys.modules.update(dict.fromkeys({barred})); "
    script += "import fontmill.encoder.training, fontmill.encoder.inference"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""
