"""Numba's compiler, less the work that strict kernels don't need. They compile in half the time, and run faster."""

from typing import Any

from numba import types
from numba.core import cgutils, codegen, compiler, compiler_machinery, lowering, typed_passes, untyped_passes

# For array expressions, inner functions, `literal_unroll`, `with` and parallel loops.
_UNUSED_PASSES = (
    untyped_passes.WithLifting, untyped_passes.FindLiterallyCalls, untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass, untyped_passes.InlineInlinables, typed_passes.NopythonRewrites,
    typed_passes.InlineOverloads, typed_passes.DumpParforDiagnostics, untyped_passes.InlineClosureLikes,
)  # fmt: skip


class _PlainIndexing(lowering.Lower):  # type: ignore[misc]
    """Reads and writes a number in a contiguous array by its address, with no test for a negative index."""

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (address := self._address(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        dtype = self.typeof(value.name).dtype
        return self.context.cast(self.builder, self.context.unpack_value(self.builder, dtype, address), dtype, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        if (address := self._address(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        dtype = self.typeof(target_var.name).dtype
        value = self.context.cast(self.builder, self.loadvar(value_var.name), self.typeof(value_var.name), dtype)
        return self.context.pack_value(self.builder, dtype, value, address)

    def _address(self, array_var: Any, index_var: Any) -> Any:
        array, index, builder = self.typeof(array_var.name), self.typeof(index_var.name), self.builder
        kinds = list(index) if isinstance(index, types.BaseTuple) else [index]
        if not (isinstance(array, types.Array) and array.layout == "C" and array.ndim == len(kinds)):
            return None
        if not all(isinstance(kind, types.Integer) for kind in kinds):
            return None
        model, struct, given = (
            self.context.data_model_manager[array],
            *map(self.loadvar, (array_var.name, index_var.name)),
        )
        places = cgutils.unpack_tuple(builder, given) if isinstance(index, types.BaseTuple) else [given]
        offset, *inner = (self.context.cast(builder, *pair, types.intp) for pair in zip(places, kinds, strict=True))
        for axis, place in enumerate(inner, 1):
            size = builder.extract_value(struct, [model.get_field_position("shape"), axis])
            offset = builder.add(builder.mul(offset, size, flags=["nsw"]), place, flags=["nsw"])
        return builder.gep(model.get(builder, struct, "data"), [offset], inbounds=True)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Optimised once. Numba's two earlier rounds only prepare for removing reference counts."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # Vectorised loops take long to compile, and gather rows slowly. Kernels ask for vectors with `lanes`.
        manager, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        manager.run(self._final_module, builder)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "strict_lowering"
    lowering_class = _PlainIndexing

    def run_pass(self, state: Any) -> Any:
        state.library = _Library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.flags.noalias = True
        return super().run_pass(state)


class StrictCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps = [(step, name) for step, name in manager.passes if step not in _UNUSED_PASSES]
        manager.passes = [(_Lowering if step is typed_passes.NativeLowering else step, name) for step, name in steps]
        manager.finalize()
        return [manager]
