import os

import pytest

from tests.processes import copy_package, run_python

WHITE = "segedu.rgb_to_lab([255, 255, 255], backend='numba')[0]"
REPORT = f"""
import segedu
from segedu.runtime import progress
stages = set()
with progress.listen(lambda stage, done, total: stages.add(stage)):
    print({WHITE}, "compiled" if progress.COMPILING in stages else "cached")
"""
EDIT_A_FORMULA = """
from pathlib import Path
path = Path("segedu/color/reference.py")
path.write_bytes(path.read_bytes().replace(b"116 * fy - 16", b"116 * fy - 15.0"))
"""


@pytest.fixture(scope="module", params=["NUMBA_CPU_NAME=generic", "NUMBA_BOUNDSCHECK=1"])
def tour(request, tmp_path_factory):
    """Compare the backends from an empty cache. Give the kernels left out, and that cache."""
    (name, value), cache = request.param.split("="), tmp_path_factory.mktemp("cache")
    code = "from tests.runtime import tour; print(*tour.kernels_missed_by(tour.compare_backends))"
    return run_python(code, NUMBA_CACHE_DIR=cache, **{name: value}).split(), cache


def test_every_kernel_agrees_with_its_reference(tour):
    missed, _ = tour
    assert missed == [], "add a call that reaches these kernels to tour.compare_backends"


def test_no_two_versions_of_a_kernel_share_a_cache_file(tour):
    """numba numbers the versions without a lock, so two processes could swap their machine code."""
    _, cache = tour
    assert list(cache.rglob("*.1.nbc"))
    assert [path.name for path in cache.rglob("*.2.nbc")] == []


def test_bounds_checks_reach_inside_inlined_loads_and_stores():
    code = """
        import numpy as np
        from segedu.runtime.fast.compiling import inline, kernel
        from segedu.runtime.fast.lanes import LANES, load, store

        @inline
        def copy_lanes(rows, source, target):
            store(rows, (0, target), load(rows, (0, source)))

        @kernel
        def copy(rows, source, target):
            copy_lanes(rows, source, target)

        for columns in (4, 4), (5, 0), (0, 5), (-1, 0):
            try:
                copy(np.zeros((3, LANES + 4))[1:], *columns)
                print("ran")
            except IndexError:
                print("caught")
    """
    assert run_python(code, NUMBA_BOUNDSCHECK=1).split() == ["ran", "caught", "caught", "caught"]


def test_cached_code_is_used_until_an_inlined_formula_changes(tmp_path):
    copy_package(tmp_path)
    assert run_python(REPORT, tmp_path) == "100.0 compiled"
    assert run_python(REPORT, tmp_path) == "100.0 cached"
    run_python(EDIT_A_FORMULA, tmp_path)
    assert run_python(REPORT, tmp_path) == "101.0 compiled"


def test_a_process_that_outlives_an_upgrade_leaves_no_stale_code_behind(tmp_path):
    copy_package(tmp_path)
    run_python(f"import segedu\n{EDIT_A_FORMULA}\n{WHITE}", tmp_path)
    assert run_python(REPORT, tmp_path).startswith("101.0")


def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    # Permissions do not bind root, but nobody can make a folder where a file stands.
    package = copy_package(tmp_path)
    for folder in [path.parent for path in package.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], package / "__pycache__")
    for _ in range(2):
        assert run_python(REPORT, tmp_path, **homes) == "100.0 compiled"


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file sizes")
def test_kernels_run_on_a_full_disk(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run_python(limit + REPORT, NUMBA_CACHE_DIR=tmp_path, PYTHONDONTWRITEBYTECODE=1) == "100.0 compiled"


@pytest.mark.parametrize(
    "damage", [lambda data: data[:4096] + bytes(4096) + data[8192:], lambda data: data[:9]]
)
def test_a_damaged_cache_file_is_compiled_again_and_mended(damage, tmp_path):
    run_python(REPORT, NUMBA_CACHE_DIR=tmp_path)
    (path,) = tmp_path.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert [run_python(REPORT, NUMBA_CACHE_DIR=tmp_path) for _ in range(2)] == [
        "100.0 compiled",
        "100.0 cached",
    ]
