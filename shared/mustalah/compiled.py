"""Numba with the options that every hot loop shares.

A kernel is compiled once per argument types, so pass writable, contiguous arrays of fixed dtypes. Kernels are scalar
loops over arrays that the caller allocates: array expressions, sorting and typed containers are slow to compile, and
the first run after installing waits for that.
"""

import importlib
import logging
import sys
from collections.abc import Callable
from typing import TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. It has no Python wrapper and allocates nothing."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, **options)(function))


class _FirstRunNotice(event.Listener):  # type: ignore[misc]
    """Says once why the process is slow to answer."""

    given = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.given and compilation.data["dispatcher"].py_func.__module__.startswith("mustalah."):
            self.given = True
            logging.getLogger("mustalah").warning("Compiling Mustalah for this machine. Later runs will start at once.")

    def on_end(self, compilation: event.Event) -> None:
        pass


def _spare_scipy() -> None:
    """Numba imports scipy.linalg only to see if np.convolve can use it. That would be a fifth of every start-up."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]


_spare_scipy()
event.register("numba:compile", _FirstRunNotice())
