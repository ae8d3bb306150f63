"""Which faces share a design, so that a family is held out together with its relatives and clones."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch.nn import functional

from fontmill.encoder.specimens import Specimens
from fontmill_schemas.faces import MIN_LETTERS

_PART_OF_TENTH = ("test", "test", "validation", *["train"] * 7)
_CLONE_LIKENESS = 0.95
_LOOKALIKE_LIKENESS = 0.92
_LARGEST_HELD_OUT_SHARE = 0.05
_SIDE_PX = 12
_BLOCK = 512


class Split(NamedTuple):
    designs: np.ndarray
    """For each face, the first by name of the families that share its design."""
    parts: np.ndarray
    """For each face: train, validation, test or unused."""


def split(families: Sequence[str], specimens: Specimens) -> Split:
    """Holds out a tenth of the designs for validation and a fifth for testing, by a hash of their names.

    Two faces share a design if their families start with the same word (Roboto, RobotoSlab), if their lower
    case or their capitals are the same shapes at any size and width, or through a chain of such links.
    Looser likeness would chain most sans faces together, so a face that only looks much like a held-out one
    is left unused instead.
    """
    faces, others, likenesses = _alike(specimens)
    first_of: dict[str, int] = {}
    relatives = [first_of.setdefault(_stem(family), face) for face, family in enumerate(families)]
    is_clone = likenesses > _CLONE_LIKENESS
    edges = np.r_[faces[is_clone], : len(families)], np.r_[others[is_clone], relatives]
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(len(families),) * 2)
    labels = connected_components(graph, directed=False)[1]
    names = {label: family for family, label in sorted(zip(families, labels, strict=True), reverse=True)}
    designs = np.array([names[label] for label in labels])

    parts = np.array([_part_of(design) for design in designs], "U10")
    parts[np.bincount(labels)[labels] > _LARGEST_HELD_OUT_SHARE * len(labels)] = "train"
    parts[faces[(parts[faces] == "train") & (parts[others] != "train")]] = "unused"
    return Split(designs, parts)


def _part_of(design: str) -> str:
    return _PART_OF_TENTH[int.from_bytes(hashlib.sha256(design.encode()).digest()[:4]) % 10]


def _alike(specimens: Specimens) -> list[np.ndarray]:
    """The pairs of faces that look much alike in either case, in both orders, and their likeness."""
    found = []
    for case in np.split(specimens.slots(), 2, axis=1):
        for row, block in _likeness(specimens, case):
            faces, others = np.nonzero(block > _LOOKALIKE_LIKENESS)
            found.append((faces + row, others, block[faces, others]))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def _stem(family: str) -> str:
    """The first word, or the first three letters of a code like DRMITBX8."""
    word = re.match(r"[A-Z]{0,3}[a-z]+|[A-Z]{1,3}", family)
    return (word[0] if word else family).casefold()


def _likeness(specimens: Specimens, slots: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Blocks of rows of a matrix: how alike two faces depart from the average, over the letters of both."""
    has = torch.from_numpy(slots >= 0).float()
    shapes = torch.zeros(*slots.shape, _SIDE_PX**2)
    for letter, glyphs in enumerate(slots.T):
        if (glyphs >= 0).any():
            upright = _standardise(torch.from_numpy(specimens.images[glyphs[glyphs >= 0]]).float())
            shapes[glyphs >= 0, letter] = functional.normalize(upright - upright.mean(0))
    shapes = shapes.flatten(1)
    for row in range(0, len(slots), _BLOCK):
        shared = has[row : row + _BLOCK] @ has.T
        yield row, (shapes[row : row + _BLOCK] @ shapes.T / shared.clamp(min=MIN_LETTERS)).numpy()


def _standardise(images: torch.Tensor) -> torch.Tensor:
    """Each glyph, centred and stretched so that its ink has the same spread on both axes."""
    positions = torch.linspace(-1, 1, images.shape[-1])
    theta = torch.zeros(len(images), 2, 3)
    for axis in (0, 1):
        mass = functional.normalize(images.sum(1 + axis), p=1)
        centre = mass @ positions
        theta[:, axis, 2] = centre
        theta[:, axis, axis] = 2.2 * (mass @ positions**2 - centre**2).clamp(min=1e-4).sqrt()
    grid = functional.affine_grid(theta, [len(images), 1, 2 * _SIDE_PX, 2 * _SIDE_PX], align_corners=True)
    samples = functional.grid_sample(images[:, None], grid, align_corners=True)
    return functional.normalize(functional.avg_pool2d(samples, 2).flatten(1))
