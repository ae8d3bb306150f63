"""Splits of the queries into folds."""

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np

from fontmill.pairing.catalogue import Catalogue, Rows
from fontmill.pairing.pairs import Pairs

FOLDS = 10


def outer_folds(catalogue: Catalogue, by_family: bool) -> Rows:
    """Each face's fold. It follows from the name alone, so two versions of a model hold out the same faces."""
    names = [face.family for face in catalogue.faces] if by_family else catalogue.ids.tolist()
    return np.array([int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) % FOLDS for name in names])


def inner_splits(pairs: Pairs, groups: Rows, count: int, random: np.random.Generator) -> Iterator[tuple[Pairs, Pairs]]:
    """Training and validation pairs of `count` folds. The queries of a group stay on one side."""
    distinct, places = np.unique(groups[pairs.queries], return_inverse=True)
    folds = (random.permutation(len(distinct)) % count)[places]
    for fold in range(min(count, len(distinct))):
        yield pairs.where(folds != fold), pairs.where(folds == fold)
