"""NumPy columns, and their MessagePack form for batches that travel between processes."""

import math
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Letters = NDArray[np.uint16]
Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float32]
Array = NDArray[Any]

Value = TypeVar("Value")

_CACHE_LINE, _HUGE_PAGE = 64, 2 << 20


def pack(value: object) -> bytes:
    """Serialise structs, containers and arrays."""
    return msgspec.msgpack.encode(value, enc_hook=_describe_array)


def unpack(data: bytes, kind: type[Value]) -> Value:
    """Read what `pack` wrote, checking it against `kind`."""
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_rebuild_array)


def owners(bounds: Array) -> Ints:
    """For rows cut into groups at `bounds`, the group of each row."""
    return np.arange(len(bounds) - 1, dtype=np.int32).repeat(bounds[1:] - bounds[:-1])


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All the numbers of each range, end to end, and the range that each came from."""
    sizes = ends - starts
    sources = np.arange(len(sizes)).repeat(sizes)
    return np.arange(len(sources)) + (ends - sizes.cumsum())[sources], sources


def lookup_table(values: Array, padding: int = 0) -> Array:
    """A contiguous copy to be read at random, with `padding` more rows of zeros.

    A large one fills whole huge pages, which NumPy asks the system for. Finding a small page costs as much as the read.
    """
    shape = (len(values) + padding, *values.shape[1:])
    size = values.itemsize * math.prod(shape)
    boundary = _HUGE_PAGE if size >= _HUGE_PAGE // 4 else _CACHE_LINE
    memory = np.zeros((-(-size // boundary) + 1) * boundary, np.uint8)
    start = -memory.ctypes.data % boundary
    table = memory[start : start + size].view(values.dtype).reshape(shape)
    table[: len(values)] = values
    return table


def _describe_array(array: object) -> object:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"cannot pack {type(array).__name__}")
    return array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _rebuild_array(_kind: type, described: Any) -> Array:
    dtype, shape, data = described
    # The copy is writable: read-only arrays would make Numba compile every kernel a second time.
    return np.frombuffer(data, dtype).reshape(shape).copy()
