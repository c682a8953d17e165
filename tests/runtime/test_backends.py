"""What ``backend="auto"`` chooses, and what it survives. Each test needs a process of its own."""

import os

import pytest

from tests.processes import run_python
from tests.runtime.tour import fingerprint

EAGER = "from segedu.runtime import ledger; ledger.allowance = lambda *_: 0"  # always try numba
IS_LOADED = "'numba' in sys.modules"


@pytest.mark.parametrize(
    ("prelude", "setting", "cause"),
    [
        ("import sys; sys.modules['numba'] = sys.modules['llvmlite'] = None", {}, "numba does not import"),
        ("", {"NUMBA_DISABLE_JIT": 1}, "NUMBA_DISABLE_JIT"),
    ],
    ids=["missing", "disabled"],
)
def test_without_numba_everything_runs_on_the_reference(prelude, setting, cause):
    code = f"""
        {prelude}
        import segedu
        {EAGER}
        from tests.runtime.tour import fingerprint
        print(fingerprint(backend="auto"))
        print(segedu.luminance([[7]]).item(), segedu.lloyd([0, 2], [0]).inertia, segedu.get_threads())
        print(segedu.slic([[0, 9]])._repr_png_()[1:4].decode())
        try:
            segedu.slic([[0]], backend="numba")
        except ImportError as error:
            print(error)
    """
    *answers, message = run_python(code, **setting).splitlines()
    assert answers == [fingerprint(backend="numba"), "7.0 2.0 1", "PNG"]
    assert cause in message and "backend='auto'" in message


@pytest.mark.parametrize(
    "sabotage",
    [
        "from segedu.runtime.fast import compiling; compiling.OPTIONS['renamed_option'] = True",
        "import numba.extending; del numba.extending.lower_builtin",
    ],
    ids=["option", "import"],
)
def test_a_numba_that_cannot_compile_leaves_auto_working_and_saying_why(sabotage, tmp_path):
    code = f"""
        import warnings, segedu
        {sabotage}
        {EAGER}
        from tests.runtime.tour import fingerprint
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            print(fingerprint(backend="auto"), *(warning.message for warning in said), sep="\\n")
    """
    answer, warning = run_python(code, NUMBA_CACHE_DIR=tmp_path).splitlines()
    assert answer == fingerprint(backend="reference")
    assert "slow" in warning and "cannot compile" in warning


def test_a_small_first_call_and_its_pictures_leave_numba_alone(tmp_path):
    code = f"""
        import sys, segedu
        from tests.runtime.tour import ALGORITHMS
        photo = segedu.sample("chelsea")[::2, ::2]
        for algorithm in *ALGORITHMS, segedu.merge_regions:
            result = algorithm(photo[::2, ::2])
            result.mean_colors(), result.largest(), result._repr_png_()
        print({IS_LOADED})
    """
    assert run_python(code, NUMBA_CACHE_DIR=tmp_path) == "False"


LUMINANCE = """
    import itertools, sys, time, numpy, segedu
    time.perf_counter = itertools.count(step={seconds}).__next__  # so each call seems to take that long
    for count in range(1, {most} + 1):
        segedu.luminance(numpy.zeros((2, 2), numpy.uint8))
        if 'numba' in sys.modules:
            break
    print(count if 'numba' in sys.modules else "never")
"""


def calls_until_compiled(cache, seconds, most=1000):
    return run_python(LUMINANCE.format(seconds=seconds, most=most), NUMBA_CACHE_DIR=cache)


def test_small_calls_switch_once_they_have_lost_the_price_of_compiling_or_of_loading(tmp_path):
    assert calls_until_compiled(tmp_path, 0.05) == "12"  # 0.42 s to load numba, and 0.1 s to compile
    assert calls_until_compiled(tmp_path, 0.05) == "10"


def test_time_lost_in_earlier_processes_counts(tmp_path):
    assert calls_until_compiled(tmp_path, 0.6, most=1) == "never"
    assert calls_until_compiled(tmp_path, 0.05) == "10"


def test_a_reference_that_runs_far_longer_than_expected_is_given_up(tmp_path):
    code = f"""
        import itertools, sys, time, segedu
        time.perf_counter = itertools.count(step=1).__next__
        print(segedu.lloyd([0, 2, 9], [0, 2]).labels, {IS_LOADED})
    """
    assert run_python(code, NUMBA_CACHE_DIR=tmp_path) == "[0 0 1] True"


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
@pytest.mark.parametrize("moment", ["'numba.core.types' in sys.modules", "compiling.is_set()"])
def test_ctrl_c_during_the_first_call_stops_it_and_spoils_nothing(moment, tmp_path):
    code = f"""
        import os, signal, sys, threading, time, segedu
        from segedu.runtime import progress

        def interrupt():
            while not {moment}:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        compiling = threading.Event()
        threading.Thread(target=interrupt).start()
        try:
            with progress.listen(lambda *_: compiling.set()):
                segedu.rgb_to_lab([[0]], backend="numba")
        except KeyboardInterrupt:
            print(segedu.rgb_to_lab([255, 255, 255], backend="numba")[0])
    """
    assert run_python(code, NUMBA_CACHE_DIR=tmp_path) == "100.0"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.parametrize(
    ("call", "moment"),
    [
        ("segedu.rgb_to_lab([[0]], backend='numba')", "'numba.core.types' in sys.modules"),
        ("segedu.rgb_to_lab([[0]], backend='numba')", "compiling.is_set()"),
        ("segedu.load_image('tests/images/inputs/color-16-planar.tif')", "'tifffile' in sys.modules"),
    ],
    ids=["importing", "compiling", "reading"],
)
def test_a_child_forked_during_another_threads_first_call(call, moment, tmp_path):
    code = f"""
        import multiprocessing, sys, threading, time, warnings, segedu
        from segedu.runtime import progress

        warnings.filterwarnings("ignore", ".*use of fork")  # Python's own, from 3.12
        compiling = threading.Event()
        with progress.listen(lambda *_: compiling.set()):
            threading.Thread(target=lambda: {call}).start()
            while not {moment}:
                time.sleep(0.001)
        child = multiprocessing.get_context("fork").Process(target=lambda: {call})
        child.start()
        child.join(30)
        print(child.exitcode)
        child.kill()
    """
    assert run_python(code, NUMBA_CACHE_DIR=tmp_path) == "0"
