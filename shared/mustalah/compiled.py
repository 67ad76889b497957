"""Numba with the options that every hot loop shares.

A kernel is compiled once per argument types, so pass writable, contiguous arrays of fixed dtypes. Kernels are scalar
loops over arrays that the caller allocates: array expressions, sorting and typed containers are slow to compile, and
the first run after installing waits for that.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. It has no Python wrapper and allocates nothing."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, **options)(function))
