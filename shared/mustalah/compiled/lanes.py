"""Short rows of floats as single values in a kernel, which the processor keeps in its vector registers.

Numba vectorises only long loops. With these, a small network runs several times faster, on any processor. Widths and
counts must be constants, and tables contiguous.
"""

from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_FLOAT, _SHORT, _INDEX = ir.FloatType(), ir.IntType(16), cgutils.int32_t
_PAIRS = 16
# How many rows of 16 running sums fit in the registers, with room for what is added. It affects speed alone.
ROWS_IN_REGISTERS = 8 if binding.get_host_cpu_features().get("avx512f") else 4


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes({width})")


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(_FLOAT, kind.width)))


class _Code:
    """Writes the instructions of one call."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, signature.args

    def cell(self, table: Any, row: Any, column: Any = None, argument: int = 0) -> Any:
        """A pointer into the table that is the call's `argument`, of one or two dimensions."""
        model, builder = self.context.data_model_manager[self.kinds[argument]], self.builder
        if self.kinds[argument].ndim > 1:
            row = builder.mul(row, self.extent(table, 1, argument))
        return builder.gep(model.get(builder, table, "data"), [row if column is None else builder.add(row, column)])

    def extent(self, table: Any, axis: int, argument: int) -> Any:
        model = self.context.data_model_manager[self.kinds[argument]]
        return self.builder.extract_value(table, [model.get_field_position("shape"), axis])

    def read(self, cell: Any, width: int) -> Any:
        vector = ir.VectorType(self.context.get_data_type(self.kinds[0].dtype), width)
        return self.builder.load(self.builder.bitcast(cell, vector.as_pointer()), align=1)

    def pick(self, lanes: Any, places: Any, more: Any = None) -> Any:
        mask = [*map(_INDEX, places)]
        return self.builder.shuffle_vector(lanes, more or lanes, ir.VectorType(_INDEX, len(mask))(mask))

    def join(self, parts: list[Any]) -> Any:
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [self.pick(one, range(2 * one.type.count), other) for one, other in pairs]
        return parts[0]

    def spread(self, value: Any, width: int) -> Any:
        return self.pick(self.builder.insert_element(ir.VectorType(_FLOAT, 1)(None), value, _INDEX(0)), [0] * width)

    def add_product(self, total: Any, one: Any, other: Any) -> Any:
        return self.builder.fadd(total, self.builder.fmul(one, other, flags=["contract"]), flags=["contract"])


def _operation(describe: Callable[..., tuple[Any, Callable[..., Any]]]) -> Any:
    """`describe` takes the arguments' types. It returns the signature, and a function from `_Code` and their values."""

    @wraps(describe)
    def typer(_: Any, *kinds: Any) -> Any:
        try:
            signature, write = describe(_, *kinds)
        except AttributeError:  # Numba also tries without the values of constants.
            return None
        return signature, lambda context, builder, called, given: write(_Code(context, builder, called), *given)

    return intrinsic(prefer_literal=True)(typer)


@_operation
def zeros(_: Any, width: Any) -> Any:
    size = width.literal_value
    return Lanes(size)(width), lambda *_: ir.VectorType(_FLOAT, size)(None)


@_operation
def load(_: Any, table: Any, row: Any, column: Any, width: Any) -> Any:
    """Part of a table of float32 or of bytes, from a cell on."""
    size = width.literal_value

    def write(code: _Code, array: Any, row: Any, column: Any, _: Any) -> Any:
        lanes = code.read(code.cell(array, row, column), size)
        convert = code.builder.sitofp if table.dtype == types.int8 else code.builder.uitofp
        return lanes if table.dtype == types.float32 else convert(lanes, ir.VectorType(_FLOAT, size))

    return Lanes(size)(table, types.intp, types.intp, width), write


@_operation
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Write to a table of float32 or int16, from a cell on."""

    def write(code: _Code, array: Any, row: Any, column: Any, values: Any) -> None:
        builder = code.builder
        values = builder.fptosi(values, ir.VectorType(_SHORT, lanes.width)) if table.dtype == types.int16 else values
        builder.store(values, builder.bitcast(code.cell(array, row, column), values.type.as_pointer()), align=1)

    return types.none(table, types.intp, types.intp, lanes), write


@_operation
def sum_rows(_: Any, table: Any, rows: Any, row: Any, count: Any, width: Any) -> Any:
    """The sum of the rows of an int8 table that `rows[row, :count]` lists. There are at most 256."""
    size, columns = width.literal_value, range(count.literal_value)

    def write(code: _Code, table: Any, listed: Any, row: Any, *_: Any) -> Any:
        builder, parts = code.builder, []
        for column in columns:
            wanted = builder.sext(builder.load(code.cell(listed, row, row.type(column), 1)), row.type)
            parts.append(builder.sext(code.read(code.cell(table, wanted), size), ir.VectorType(_SHORT, size)))
        return builder.sitofp(reduce(builder.add, parts), ir.VectorType(_FLOAT, size))

    return Lanes(size)(table, rows, types.intp, count, width), write


@_operation
def prefetch(_: Any, table: Any, row: Any) -> Any:
    """Start fetching a row of any table from memory, without waiting for it."""

    def write(code: _Code, table: Any, row: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(code.builder.module, kind, "llvm.prefetch.p0")
        cell = code.builder.bitcast(code.cell(table, row), cgutils.voidptr_t)
        code.builder.call(function, [cell, _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.none(table, types.intp), write


@_operation
def add_scaled(_: Any, total: Any, scale: Any, lanes: Any) -> Any:
    """`total + scale * lanes`"""
    signature = total(total, types.float32, lanes)
    return signature, lambda code, sums, by, row: code.add_product(sums, code.spread(by, total.width), row)


@_operation
def add_product(_: Any, total: Any, one: Any, other: Any) -> Any:
    """`total + one * other`"""
    return total(total, one, other), _Code.add_product


@_operation
def add_outer(_: Any, totals: Any, table: Any, start: Any, last: Any, column: Any, lanes: Any) -> Any:
    """Add `table[min(start + n, last), column] * lanes` to each part `n` of `totals`, of which there are 2, 4 or 8."""
    width, count = lanes.width, totals.width // lanes.width

    def write(code: _Code, sums: Any, table: Any, start: Any, last: Any, column: Any, weights: Any) -> Any:
        builder, parts = code.builder, []
        for side in range(count):
            row = builder.add(start, start.type(side))
            row = builder.select(builder.icmp_signed("<", row, last), row, last)
            parts.append(code.spread(builder.load(code.cell(table, row, column, 1)), width))
        return code.add_product(sums, code.join(parts), code.pick(weights, [*range(width)] * count))

    return totals(totals, table, types.intp, types.intp, types.intp, lanes), write


@_operation
def multiply(_: Any, values: Any, weights: Any, count: Any, width: Any) -> Any:
    """The product of two int16 matrices, row after row. `values` has 2, 4 or 8 rows, and no sum may overflow int32.

    `weights` has its rows interleaved in pairs, since processors multiply and add two such numbers in one step.
    """
    rows, size = count.literal_value, width.literal_value
    wide = ir.VectorType(_INDEX, 2 * _PAIRS)

    def write(code: _Code, values: Any, weights: Any, *_: Any) -> Any:
        builder, whole = code.builder, cgutils.intp_t
        cells = [(row, column) for row in range(rows) for column in range(0, 2 * size, 2 * _PAIRS)]
        totals = [cgutils.alloca_once_value(builder, ir.VectorType(_INDEX, _PAIRS)(None)) for _ in cells]
        with cgutils.for_range(builder, code.extent(weights, 0, 1)) as loop:
            for total, (row, column) in zip(totals, cells, strict=True):
                pair = code.read(code.cell(values, whole(row), builder.shl(loop.index, whole(1))), 2)
                pairs = code.pick(builder.bitcast(pair, ir.VectorType(_INDEX, 1)), [0] * _PAIRS)
                other = code.read(code.cell(weights, loop.index, whole(column), 1), 2 * _PAIRS)
                products = builder.mul(
                    builder.sext(builder.bitcast(pairs, other.type), wide), builder.sext(other, wide)
                )
                sums = builder.add(*(code.pick(products, range(side, 2 * _PAIRS, 2)) for side in range(2)))
                builder.store(builder.add(builder.load(total), sums), total)
        return code.join([builder.sitofp(builder.load(total), ir.VectorType(_FLOAT, _PAIRS)) for total in totals])

    return Lanes(rows * size)(values, weights, count, width), write


@_operation
def at_least(_: Any, lanes: Any, floor: Any) -> Any:
    def write(code: _Code, values: Any, floor: Any) -> Any:
        floors = code.spread(floor, lanes.width)
        return code.builder.select(code.builder.fcmp_ordered(">", values, floors), values, floors)

    return lanes(lanes, types.float32), write


@_operation
def repeat(_: Any, lanes: Any, count: Any) -> Any:
    places = [*range(lanes.width)] * count.literal_value
    return Lanes(len(places))(lanes, count), lambda code, values, _: code.pick(values, places)


@_operation
def sum_parts(_: Any, lanes: Any, count: Any) -> Any:
    """A tuple of the sums of so many equal parts, whose width is a power of 2."""
    size = count.literal_value

    def write(code: _Code, values: Any, _: Any) -> Any:
        while (width := values.type.count) > size:
            values = code.builder.fadd(*(code.pick(values, range(side, width, 2)) for side in range(2)))
        return cgutils.pack_array(code.builder, [code.builder.extract_element(values, _INDEX(n)) for n in range(size)])

    return types.UniTuple(types.float32, size)(lanes, count), write
