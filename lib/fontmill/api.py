"""fontmill from Python: `open_lake("lake").table("fonts")`, and `open_bundle().pairing()` with no lake."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

from fontmill.bundle.bundle import open_bundle as open_bundle
from fontmill.errors import FontmillError, unknown
from fontmill.lake.lake import Lake
from fontmill.lake.version import Version
from fontmill.recommenders import Recommenders
from fontmill_schemas.datasets import DATASET_OF
from fontmill_schemas.runs import RUNS

if TYPE_CHECKING:
    import duckdb
    import pandas as pd
    import pyarrow as pa

    from fontmill.catalogue.library import Library


@dataclass(frozen=True)
class Snapshot(Recommenders):
    """One version of each dataset. A run that publishes meanwhile does not change what it reads."""

    lake: Lake
    versions: dict[str, Version]
    _libraries: dict[str, Library] = field(default_factory=dict, repr=False, compare=False)

    @property
    def document_count(self) -> int:
        return self.lake.lineage(self.version("pairing"))["corpus"].manifest.rows["documents"]

    def path(self, table: str) -> str:
        """The folder of Parquet files that is the table."""
        if table.lower() == RUNS.name:
            return self.lake.store.uri(RUNS.name)
        return self._version_with(table).uri(table.lower())

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if name.lower() == RUNS.name:
            from fontmill.lake.history import read_runs, to_table

            return to_table(read_runs(self.lake)).select(columns or RUNS.schema.names)
        return self._version_with(name).table(name.lower(), columns)

    def pandas(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self.table(name, columns).to_pandas()

    def sql(self, query: str) -> pa.Table:
        with self.query(query) as result:
            return result.to_arrow_table()

    @contextmanager
    def query(self, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
        """The result as a DuckDB relation, which can be streamed."""
        import duckdb

        from fontmill.lake.duck import attach, connect

        named = set(re.findall(r"\w+", query.lower()))
        # Opening a table costs requests on S3, so all are opened only for a query about the catalogue.
        wanted = named & {*DATASET_OF, RUNS.name} or {*DATASET_OF, RUNS.name}
        with connect() as db:
            if RUNS.name in wanted:
                db.register(RUNS.name, self.table(RUNS.name))
            for version in self.versions.values():
                for table in wanted & set(version.table_names()):
                    attach(db, version, table)
            try:
                result = db.sql(query)
            except duckdb.CatalogException as error:
                if missing := re.search(r'Table with name "?(\w+)', str(error)):
                    self._version_with(missing[1])  # raises, and says whether it is misspelt or not built yet
                raise
            yield db.sql("SELECT true AS done") if result is None else result

    def version(self, dataset: str) -> Version:
        return self.versions.get(dataset) or self.lake.require(dataset)

    def library(self, dataset: str = "features") -> Library:
        from fontmill.catalogue.reading import read_library

        inputs = self.lake.lineage(self.version(dataset))
        if "features" not in inputs:  # a text model that learned from votes alone
            return self.library()
        pairing = self.versions.get("pairing")
        if pairing and pairing.manifest.inputs["features"] == inputs["features"].id:
            inputs["pairing"] = pairing
        if (key := inputs["features"].id) not in self._libraries:
            self._libraries[key] = read_library(inputs["features"], inputs["corpus"], inputs.get("pairing"))
        return self._libraries[key]

    def _version_with(self, table: str) -> Version:
        if (dataset := DATASET_OF.get(table.lower())) is None:
            raise unknown("table", table, [*DATASET_OF, RUNS.name])
        return self.version(dataset)


def open_lake(root: str | PathLike[str] = "lake", version: str | None = None) -> Snapshot:
    """The latest version of each dataset; or a given one, with those that it was built from."""
    lake = Lake(root)
    versions = lake.published() | (lake.lineage(lake.find(version)) if version else {})
    if not versions:
        raise FontmillError(f"Nothing is published in {lake.store.root}. Try `fontmill run`, or another --lake.")
    return Snapshot(lake, versions)
