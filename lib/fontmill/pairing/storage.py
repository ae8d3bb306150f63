"""Catalogues and models as bytes: safetensors for the arrays, with the rest as JSON inside them."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from fontmill.pairing.asml import Metric
from fontmill.pairing.catalogue import Catalogue
from fontmill.pairing.model import Choices, Model, PaperMethods
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.ranker import Ranker

CATALOGUE_FILE = "catalogue.safetensors"
_METRIC_PARTS = ("queries", "partners", "weights", "lengths")
_PAIR_PARTS = ("queries", "partners", "counts")


def model_file(task: str, direction: str) -> str:
    return f"{task}.{direction}.safetensors"


def dump_catalogue(catalogue: Catalogue) -> bytes:
    arrays = {"features": catalogue.features, "fontview": catalogue.fontview}
    return _dump(arrays, {"ids": catalogue.ids.tolist(), "categories": catalogue.categories.tolist()})


def load_catalogue(data: bytes) -> Catalogue:
    arrays, facts = _load(data)
    return Catalogue(np.array(facts["ids"]), arrays["features"], arrays["fontview"], np.array(facts["categories"]))


def dump_model(model: Model) -> bytes:
    paper = model.paper
    arrays = {f"pairs.{part}": getattr(paper.pairs, part) for part in _PAIR_PARTS}
    arrays |= {f"ranker.{part}": array for part, array in model.ranker._asdict().items()}
    for name, metric in (("sml", paper.sml), ("asml", paper.asml)):
        metric.squared_lengths(np.arange(len(paper.catalogue)))  # now, so that no query has to wait for them
        arrays |= {f"{name}.{part}": getattr(metric, part) for part in _METRIC_PARTS}
    return _dump(arrays, {"choices": paper.choices._asdict(), "thresholds": model.thresholds})


def load_model(data: bytes, catalogue: Catalogue) -> Model:
    arrays, facts = _load(data)

    def group(name: str, parts: tuple[str, ...]) -> dict[str, NDArray[Any]]:
        return {part: arrays[f"{name}.{part}"] for part in parts}

    pairs = Pairs(**group("pairs", _PAIR_PARTS), face_count=len(catalogue))
    sml, asml = (
        Metric(catalogue.features, **group(name, _METRIC_PARTS), is_symmetric=name == "sml") for name in ("sml", "asml")
    )
    paper = PaperMethods(catalogue, pairs, Choices(**facts["choices"]), sml, asml)
    return Model(paper, Ranker(**group("ranker", Ranker._fields)), facts["thresholds"])


def _dump(arrays: dict[str, NDArray[Any]], facts: dict[str, Any]) -> bytes:
    encoded = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    return save({name: np.ascontiguousarray(array) for name, array in {**arrays, "json": encoded}.items()})


def _load(data: bytes) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    arrays = load(data)
    return arrays, json.loads(arrays.pop("json").tobytes())
