from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from fontmill.catalogue.catalogue import Catalogue
from fontmill.pairing.methods import asml, asml_dual, asml_primal
from fontmill.pairing.methods.asml import Asml, Effort
from fontmill.pairing.methods.asml_examples import Examples
from fontmill.pairing.methods.sml import Sml
from fontmill.pairing.pairs import Pairs
from tests.lib.pairing.worlds import cyclic_world, random_world, unit


def equation_5(g, m, x, y):
    return np.einsum("ti,ij,tj->t", x, g, y) - np.einsum("ti,ij,tj->t", x - y, m, x - y)


@pytest.mark.parametrize("max_exact_pairs", [0, 1000])
@pytest.mark.parametrize("is_symmetric", [False, True])
@pytest.mark.parametrize("gamma", [0.3, 3])
def test_the_optimum_is_the_one_that_a_general_solver_finds(monkeypatch, gamma, is_symmetric, max_exact_pairs):
    monkeypatch.setattr(asml, "FULL", asml.FULL._replace(max_exact_pairs=max_exact_pairs))
    for solver in (asml_dual, asml_primal):
        monkeypatch.setattr(solver, "TOLERANCE", 1e-7)
    monkeypatch.setattr(asml_primal, "MAX_STEPS", 5000)
    catalogue, pairs = random_world(1, faces=12, pairs=14, width=3)
    pairs = replace(pairs, counts=pairs.counts / 2)  # some are under one, and weigh less
    features, examples = catalogue.features.astype(float), Examples.of(catalogue, pairs, 0, len(pairs))
    (x, y), identity = features[examples.faces[[examples.x, examples.y]]], np.eye(3)

    def unpack(flat):
        g, m = flat[:18].reshape(2, 3, 3)
        return (g + g.T) / 2 if is_symmetric else g, m

    def equation_6(flat):
        return flat[18:] @ examples.sample_weights + gamma / 2 * sum(
            ((part - identity) ** 2).sum() for part in unpack(flat)
        )

    margins = {"type": "ineq", "fun": lambda v: examples.signs * equation_5(*unpack(v), x, y) - 1 + v[18:]}
    bounds = [(None, None)] * 18 + [(0, None)] * len(x)
    best = minimize(
        equation_6, np.ones(len(bounds)), bounds=bounds, constraints=margins, tol=1e-12, options={"maxiter": 500}
    )

    faces = np.arange(12)
    expected = equation_5(*unpack(best.x), features[faces.repeat(12)], features[np.tile(faces, 12)])
    metric = (Sml if is_symmetric else Asml).fit(replace(catalogue, features=features), pairs, 0, gamma=gamma)
    np.testing.assert_allclose(metric.score(faces, faces).ravel(), expected, atol=2e-3)


def equation_6_of(metric, examples, gamma):
    z, g, m = metric.solution.factors(metric.catalogue.features)
    scores = metric.score(examples.faces, examples.faces)[examples.x, examples.y]
    penalty = sum(((z.T @ (part @ z)) ** 2).sum() for part in (g, m))
    return np.maximum(1 - examples.signs * scores, 0) @ examples.sample_weights + gamma / 2 * penalty


@pytest.mark.parametrize("gamma", [0.3, 3])
def test_the_principal_axes_come_near_the_exact_optimum(monkeypatch, gamma):
    """The features have 64 numbers, and nearly all their variance lies in 16 directions."""
    catalogue, pairs = cyclic_world(faces=300, pairs=800)
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.normal(size=(64, 64)))[0][:16]
    catalogue = replace(catalogue, features=unit(catalogue.features @ rotation + random.normal(0, 0.004, (300, 64))))
    examples, exact = Examples.of(catalogue, pairs, 0, 800), Asml.fit(catalogue, pairs, 0, gamma=gamma)
    monkeypatch.setattr(asml, "FULL", Effort(max_exact_pairs=0, rank=16, max_pairs=800))
    along_axes = Asml.fit(catalogue, pairs, 0, gamma=gamma)
    assert along_axes.solution.axes.shape == (16, 64)
    assert 0.999 < equation_6_of(along_axes, examples, gamma) / equation_6_of(exact, examples, gamma) < 1.03


@pytest.mark.parametrize("method", [Asml, Sml])
def test_a_model_of_a_long_list_loads_with_the_same_scores(monkeypatch, method):
    monkeypatch.setattr(asml, "FULL", Effort(max_exact_pairs=0, rank=8, max_pairs=300))
    (catalogue, pairs), faces = cyclic_world(), np.arange(120)
    fitted = method.fit(catalogue, pairs, 0)
    loaded = method.load(catalogue, pairs, **fitted.save())
    np.testing.assert_allclose(loaded.score(faces, faces), fitted.score(faces, faces), atol=1e-5)


def test_a_planted_asymmetric_rule_is_recovered_by_asml_and_not_by_sml():
    catalogue, pairs = cyclic_world()
    training = pairs.where((pairs.queries < 80) & (pairs.partners < 80))
    unseen = np.arange(80, 120)
    follows_rule = (unseen[:, None] + 1) % 4 == unseen % 4
    right_way_round = {}
    for name, method in (("asml", Asml), ("sml", Sml)):
        scores = method.fit(catalogue, training, 0, gamma=1).score(unseen, unseen)
        right_way_round[name] = (scores > scores.T + 1e-3)[follows_rule].mean()
    assert right_way_round == {"asml": 1, "sml": 0}


@given(st.integers(0, 999), st.sampled_from([25, 1000]))
def test_a_negative_is_never_a_pair_that_was_seen_even_outside_the_sample(seed, max_pairs):
    catalogue, pairs = random_world(seed)
    examples = Examples.of(catalogue, pairs, seed, max_pairs)
    is_seen = pairs.matrix[examples.faces[examples.x], examples.faces[examples.y]] > 0
    assert (is_seen == (examples.signs > 0)).all()
    assert len(examples) == 2 * is_seen.sum() == 2 * min(max_pairs, len(pairs))


def test_a_header_that_has_every_partner_gets_no_negative():
    examples = Examples.of(random_world(0, 3)[0], Pairs.of([0, 0], [1, 2], 1, 3), 0, 10)
    assert examples.signs.tolist() == [1, 1]


def test_a_list_with_too_many_faces_is_sampled():
    random = np.random.default_rng(0)
    catalogue = Catalogue.of([f"Face{n}" for n in range(500)], random.normal(size=(500, 768)).astype(np.float32))
    pairs = Pairs.of(*random.integers(500, size=(2, 2000)), np.ones(2000), 500)
    examples = Examples.of(catalogue, pairs, 0, 10_000, max_faces=100)
    x, y = (examples.faces[side[examples.signs > 0]] for side in (examples.x, examples.y))
    assert len(examples.faces) in (99, 100) and (pairs.matrix[x, y] > 0).all()
