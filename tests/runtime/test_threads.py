import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import segedu
from segedu.runtime.threads import in_parallel
from tests.processes import run_python
from tests.runtime.tour import fingerprint
from tests.twins import split_between

PATIENCE = 60  # seconds; only a broken test waits this long


@pytest.fixture(scope="module")
def expected():
    return [fingerprint(seed, "reference") for seed in range(3)]


@pytest.mark.parametrize("n_threads", [1, 2, 5])
@pytest.mark.parametrize("cost", [0, 1, 1e9])
def test_spans_cover_the_range_once_and_in_order(n_threads, cost):
    with split_between(n_threads):
        for count in 0, 1, 2, 7, 100:
            spans = in_parallel(range, count, cost=cost, least=3)
            assert [item for span in spans for item in span] == list(range(count))
            assert min(map(len, spans)) >= min(3, count)


def test_spans_run_at_the_same_time_with_scratch_of_their_own():
    barrier = threading.Barrier(3, timeout=PATIENCE)

    def task(start, stop, scratch):
        scratch.append(start)
        barrier.wait()
        return scratch

    with split_between(3):
        assert in_parallel(task, 3, cost=1, scratch=lambda: ([],)) == [[0], [1], [2]]


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
@pytest.mark.parametrize("in_caller", [True, False])
def test_an_error_reaches_the_caller_and_spoils_no_later_call(error, in_caller):
    barrier, caller = threading.Barrier(2, timeout=PATIENCE), threading.current_thread()

    def task(start, stop):
        barrier.wait()
        if (threading.current_thread() is caller) == in_caller:
            raise error

    with split_between(2):
        with pytest.raises(error):
            in_parallel(task, 2, cost=1)
        assert sorted(in_parallel(lambda *_: barrier.wait(), 2, cost=1)) == [0, 1]


@pytest.mark.parametrize(("variable", "limit", "count"), [(1, None, 1), (3, None, 3), (3, 1, 1), (1, 2, 2)])
def test_users_can_limit_the_threads(variable, limit, count):
    code = f"""
        import threading, segedu
        from tests.pictures import crop
        segedu.set_threads({limit})
        segedu.slic(crop(400, 500), backend="numba")
        print(segedu.get_threads(), threading.active_count())
    """
    assert run_python(code, NUMBA_NUM_THREADS=variable) == f"{count} {count}"


@pytest.mark.parametrize("count", [0, -1, 1.5, 10**6])
def test_a_bad_limit_changes_nothing(count):
    with split_between(3):
        with pytest.raises((ValueError, TypeError), match="count must be"):
            segedu.set_threads(count)
        assert segedu.get_threads() == 3


def test_several_threads_at_once(expected):
    with split_between(3), ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fingerprint, [0, 1, 2] * 8)) == expected * 8


def run_on_two_threads(code):
    prelude = """
        import atexit, concurrent.futures, multiprocessing, threading, warnings
        from segedu.runtime import threads
        from tests.runtime.tour import fingerprint
        threads.SHORTEST_SPAN = 1
    """
    return run_python(prelude + code, NUMBA_NUM_THREADS=2).split()


def test_several_threads_make_the_very_first_calls(expected):
    code = """
        print(*concurrent.futures.ThreadPoolExecutor(3).map(fingerprint, range(3)))
    """
    assert run_on_two_threads(code) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_child_starts_threads_of_its_own(expected):
    code = """
        def child():
            print(fingerprint(1), threading.active_count(), flush=True)

        warnings.filterwarnings("ignore", ".*use of fork")  # Python's own, from 3.12
        print(fingerprint(0), flush=True)
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        print(fingerprint(2))
    """
    assert run_on_two_threads(code) == [expected[0], expected[1], "2", expected[2]]


def test_spawned_workers(expected):
    code = """
        context = multiprocessing.get_context("spawn")
        with concurrent.futures.ProcessPoolExecutor(2, context) as pool:
            print(*pool.map(fingerprint, range(3)))
    """
    assert run_on_two_threads(code) == expected


def test_joblib_workers_and_their_thread_limit(expected):
    code = """
        import joblib, segedu
        from tests.runtime.tour import fingerprint
        with joblib.parallel_config("loky", inner_max_num_threads=3), joblib.Parallel(2) as parallel:
            print(*parallel(joblib.delayed(fingerprint)(seed) for seed in range(3)))
            print(*parallel([joblib.delayed(segedu.get_threads)()]))
    """
    assert run_python(code).split() == [*expected, "3"]


def test_a_thread_that_outlives_the_main_thread(expected):
    code = """
        def late():
            threading.main_thread().join()
            print(fingerprint(0))

        threading.Thread(target=late).start()
    """
    assert run_on_two_threads(code) == expected[:1]
