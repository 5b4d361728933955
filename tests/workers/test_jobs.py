import gc
import os
import time
from functools import partial

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info

from polycode import PolycodeRanker
from polycode.workers.jobs import Job
from polycode.workers.pool import Pool, State
from tests.problems import clusters


@pytest.fixture(scope="module")
def pool():
    return Pool(2, turns=2, niceness=1)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ended(job):
    until(lambda: not job.busy)
    return job


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stuck_in_compiled_code(note):
    """As a peer's fit can be: it never returns to Python, so nothing inside it can stop it."""

    def task():
        note.write_text(str(os.getpid()))
        return sum(range(10**12))

    return task


def worker_of(note):
    until(lambda: note.exists() and note.read_text())
    return psutil.Process(int(note.read_text()))


@pytest.mark.parametrize("way", ["cancel", "forget"])
def test_results_arrive_early_and_a_job_stops_at_once(way, pool, tmp_path):
    job = Job([stuck_in_compiled_code(tmp_path / "id"), lambda: "quick"], pool=pool)
    worker = worker_of(tmp_path / "id")
    until(lambda job=job: job.results == ["quick"])
    assert job.state is State.RUNNING
    if way == "cancel":
        job.cancel()
        assert (job.state, job.results) == (State.CANCELLED, ["quick"])
    else:
        del job
        gc.collect()
    until(lambda: is_gone(worker), 10)


def test_a_worker_that_dies_fails_its_own_job_and_no_other(pool, tmp_path):
    first, second = (Job([stuck_in_compiled_code(tmp_path / name)], pool=pool) for name in "ab")
    third = Job([lambda: 3], pool=pool)
    doomed, spared = worker_of(tmp_path / "a"), worker_of(tmp_path / "b")
    assert (third.state, third.place) == (State.WAITING, 1)
    doomed.kill()
    assert (ended(first).state, "ran out of memory" in first.error) == (State.FAILED, True)
    assert ended(third).results == [3]
    assert (second.state, is_gone(spared)) == (State.RUNNING, False)
    second.cancel()


def test_a_job_keeps_its_order_its_warnings_and_its_error(pool):
    X, y = clusters(0)
    fit = partial(PolycodeRanker(learner="linear").fit, X, np.eye(4)[y])
    job = ended(Job([fit, lambda: "second"], pool=pool))
    assert (job.state, job.results[1]) == (State.DONE, "second")
    assert job.results[0].code_book_.shape == (4, 3)
    assert "class 3" in job.warnings_of(0)[0]
    failed = ended(Job([partial(PolycodeRanker(C=-1).fit, X, np.eye(3)[y])], pool=pool))
    assert (failed.state, failed.error[:9]) == (State.FAILED, "C must be")
    assert "polycode itself" in ended(Job([lambda: {}["bug"]], pool=pool)).error


def test_a_worker_has_one_thread_and_gives_way_to_pages(pool):
    def look():
        np.ones(3) @ np.ones(3)
        return {one["num_threads"] for one in threadpool_info()}, psutil.Process().nice()

    threads, niceness = ended(Job([look], pool=pool)).results[0]
    assert threads == {1}
    assert niceness > psutil.Process().nice()
