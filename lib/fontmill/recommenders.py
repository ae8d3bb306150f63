"""What a lake and a bundle both offer: the three recommenders, and look-alikes."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fontmill.catalogue.library import Library, NameOrPath
    from fontmill.catalogue.similar import LookAlike
    from fontmill.lake.version import Version
    from fontmill.pairing.recommender import Recommender
    from fontmill.readability.recommender import ReaderRecommender
    from fontmill.text.recommender import TextRecommender


class Recommenders(ABC):
    """Each is imported and loaded only when it is asked for. Keep it, to ask many questions."""

    versions: dict[str, Version]

    @abstractmethod
    def version(self, dataset: str) -> Version:
        """The dataset's version, or an error that says how to get one."""

    @abstractmethod
    def library(self, dataset: str = "features") -> Library:
        """The faces that this dataset's model chooses from."""

    @property
    @abstractmethod
    def document_count(self) -> int:
        """Of the corpus that the pairing model learned from."""

    @property
    def is_sample(self) -> bool:
        return any(version.manifest.is_sample for version in self.versions.values())

    def pairing(self) -> Recommender:
        from fontmill.pairing.recommender import Recommender

        return Recommender(self.version("pairing"), self.library("pairing"))

    def text(self) -> TextRecommender:
        version = self.version("text")  # first, since an export without it lacks the libraries below too
        from fontmill.text.recommender import TextRecommender

        return TextRecommender(version, lambda: self.library("text"))

    def readability(self) -> ReaderRecommender:
        from fontmill.readability.recommender import ReaderRecommender

        return ReaderRecommender(self.version("readability"), self.library, "features" in self.versions)

    def similar(self, font: NameOrPath, **options: Any) -> list[LookAlike]:
        """Look-alikes of a font's name or file. The options are `top`, `same_widths`, `only`, `category` and `tag`."""
        from fontmill.catalogue.similar import similar

        return similar(self.library(), font, **options)
