"""What we use of Numba and it does not promise. After an upgrade, these name what broke."""

import ast
import inspect
import random

import numba
import pytest
from numba import types
from numba.core import (
    callconv,
    cgutils,
    codegen,
    compiler,
    ir_utils,
    lowering,
    serialize,
    typed_passes,
)
from numba.core.dispatcher import Dispatcher

from kernels.compiler.jit import address_of, subroutine, uncached
from kernels.compiler.operations import operations_in
from kernels.compiler.pipelines import ScalarCompiler
from tests.support.places import ROOT


def double(number):
    return 2 * number


def takes(function):
    return list(inspect.signature(function).parameters)


def test_the_disk_cache_can_be_given_our_own_files():
    """For kernels/compiler/cache.py."""
    dispatcher = numba.njit(double)
    dispatcher.enable_caching()
    cache = dispatcher._cache
    assert "double" in cache._impl.filename_base
    assert takes(cache._load_overload) == takes(cache.load_overload)
    assert (takes(cache._cache_file.load), takes(cache._cache_file.save)) == (
        ["key"],
        ["key", "data"],
    )
    signature, processor, _ = cache._index_key((types.int64,), dispatcher.targetctx.codegen())
    assert (signature, len(processor)) == ((types.int64,), 3)
    assert isinstance(serialize.dumps(double), bytes)


def test_compiled_code_has_an_address():
    """For `address_of` in kernels/compiler/jit.py."""
    assert address_of(uncached(double, types.int64(types.int64))) > 0


def test_a_helper_can_be_linked_without_machine_code_of_its_own():
    """For kernels/compiler/pipelines.py and helpers.py."""
    for step in ("_optimize_final_module", "_finalize_final_module", "_ensure_finalized"):
        assert takes(getattr(codegen.JITCodeLibrary, step)) == ["self"]

    @subroutine
    def halve(number):
        if number % 2:
            raise ValueError("odd")
        return number // 2

    caller = uncached(lambda number: halve(number) + 1)
    assert caller(8) == 5
    with pytest.raises(ValueError, match="odd"):
        caller(7)


def test_loops_can_be_left_unvectorised():
    """For `ScalarCompiler` in kernels/compiler/pipelines.py."""

    def add_up(numbers):
        whole = 0
        for index in range(len(numbers)):
            whole += numbers[index]
        return whole

    arguments = (types.int64[::1],)
    usual, scalar = (
        uncached(add_up, arguments, **options).inspect_llvm(arguments)
        for options in ({}, {"pipeline_class": ScalarCompiler})
    )
    assert "add <" in usual
    assert "add <" not in scalar


def test_reference_counting_can_be_switched_off():
    """For `_nrt` in kernels/compiler/jit.py."""
    with pytest.raises(numba.errors.NumbaRuntimeError, match="NRT required"):
        uncached(lambda size: len([size] * size), types.int64(types.int64))


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        *(
            (cgutils, name)
            for name in ("false_bit", "if_unlikely", "memset", "pack_array", "raw_memcpy")
        ),
        *(
            (callconv.CPUCallConv, name)
            for name in ("call_function", "get_function_type", "return_status_propagate")
        ),
    ],
)
def test_the_code_generator_has(owner, name):
    """For kernels/compiler/intrinsics.py."""
    assert hasattr(owner, name)


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        *((compiler.CompileResult, name) for name in ("_reduce", "_rebuild")),
        (compiler.CompilerBase, "compile_extra"),
        (codegen.JITCodeLibrary, "_optimize_functions"),
        (codegen.JITCPUCodegen, "_function_pass_manager"),
        (Dispatcher, "get_call_template"),
        (codegen.JITCodeLibrary, "has_dynamic_globals"),
        (codegen, "get_host_cpu_features"),
        (typed_passes.NativeLowering, "lowering_class"),
        (ir_utils, "has_no_side_effect"),
        *((lowering.Lower, name) for name in ("pre_lower", "pre_block", "lower_inst", "_cast_var")),
    ],
)
def test_the_compiler_has(owner, name):
    """For user_rules.py, helpers.py, pipelines.py, guards.py and lanes.py in kernels/compiler/."""
    assert hasattr(owner, name)


def test_a_typed_function_names_its_operations():
    """For kernels/compiler/operations.py, which reads `fn` of an operator and `typing_key`."""
    dispatcher = numba.njit(lambda number: [abs(number)].count(1) in (number, 2))
    dispatcher.compile((types.int64,))
    typed = dispatcher.overloads[types.int64,].type_annotation
    names = {each.name for _, each in operations_in(typed.blocks, typed.typemap)}
    assert names == {"abs", "build_list", ".count", "contains"}


def test_code_that_draws_random_numbers_names_their_state():
    """For `compile_user_player` in kernels/compiler/user_players.py."""
    dispatcher = numba.njit(lambda: random.random())
    dispatcher.compile(())
    assert "_random_state" in dispatcher.inspect_llvm(())


def test_only_the_compiler_folder_imports_the_insides():
    importers = set()
    for package in ("analyzer", "kernels", "reports"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    stem = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                    names = [stem + alias.name for alias in node.names]
                    if any(
                        name.startswith(("numba.core", "numba.np", "llvmlite")) for name in names
                    ):
                        importers.add(path.parent.relative_to(ROOT).as_posix())
    assert importers == {"kernels/compiler"}
