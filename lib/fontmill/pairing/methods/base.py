"""The interface of every pairing method: tune, fit, score, save and load."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

from fontmill.arrays import Floats, Indices
from fontmill.catalogue.catalogue import Catalogue
from fontmill.pairing.pairs import Pairs

if TYPE_CHECKING:
    from fontmill.pairing.tuning import Validation

Parameters = dict[str, Any]
"""By name: NumPy arrays, and values that JSON can hold."""


@dataclass(frozen=True)
class Method(ABC):
    """A subclass must define `score`. The fields that it adds are its parameters, which `save` and `load` keep."""

    catalogue: Catalogue
    pairs: Pairs
    """The training pairs."""

    needs_features: ClassVar[bool] = False
    """Whether it can score only faces that have features."""
    zero_is_no_match: ClassVar[bool] = False
    """Whether a candidate that scores zero is left out of its recommendations."""
    tuned_with: ClassVar[str | None] = None
    """An earlier method whose hyperparameters this one takes, in place of a search of its own."""

    @classmethod
    def tune(cls, validation: Validation) -> Parameters:
        """Chooses the hyperparameters that `fit` will be given."""
        return {}

    @classmethod
    def fit(cls, catalogue: Catalogue, pairs: Pairs, seed: int, **hyperparameters: Any) -> Self:
        """A method that learns nothing in advance just keeps the pairs and its hyperparameters."""
        return cls(catalogue, pairs, **hyperparameters)

    @classmethod
    def fit_roughly(cls, catalogue: Catalogue, pairs: Pairs, seed: int, **hyperparameters: Any) -> Self:
        """A cheaper `fit` with scores on the same scale, if there is one. It serves to choose a threshold."""
        return cls.fit(catalogue, pairs, seed, **hyperparameters)

    @abstractmethod
    def score(self, queries: Indices, candidates: Indices) -> Floats:
        """A row for each query and a column for each candidate. Higher is better."""

    def save(self) -> Parameters:
        shared = {field.name for field in fields(Method)}
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name not in shared}

    @classmethod
    def load(cls, catalogue: Catalogue, pairs: Pairs, **parameters: Any) -> Self:
        """The reverse of `save`. The catalogue may have gained faces at its end since, from a user's font files."""
        return cls(catalogue, pairs, **parameters)
