"""Sparse matrices with the few products that assigning tags needs. SciPy is slow to import, and to call per batch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mustalah.columns import Array, Floats, Ints, owners
from mustalah.compiled import kernel


@dataclass(frozen=True)
class Sparse:
    """Row `r` has the cells from `bounds[r]` to `bounds[r + 1]`, in any order."""

    bounds: Ints
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of_cells(cls, rows: Array, columns: Array, values: Array, height: int, width: int) -> "Sparse":
        """From cells in the order of their rows."""
        bounds = rows.searchsorted(np.arange(height + 1)).astype(np.int32)
        return cls(bounds, columns.astype(np.int32), values.astype(np.float32), width)

    @classmethod
    def join_rows(cls, *terms: "Sparse") -> "Sparse":
        """The cells of several matrices of one shape, row by row."""
        bounds = np.asarray(sum(term.bounds for term in terms), np.int32)
        columns, values = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
        filled = bounds[:-1].copy()
        for term in terms:
            _append(term.bounds, term.columns, term.values, filled, columns, values)
        return cls(bounds, columns, values, terms[0].width)

    @property
    def height(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def rows(self) -> Ints:
        return owners(self.bounds)

    def with_values(self, values: Array) -> "Sparse":
        return Sparse(self.bounds, self.columns, values.astype(np.float32, copy=False), self.width)

    def row_sums(self) -> Floats:
        sums = np.zeros(self.height, np.float32)
        filled = self.bounds[:-1] < self.bounds[1:]
        sums[filled] = np.add.reduceat(self.values, self.bounds[:-1][filled])
        return sums

    def divide_rows(self, divisors: Array) -> "Sparse":
        return self.with_values(self.values / divisors.repeat(np.diff(self.bounds)))

    def merged(self) -> "Sparse":
        """With the cells that share a place added up."""
        return self.times(_identity(self.width))

    def times(self, other: "Sparse") -> "Sparse":
        room = int((other.bounds.take(self.columns + 1) - other.bounds.take(self.columns)).sum())
        bounds, columns, values = (
            np.zeros_like(self.bounds),
            np.empty(room + 1, np.int32),
            np.empty(room + 1, np.float32),
        )
        scratch = np.zeros(other.width, np.int32), np.zeros(other.width, np.float32)
        _multiply(*self._arrays, *other._arrays, *scratch, bounds, columns, values)
        return Sparse(bounds, columns[: bounds[-1]], values[: bounds[-1]], other.width)

    def best(self, count: int) -> "Sparse":
        """The `count` largest positive cells of each row, largest first."""
        room = min(len(self.values), count * self.height)
        bounds, columns, values = np.zeros_like(self.bounds), np.empty(room, np.int32), np.empty(room, np.float32)
        _keep_best(*self._arrays, min(count, room), bounds, columns, values)
        return Sparse(bounds, columns[: bounds[-1]], values[: bounds[-1]], self.width)

    def find(self, wanted: "Sparse") -> Ints:
        """Which cell stands in the place of each of `wanted`, or -1."""
        cells = np.empty(len(wanted.columns), np.int32)
        _find(self.bounds, self.columns, wanted.bounds, wanted.columns, np.full(self.width, -1, np.int32), cells)
        return cells

    def at(self, wanted: "Sparse") -> Floats:
        return np.append(self.values, np.float32(0)).take(self.find(wanted))

    def dots(self, wanted: "Sparse", table: "Sparse") -> Floats:
        """For each cell of `wanted`, the product of its row here with the row of `table` that its column names."""
        products = np.empty(len(wanted.columns), np.float32)
        _dots(*self._arrays, wanted.bounds, wanted.columns, *table._arrays, np.zeros(self.width, np.float32), products)
        return products

    def to_arrays(self, name: str) -> dict[str, Array]:
        return dict(zip((f"{name}.bounds", f"{name}.columns", f"{name}.values"), self._arrays, strict=True))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str, height: int, width: int) -> "Sparse":
        """The kernels check no index, so what comes from a file is checked here."""
        bounds, columns = (arrays[f"{name}.{part}"].astype(np.int32, copy=False) for part in ("bounds", "columns"))
        values = arrays[f"{name}.values"].astype(np.float32, copy=False)
        fits = bounds.shape == (height + 1,) and columns.shape == values.shape == (bounds[-1],)
        if not fits or (np.diff(bounds, prepend=0) < 0).any() or ((columns < 0) | (columns >= width)).any():
            raise ValueError(f"the table {name} doesn't fit the others")
        return cls(bounds, columns, values, width)

    @property
    def _arrays(self) -> tuple[Ints, Ints, Floats]:
        return self.bounds, self.columns, self.values


@lru_cache(maxsize=32)
def _identity(size: int) -> Sparse:
    numbers = np.arange(size + 1, dtype=np.int32)
    return Sparse(numbers, numbers[:-1], np.ones(size, np.float32), size)


# Unsigned indices spare the inner loops Numba's test for a negative one.
_index = np.uint32


@kernel
def _append(bounds: Ints, columns: Ints, values: Floats, filled: Ints, new_columns: Ints, new_values: Floats) -> None:
    for row in range(len(filled)):
        for cell in range(bounds[row], bounds[row + 1]):
            new_columns[filled[row]], new_values[filled[row]] = columns[cell], values[cell]
            filled[row] += 1


@kernel
def _multiply(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    other_bounds: Ints,
    other_columns: Ints,
    other_values: Floats,
    last_rows: Ints,
    sums: Floats,
    new_bounds: Ints,
    new_columns: Ints,
    new_values: Floats,
) -> None:
    size = 0
    for row in range(len(bounds) - 1):
        for cell in range(bounds[row], bounds[row + 1]):
            value = values[cell]
            for link in range(_index(other_bounds[columns[cell]]), _index(other_bounds[columns[cell] + 1])):
                # No branch: the column is always written, and kept only if it is new to this row.
                column = _index(other_columns[link])
                new_columns[_index(size)] = column
                size += last_rows[column] <= row
                last_rows[column] = row + 1
                sums[column] += value * other_values[link]
        for cell in range(_index(new_bounds[row]), _index(size)):
            column = _index(new_columns[cell])
            new_values[cell], sums[column] = sums[column], 0
        new_bounds[row + 1] = size


@kernel
def _keep_best(
    bounds: Ints, columns: Ints, values: Floats, count: int, new_bounds: Ints, new_columns: Ints, new_values: Floats
) -> None:
    for row in range(len(bounds) - 1):
        start = end = np.int64(new_bounds[row])
        least = np.float32(0)
        for cell in range(_index(bounds[row]), _index(bounds[row + 1])):
            value = values[cell]
            if value > least:
                end += end - start < count
                place = end - 1
                while place > start and new_values[_index(place - 1)] < value:
                    new_values[_index(place)] = new_values[_index(place - 1)]
                    new_columns[_index(place)] = new_columns[_index(place - 1)]
                    place -= 1
                new_values[place], new_columns[place] = value, columns[cell]
                if end - start == count:
                    least = new_values[end - 1]
        new_bounds[row + 1] = end


@kernel
def _find(bounds: Ints, columns: Ints, wanted_bounds: Ints, wanted_columns: Ints, latest: Ints, cells: Ints) -> None:
    for row in range(len(bounds) - 1):
        for cell in range(_index(bounds[row]), _index(bounds[row + 1])):
            latest[_index(columns[cell])] = cell
        for wanted in range(wanted_bounds[row], wanted_bounds[row + 1]):
            found = latest[wanted_columns[wanted]]
            cells[wanted] = found if found >= bounds[row] else -1


@kernel
def _dots(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    wanted_bounds: Ints,
    wanted_columns: Ints,
    table_bounds: Ints,
    table_columns: Ints,
    table_values: Floats,
    dense: Floats,
    products: Floats,
) -> None:
    for row in range(len(bounds) - 1):
        for cell in range(_index(bounds[row]), _index(bounds[row + 1])):
            dense[_index(columns[cell])] = values[cell]
        for wanted in range(wanted_bounds[row], wanted_bounds[row + 1]):
            total, other = np.float32(0), wanted_columns[wanted]
            for cell in range(_index(table_bounds[other]), _index(table_bounds[other + 1])):
                total += dense[_index(table_columns[cell])] * table_values[cell]
            products[wanted] = total
        for cell in range(_index(bounds[row]), _index(bounds[row + 1])):
            dense[_index(columns[cell])] = 0
