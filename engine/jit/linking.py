"""How a kernel and the helpers that it calls become one piece of machine code.

Numba would optimize and assemble each helper by itself, with a copy of all that it calls. Here a helper is only tidied
until a kernel needs it, and LLVM then optimizes the whole once.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

_MOST_INLINED = 6000  # instructions. Beside the work of a larger helper, a call costs next to nothing


class KernelLibrary(JITCodeLibrary):
    """It leaves out the rounds of optimizing that serve to prune reference counts."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and not function.is_declaration:
                function.linkage = "internal"  # a helper, which LLVM may then drop once it is inlined
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class HelperLibrary(KernelLibrary):
    """The code of one helper. It is joined with that of its callees only when a kernel asks for it."""

    inlined_size = 0
    """The instructions that each call to it adds to the caller, or 0 if it is too large to inline."""

    def add_ir_module(self, ir_module: Any) -> None:
        defined = [function for function in ir_module.functions if function.blocks]
        size = sum(len(block.instructions) for function in defined for block in function.blocks)
        size += sum(one.inlined_size for one in self._linking_libraries if isinstance(one, HelperLibrary))
        if size <= _MOST_INLINED:
            self.inlined_size = size
            for function in defined:
                function.attributes.add("alwaysinline")
        super().add_ir_module(ir_module)

    def _optimize_functions(self, ll_module: Any) -> None:
        super()._optimize_functions(ll_module)
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(ll_module, self._codegen._pass_builder())

    def finalize(self) -> None:
        """Numba looks for its variables in machine code, so those alone are assembled."""
        self._finalized, self._own_module = True, self._final_module
        variables = [one.name for one in self._own_module.global_variables if "NumbaEnv" in one.name]
        self._final_module = llvm.parse_assembly("".join(f'@"{name}" = common global i8* null\n' for name in variables))
        self._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        module = self._own_module.clone()
        for library in self._callees():
            is_helper = isinstance(library, HelperLibrary)
            module.link_in(library._own_module if is_helper else library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module

    def _callees(self) -> list[Any]:
        """Each library that it calls, at any depth, once."""
        found = list(dict.fromkeys(self._linking_libraries))
        for library in found:
            if isinstance(library, HelperLibrary):
                found += [one for one in dict.fromkeys(library._linking_libraries) if one not in found]
        return found
