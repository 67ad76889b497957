"""Short rows of floats as single values in a kernel, which the processor keeps in its vector registers.

Numba vectorises only long loops. With these, a small network runs several times faster, on any processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes({width})")


register_model(Lanes)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(ir.FloatType(), kind.width))
)


def _row(context: Any, builder: Any, table_type: Any, table: Any, row: Any, width: int) -> Any:
    """A pointer to a row of a contiguous table that is `width` wide."""
    data = context.make_array(table_type)(context, builder, table).data
    start = builder.gep(data, [builder.mul(row, row.type(width))])
    return builder.bitcast(start, ir.VectorType(context.get_data_type(table_type.dtype), width).as_pointer())


def _load(_: Any, table: Any, row: Any, width: Any) -> Any:
    """A row of a float32 or int8 table. `width` is a constant, and the row isn't negative."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        lanes = builder.load(_row(context, builder, table, given[0], given[1], width.literal_value), align=1)
        is_float = table.dtype == types.float32
        return lanes if is_float else builder.sitofp(lanes, context.get_value_type(signature.return_type))

    return (Lanes(width.literal_value)(table, types.intp, width), build) if isinstance(width, types.Literal) else None


def _store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Write a row of a float32 table."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], _row(context, builder, table, given[0], given[1], lanes.width), align=1)

    return types.none(table, types.intp, lanes), build


def _add_scaled(_: Any, total: Any, scale: Any, lanes: Any) -> Any:
    """`total + scale * lanes`"""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        vector = given[0].type
        first = builder.insert_element(vector(None), given[1], cgutils.int32_t(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, total.width)(None))
        return builder.fadd(given[0], builder.fmul(spread, given[2], flags=["contract"]), flags=["contract"])

    return total(total, types.float32, lanes), build


load, store, add_scaled = (intrinsic(prefer_literal=True)(function) for function in (_load, _store, _add_scaled))
