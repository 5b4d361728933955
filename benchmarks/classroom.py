"""Thirty visitors take every lesson at once, on one server on loopback.

python -m benchmarks.classroom

Thirty browsers would swamp this computer, so the visitors speak the app's protocols directly.
"""

from __future__ import annotations

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psutil

from benchmarks.report import header, row
from polycode.lessons.course import COURSE
from tests.app.browser.driver import serve
from tests.app.visitor import Student, Visitor

N_VISITORS, N_HEAVY = 30, 4
# A reader takes about 90 s for an exercise of three actions. These take about 15 s.
PAUSE_SECONDS = (2, 8)
KEPT_SECONDS = 5
COMMAND = (
    sys.executable,
    "-m",
    "polycode",
    "app",
    "--classroom",
    "--server.address=127.0.0.1",
    f"--server.disconnectedSessionTTL={KEPT_SECONDS}",
)


def take_lessons(student: Student, seed: int, pause: tuple[float, float]) -> list[float]:
    """The seconds from each action to its whole result. Each must see only its own progress."""
    rng, actions = np.random.default_rng(seed), []

    def act(action, *arguments):
        time.sleep(rng.uniform(*pause))
        began = time.perf_counter()
        action(*arguments)
        actions.append(time.perf_counter() - began)

    act(student.learn)
    for n_done, slide in enumerate(COURSE.slides):
        assert student.n_done == n_done
        choice = int(rng.integers(len(slide.question.choices)))
        act(student.predict, choice)
        # One exercise is shown in two stages.
        for _ in range(2):
            if not student.finding:
                act(student.show_me)
        act(student.go_on)
        attempt = student.attempts[slide.key]
        assert (attempt["prediction"], attempt["isDone"]) == (choice, True)
    return actions


def keep_fitting(visitor: Visitor, until: list[bool]) -> bool:
    """Compare the methods again and again. Returns whether it was ever told to queue."""
    visitor.open("your_data", "tab=compare")
    queued = False
    while not until:
        if not visitor.offers("Cancel"):
            visitor.press("Compare")
        queued |= "in the queue" in visitor.text
        visitor.poll()
    return queued


def measure(
    url: str, server: psutil.Process, n_visitors: int, n_heavy: int, pause: tuple[float, float]
) -> list[str]:
    before = most = server.memory_info().rss
    with ExitStack() as leaving, ThreadPoolExecutor(n_visitors + n_heavy) as pool:
        visitors = [leaving.enter_context(Student(url)) for _ in range(n_visitors + n_heavy)]
        ended: list[bool] = []
        fits = [pool.submit(keep_fitting, visitor, ended) for visitor in visitors[n_visitors:]]
        lessons = [
            pool.submit(take_lessons, visitors[seed], seed, pause) for seed in range(n_visitors)
        ]
        while not all(lesson.done() for lesson in lessons):
            most = max(most, server.memory_info().rss)
            time.sleep(0.2)
        ended.append(True)
        actions = np.concatenate([lesson.result() for lesson in lessons])
        assert not fits or any(fit.result() for fit in fits)
    time.sleep(KEPT_SECONDS + 10)
    times = (f"{seconds:.2f} s" for seconds in np.percentile(actions, [50, 95, 100]))
    return [*times, *(f"{size / 1e6:.0f}" for size in (before, most, server.memory_info().rss))]


def main() -> None:
    with serve(COMMAND) as (process, url):
        header("visitors", "median", "95th percentile", "worst", "MB before", "at most", "after")
        for name, *load in [
            ("1, on a new server", 1, 0, (0, 0)),
            (f"{N_VISITORS}", N_VISITORS, 0, PAUSE_SECONDS),
            (
                f"{N_VISITORS}, and {N_HEAVY} more who keep fitting",
                N_VISITORS,
                N_HEAVY,
                PAUSE_SECONDS,
            ),
            (f"{N_VISITORS}, who never pause", N_VISITORS, 0, (0, 0)),
        ]:
            row(name, *measure(url, psutil.Process(process.pid), *load))


if __name__ == "__main__":
    main()
