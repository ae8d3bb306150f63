"""A pairing model: every method, fitted to the pairs of one task in one direction."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from fontmill.arrays import Floats, Indices
from fontmill.catalogue.catalogue import Catalogue
from fontmill.pairing.blend.stacked import StackedBlend
from fontmill.pairing.candidates import Pool
from fontmill.pairing.methods import method_class
from fontmill.pairing.methods.base import Method, Parameters
from fontmill.pairing.pairs import Pairs
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.pairing import BLEND, DIRECTIONS, METHODS


@dataclass(frozen=True)
class Model:
    methods: dict[str, Method]
    task: str = TASKS[0]
    direction: str = DIRECTIONS[0]

    @property
    def catalogue(self) -> Catalogue:
        return self.methods[BLEND].catalogue

    @property
    def pairs(self) -> Pairs:
        return self.methods[BLEND].pairs

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.methods[BLEND], for_body=(self.task, self.direction) == (TASKS[0], DIRECTIONS[0]))

    def scores(self, queries: Indices, candidates: Indices) -> dict[str, Floats]:
        return {name: method.score(queries, candidates) for name, method in self.methods.items()}

    def save(self, names: Collection[str] = METHODS) -> dict[str, Parameters]:
        """A stacked `blend` needs all the other methods, so they are saved with it."""
        is_stacked = isinstance(self.methods[BLEND], StackedBlend)
        return {name: method.save() for name, method in self.methods.items() if name in names or is_stacked}

    @classmethod
    def load(
        cls, catalogue: Catalogue, pairs: Pairs, saved: Mapping[str, Parameters], task: str, direction: str
    ) -> Model:
        """A model that was saved before a method was added loads without that method."""
        is_stacked = "outputs" in saved[BLEND]
        names = [name for name in METHODS if name in saved and not (is_stacked and name == BLEND)]
        methods = {name: method_class(name).load(catalogue, pairs, **saved[name]) for name in names}
        if is_stacked:
            methods = methods | {BLEND: StackedBlend(catalogue, pairs, methods, **saved[BLEND])}
        return cls(methods, task, direction)

    def with_catalogue(self, catalogue: Catalogue) -> Model:
        """The same model, for a catalogue that was updated with faces that it had not seen."""
        pairs = replace(self.pairs, face_count=len(catalogue))
        return self.load(catalogue, pairs, self.save(), self.task, self.direction)
