"""Opens a bundle: the one for the open fonts that fontmill ships, or one that `fontmill export` wrote.

>>> open_bundle().pairing().suggest(header="Lobster")
"""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from fontmill.encoder.weights import WEIGHTS_FILE, encoder_id, shipped_weights
from fontmill.errors import DamagedFile, FontmillError
from fontmill.lake.folder_store import FolderStore
from fontmill.lake.manifest import Manifest, decode
from fontmill.lake.version import Version
from fontmill.recommenders import Recommenders

if TYPE_CHECKING:
    from fontmill.catalogue.library import Library
    from fontmill.text.recommender import TextRecommender

SHIPPED = Path(__file__).parent / "shipped"
BUNDLE_FOLDER = "bundle"
"""Where an export has its bundle."""
CONTENTS_FILE = "bundle.json"
SENTENCE_ENCODER_FOLDER = "encoder"
"""Within the text model's folder."""
BUNDLE_FORMAT = 1


class Contents(msgspec.Struct):
    datasets: list[str]
    encoder_id: str
    """Of the font encoder that made the catalogue's features."""
    document_count: int
    """Of the corpus that the models learned from."""
    format_version: int = BUNDLE_FORMAT


class BundledVersion(Version):
    """A bundle holds one version of a dataset, in a folder of the dataset's name."""

    def key(self, *names: str) -> str:
        return "/".join((self.dataset, *names))


class Bundle(Recommenders):
    def __init__(self, folder: Path) -> None:
        self.folder, store = folder, FolderStore(str(folder))
        self.contents = _read_contents(folder / CONTENTS_FILE)
        manifests = (folder / dataset / "manifest.json" for dataset in self.contents.datasets)
        found = (BundledVersion(store, decode(path.read_bytes(), Manifest, str(path))) for path in manifests)
        self.versions = {version.dataset: version for version in found}

    def version(self, dataset: str) -> Version:
        if dataset not in self.versions:
            raise FontmillError(f"The bundle has no {dataset} model. A lake can train one: `fontmill train {dataset}`.")
        return self.versions[dataset]

    def library(self, dataset: str = "features") -> Library:
        return self._library

    @property
    def document_count(self) -> int:
        return self.contents.document_count

    def text(self) -> TextRecommender:
        recommender = super().text()
        if (own := self.folder / "text" / SENTENCE_ENCODER_FOLDER).is_dir():
            recommender.info.encoder = str(own)
        return recommender

    @cached_property
    def _library(self) -> Library:
        from fontmill.catalogue.library import Library
        from fontmill.catalogue.storage import CATALOGUE_FILE, load_catalogue

        features = self.versions["features"]
        catalogue = load_catalogue(features.file(CATALOGUE_FILE))
        return Library(catalogue, "The bundle", self._encoder_weights, features.manifest.is_sample)

    def _encoder_weights(self) -> bytes:
        if WEIGHTS_FILE in self.versions["features"].manifest.file_sizes:
            return self.versions["features"].file(WEIGHTS_FILE)
        if encoder_id(weights := shipped_weights()) != self.contents.encoder_id:
            raise FontmillError("This compact bundle lacks its encoder, so it cannot take new font files. Give names.")
        return weights


def open_bundle(folder: str | PathLike[str] | None = None) -> Bundle:
    """The bundle in a folder that `fontmill export` wrote or, by default, the shipped one for the open fonts."""
    path = SHIPPED if folder is None else Path(folder).expanduser().resolve()
    for place in (path / BUNDLE_FOLDER, path):
        if (place / CONTENTS_FILE).is_file():
            return Bundle(place)
    if folder is None:
        raise FontmillError("This install of fontmill comes with no bundle. Name the folder of an export.")
    raise FontmillError(f"{path} holds no bundle. `fontmill export {path}` would write one.")


def _read_contents(path: Path) -> Contents:
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        if fields.get("format_version", 0) > BUNDLE_FORMAT:
            raise FontmillError(f"A newer fontmill wrote {path}. Upgrade, or install the wheel that came with it.")
        return msgspec.convert(fields, Contents)
    except msgspec.DecodeError as error:
        raise DamagedFile(f"{path} is damaged: {error}.") from None
