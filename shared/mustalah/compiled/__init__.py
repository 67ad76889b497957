"""Numba with the options that every hot loop shares.

A kernel is compiled once per argument types, so pass writable, contiguous arrays of fixed dtypes. Kernels are scalar
loops over arrays that the caller allocates: array expressions, sorting and typed containers are slow to compile, and
the first run after installing waits for that.
"""

import importlib
import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba.core import caching, event

from mustalah.compiled.pipeline import StrictCompiler

Function = TypeVar("Function", bound=Callable[..., object])

_KERNEL = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SUBROUTINE = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    _spare_scipy()
    return cast(Function, numba.njit(cache=True, **_KERNEL)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. It has no Python wrapper and allocates nothing."""
    return cast(Function, numba.njit(_nrt=False, **_SUBROUTINE)(function))


def strict_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, never indexes from the end, and writes to no array that overlaps another.

    It compiles, loads and runs faster for that. Only Python may call it. Its loops are vectorised only with `lanes`.
    """
    dispatcher = numba.njit(_nrt=False, pipeline_class=StrictCompiler, **_KERNEL)(function)
    dispatcher._cache = _StrictCache(function)
    return cast(Function, dispatcher)


def strict_subroutine(function: Function) -> Function:
    """A subroutine under the same rules."""
    dispatcher = numba.njit(_nrt=False, pipeline_class=StrictCompiler, **_SUBROUTINE)(function)
    # Numba would compile it again for each constant that it is given. Inlining makes as much of those.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: resolve(tuple(map(numba.types.unliteral, given)), named)
    return cast(Function, dispatcher)


class _MachineCode(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Numba also keeps bitcode for other kernels to inline, and reading that would be half of loading a kernel."""

    def reduce(self, compiled: Any) -> Any:
        (name, kind, (code, _)), *rest = super().reduce(compiled)
        return (name, kind, (code, binding.parse_assembly("").as_bitcode())), *rest

    def rebuild(self, context: Any, payload: Any) -> Any:
        function = payload[1]
        context.codegen()._engine._defined_symbols |= {function.mangled_name, function.llvm_cpython_wrapper_name}
        return super().rebuild(context, payload)


class _StrictCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _MachineCode

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, a quarter of a start-up, for a runtime that isn't used."""
        with self._guard_against_spurious_io_errors():
            if (found := self._load_overload(signature, context)) is None:
                _spare_scipy()
            return found

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _stamp(self._py_func)


@cache
def _stamp(function: Any) -> float:
    """Changes with the files of the subroutines that a function calls. Numba watches only a kernel's own."""
    used = (function.__globals__.get(name) for name in function.__code__.co_names)
    called = [one.py_func for one in used if isinstance(one, numba.core.dispatcher.Dispatcher)]
    return sum(_stamp(one) + Path(one.__code__.co_filename).stat().st_mtime for one in called)


class _FirstRunNotice(event.Listener):  # type: ignore[misc]
    """Says once why the process is slow to answer."""

    given = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.given and compilation.data["dispatcher"].py_func.__module__.startswith("mustalah."):
            self.given = True
            logging.getLogger("mustalah").warning("Compiling Mustalah for this machine. Later runs will start at once.")

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache
def _spare_scipy() -> None:
    """Numba imports scipy.linalg only to see if np.convolve can use it. That would be a fifth of every start-up."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]


event.register("numba:compile", _FirstRunNotice())
