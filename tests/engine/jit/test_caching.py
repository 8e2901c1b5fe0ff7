import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType

import pytest

from crenel.engine.ecs import Kernel, World, helper
from crenel.engine.jit import caching

BUMP = "@helper\ndef bump(x):\n    return x + {}\n"
ADD = "@kernel\ndef run(x):\n    return x + 1\n"

# The module `far`, with a place for a number; and a module whose `run(1)` gives one more than that number.
WAYS_TO_REACH_A_NUMBER = {
    "imported helper": (BUMP, "from far import bump", "bump(x)"),
    "helper of a module": (BUMP, "import far", "far.bump(x)"),
    "constant of a module": ("N = {}", "import far", "x + far.N"),
    "module of a module": ("N = {}\nimport far as again", "import far", "x + far.again.N"),
    "module as an argument": ("N = {}", "import far\n@helper\ndef read(m):\n    return m.N", "x + read(far)"),
    "long array": ("A = np.zeros(5000, int)\nA[2500] = {}", "import far", "x + far.A[2500]"),
    "member of an enum": ("class E(IntEnum):\n    A = {}", "import far", "x + far.E.A.value"),
    "named tuple": ("class P(NamedTuple):\n    a: int\nONE = P({})", "import far", "x + far.ONE.a"),
    "ragged tuple": ("T = ('a', (1.5, {}))", "from far import T", "x + T[1][1]"),
    "string": ("S = 'a' * {}", "from far import S", "x + len(S)"),
    "default": ("@helper\ndef bump(x, n={}):\n    return x + n", "import far", "far.bump(x)"),
    "closure": ("bump = (lambda n: helper(lambda x: x + n))({})", "import far", "far.bump(x)"),
    "nested function": ("N = {}", "from far import N", "(lambda y: y + N)(x)"),
    "tuple of helpers": (BUMP + "ALL = (bump, bump)", "from far import ALL", "ALL[1](x)"),
    "Numba's own": ("import numba\n" + BUMP.replace("helper", "numba.njit"), "import far", "far.bump(x)"),
}


def compiled_files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("kernels/*")}


@pytest.mark.filterwarnings("ignore:First-class function")
@pytest.mark.parametrize(("far", "imports", "expression"), WAYS_TO_REACH_A_NUMBER.values(), ids=WAYS_TO_REACH_A_NUMBER)
def test_a_kernel_is_compiled_again_when_what_it_uses_changes_and_only_then(load, tmp_path, far, imports, expression):
    def run(number):
        load(far.format(number), "far")
        return load(f"{imports}\n@kernel\ndef run(x):\n    return {expression}").run(1)

    assert (run(1), run(200)) == (2, 201)
    files = compiled_files(tmp_path)
    assert (run(1), run(200)) == (2, 201)
    assert len(files) == 2
    assert compiled_files(tmp_path) == files


def test_a_helper_that_was_compiled_before_a_constant_changed_is_compiled_again(load):
    far = load("N = 1\n@helper\ndef bump(x):\n    return x + N", "far")
    for far.N in (1, 200):
        assert load("import far\n@kernel\ndef run(x):\n    return far.bump(x)").run(1) == 1 + far.N


def test_the_order_of_a_named_tuples_fields_counts(load):
    for fields, expected in (("a b", 1), ("b a", 2), ("a b", 1)):
        plugin = load(
            f"Pair = NamedTuple('Pair', [(name, int) for name in {fields!r}.split()])\n"
            "@kernel\ndef run(pair: Pair) -> int:\n    return pair.a"
        )
        world = World(10, 1)
        world.provide(plugin.Pair, pair := plugin.Pair(1, 2))
        assert plugin.run(pair) == plugin.run.unchecked(pair) == world.call(plugin.run) == expected
        world.close()


@pytest.mark.parametrize("names", [{}, {"__name__": "plugin"}, {"__name__": "no_such_module"}])
def test_generated_functions_that_share_their_code_keep_their_own_globals(load, names):
    pattern = load("def run(x):\n    return step(x)").run
    for number in (1, 200, 1):
        step = helper(load(BUMP.format(number), "far").bump)
        assert Kernel(FunctionType(pattern.__code__, {**names, "step": step}))(1) == 1 + number


def test_threads_can_compile_at_once(load, tmp_path):
    kernels = [load(ADD.replace("1", str(number)), f"plugin{number}").run for number in range(4)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda run: run.unchecked(10), kernels * 2)) == [10, 11, 12, 13] * 2
    assert len(compiled_files(tmp_path)) == 4


def test_a_damaged_file_is_made_anew(load, tmp_path):
    load(ADD).run(1)
    (path,) = compiled_files(tmp_path)
    path.write_bytes(half := path.read_bytes()[:500])
    assert load(ADD).run(1) == 2
    assert path.read_bytes() != half


def test_a_cache_that_cannot_be_written_is_named(load, tmp_path, caplog):
    caching._warn_once.cache_clear()
    (tmp_path / "kernels").write_text("a file in the way")
    assert load(ADD).run(1) == 2
    assert f"{tmp_path / 'kernels'}: cannot be written" in caplog.text


def test_another_process_compiles_nothing(tmp_path):
    (program := tmp_path / "program.py").write_text(
        "import math, numba, numpy as np\nfrom crenel.engine.ecs import kernel, random_signed\n"
        "@numba.njit(_nrt=True)\ndef allocate(n):\n    return np.ones(n).sum()\n"
        "@kernel\ndef run(x):\n    print(allocate(x), math.exp(x), (lambda: random_signed(1, 2, 3, x))())\n"
        "run(3)"
    )
    first, second = (
        subprocess.run(
            [sys.executable, program],
            env=os.environ | {"PYTHONHASHSEED": seed, "XDG_CACHE_HOME": str(tmp_path)},
            capture_output=True,
            check=True,
        )
        for seed in "12"
    )
    assert (second.stdout, second.stderr) == (first.stdout, b"")
