"""A visitor's progress through the lessons, on disk. Each exercise has an entry of its own."""

from __future__ import annotations

from functools import partial
from typing import Any

from polycode.lessons import LESSONS
from polycode.lessons.course import PLACES, Course, Progress
from polycode.lessons.exercise import Exercise
from polycode.storage.work_folder import PROGRESS, Blobs, WorkFolder


class SavedCourse(Course):
    def __init__(self, folder: WorkFolder) -> None:
        self._folder = folder
        self._saved = {place: found for place in PLACES if (found := self._on_disk(place))}
        super().__init__({}, self._saved)

    def save(self) -> None:
        """Only what this tab has changed. What another tab has done since stays done."""
        for place, progress in self.progress.items():
            before = self._saved.get(place, Progress())
            if progress != before:
                self._saved[place] = progress
                if (
                    before.explanation
                    or progress.explanation
                    or not (self._on_disk(place) or before).explanation
                ):
                    self._folder.put(
                        PROGRESS, "exercise", _kind(place).__name__, progress._asdict()
                    )

    def _on_disk(self, place: tuple[int, int]) -> Progress | None:
        kind = _kind(place)
        return self._folder.get("exercise", kind.__name__, partial(_restored, kind), PROGRESS)


def _kind(place: tuple[int, int]) -> type[Exercise]:
    return LESSONS[place[0]].exercises[place[1]]


def _restored(kind: type[Exercise], content: Any, _: Blobs) -> Progress:
    prediction = content["prediction"]
    is_choice = type(prediction) is int and prediction in range(len(kind.choices))
    return Progress(prediction if is_choice else None, str(content["explanation"]))
