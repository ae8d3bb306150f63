"""Finds rows by the values of one column, from the least and greatest value of each row group."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from fontmill.errors import DamagedFile
from fontmill.lake.parquet import open_parquet
from fontmill.lake.store import Store

Bounds = tuple[str, str] | None


@dataclass(frozen=True)
class RowGroupIndex:
    store: Store
    column: str
    bounds: dict[str, list[Bounds]]
    """By file, for each of its row groups. None where the file does not say."""
    empty: pa.Table
    """The stored columns, with no rows."""

    @classmethod
    def read(cls, store: Store, keys: Sequence[str], column: str) -> RowGroupIndex:
        """From the files' footers."""
        bounds, empty = {}, pa.table({})
        for key in keys:
            with open_parquet(store, key) as parquet:
                leaf = [leaf.path for leaf in parquet.schema].index(column)
                groups = (parquet.metadata.row_group(n).column(leaf).statistics for n in range(parquet.num_row_groups))
                bounds[key] = [(each.min, each.max) if each.has_min_max else None for each in groups]
                empty = parquet.schema_arrow.empty_table()
        return cls(store, column, bounds, empty)

    def rows_with(self, values: Iterable[str]) -> pa.Table:
        """Opens only the files that can hold one of the values."""
        import pyarrow.compute as pc

        wanted, found = sorted(values), [self.empty]
        for key, groups in self.bounds.items():
            if numbers := [number for number, bounds in enumerate(groups) if _may_hold(bounds, wanted)]:
                try:
                    with open_parquet(self.store, key) as parquet:
                        found += (parquet.read_row_group(n).filter(pc.field(self.column).isin(wanted)) for n in numbers)
                except FileNotFoundError:
                    raise DamagedFile(f"{self.store.uri(key)} is missing.") from None
        return pa.concat_tables(found)


def _may_hold(bounds: Bounds, sorted_values: list[str]) -> bool:
    if bounds is None:
        return bool(sorted_values)
    position = bisect_left(sorted_values, bounds[0])
    return position < len(sorted_values) and sorted_values[position] <= bounds[1]
