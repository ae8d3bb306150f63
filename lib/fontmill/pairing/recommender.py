"""Suggests font pairs from the model of a lake or a bundle.

>>> open_lake("lake").pairing().suggest(header="Playfair Display Bold")
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fontmill.catalogue.catalogue import Catalogue
from fontmill.catalogue.library import Library, NameOrPath, Only, Selection, Words
from fontmill.errors import FontmillError, require_positive_top, unknown
from fontmill.lake.version import Version
from fontmill.pairing.blend.steering import NEUTRAL
from fontmill.pairing.lists import recommend
from fontmill.pairing.model import Model
from fontmill.pairing.storage import load_model, model_file
from fontmill_schemas.corpus.columns import TASKS
from fontmill_schemas.faces import MIN_LETTERS
from fontmill_schemas.facts import PairingFacts
from fontmill_schemas.pairing import BLEND, DIRECTIONS, METHODS

if TYPE_CHECKING:
    import pyarrow as pa


class Suggestion(NamedTuple):
    task: str
    direction: str
    method: str
    query_font: str
    rank: int
    recommended_font: str
    score: float
    """For `blend`, the face's share of one among all that were allowed."""
    is_sample: bool
    reason: str = ""

    @property
    def header_and_partner(self) -> tuple[str, str]:
        pair = self.query_font, self.recommended_font
        return pair if self.direction == DIRECTIONS[0] else pair[::-1]


class Recommender:
    """A face that the catalogue knows needs NumPy and SciPy alone. A new font file loads the encoder, and torch."""

    def __init__(self, version: Version, library: Library) -> None:
        self.version, self.library = version, library
        self.tasks = version.facts(PairingFacts).tasks
        self._models: dict[tuple[str, str], Model] = {}
        self._extended: dict[tuple[str, str], Model] = {}

    def suggest(
        self,
        header: NameOrPath | None = None,
        body: NameOrPath | None = None,
        *,
        top: int = 10,
        method: str = BLEND,
        task: str = "header_body",
        only: Only = None,
        category: Words = (),
        tag: Words = (),
        popular: bool = True,
        contrast: float = NEUTRAL,
    ) -> list[Suggestion]:
        """Partners for a `header`, or headers for a `body` (a sub-header, in that task): a name or a font file.

        `only`, `category` and `tag` limit the faces to choose from. Without `popular`, the commonest are left out.
        `contrast` steers `blend`, from 0 for harmony to 1 for contrast.
        """
        given = body if header is None else header
        if given is None or (header is not None and body is not None):
            raise FontmillError("Name either a header or a body, to get fonts for the other.")
        require_positive_top(top)
        if not 0 <= contrast <= 1:
            raise FontmillError(f"The contrast must be from 0 (harmony) to 1, not {contrast}.")
        for kind, name, known in (("method", method, METHODS), ("task", task, TASKS)):
            if name not in known:
                raise unknown(kind, name, known)
        direction = DIRECTIONS[header is None]
        (catalogue, allowed), query = self.library.find(given, self.library.select(only, category, tag))
        model, name = self.model(task, direction, catalogue), str(catalogue.ids[query])
        if method not in model.methods:
            raise FontmillError(
                f"{self.library.name} has no model of the method {method}. Try `fontmill train pairing`."
            )
        if model.methods[method].needs_features and not catalogue.has_features[model.pool.scored_as[query]]:
            raise FontmillError(
                f"{method} goes by a font's look, and the lake has seen under {MIN_LETTERS} letters of {name}. "
                "Give its font file, or use the method blend."
            )
        if method == BLEND and contrast != NEUTRAL and not model.pool.steering:
            raise FontmillError("This model is too old to be steered by contrast. Try `fontmill train pairing`.")
        left_out = 0 if popular else self.version.manifest.settings["popular_count"]
        found = recommend(model, query, allowed, method=method, top=top, contrast=contrast, without_popular=left_out)
        is_sample = self.version.manifest.is_sample
        return [
            Suggestion(task, direction, method, name, rank, str(catalogue.ids[face]), score, is_sample, reason)
            for rank, (face, score, reason) in enumerate(found, 1)
        ]

    def table(self, task: str, direction: str, selection: Selection, top: int) -> pa.Table:
        """The default method's rows of `pair_recommendations`, for every face of the catalogue."""
        from fontmill.pairing.tables import lists_table

        model = self.model(task, direction, selection.catalogue)
        return lists_table(model, np.arange(len(selection.catalogue)), selection.allowed, BLEND, top)

    def model(self, task: str, direction: str, catalogue: Catalogue | None = None) -> Model:
        """For the library's catalogue, or for one that has gained a question's font files."""
        if task not in self.tasks:
            raise FontmillError(f"There were too few {task} pairs to train on. Try the task {self.tasks[0]}.")
        if (key := (task, direction)) not in self._models:
            self._models[key] = load_model(self.version.file(model_file(*key)), self.library.catalogue, *key)
        if catalogue is None or catalogue is self.library.catalogue:
            return self._models[key]
        if (model := self._extended.get(key)) is None or model.catalogue is not catalogue:
            model = self._extended[key] = self._models[key].with_catalogue(catalogue)
        return model
