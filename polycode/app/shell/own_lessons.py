"""A visitor's own lessons, on disk. Nothing here knows Streamlit."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from polycode.data.errors import DataError
from polycode.lessons.lesson import Lesson, Slide, new_id
from polycode.lessons.slides.lesson_file import (
    picture_content,
    read_lesson,
    read_picture,
    write_lesson,
)
from polycode.storage.work_folder import OWN_LESSONS, Blobs, WorkFolder

MOST_LESSONS = 20
# An edit reads the latest lesson and writes it back, and two tabs must not interleave those.
_editing = threading.RLock()


class OwnLessons:
    """One for each tab. A lesson that the disk refuses lasts as long as the tab."""

    def __init__(self, folder: WorkFolder) -> None:
        self._folder = folder
        self._read: dict[str, tuple[float | None, Lesson]] = {}
        self._unsaved: dict[str, Lesson] = {}

    def titles(self) -> dict[str, str]:
        """By their ids, with the last that was edited first."""
        ids = dict.fromkeys([*self._unsaved, *self._folder.stamps(OWN_LESSONS, "lesson")])
        return {lesson.id: lesson.title for lesson in map(self.get, ids) if lesson}

    def get(self, lesson_id: str) -> Lesson | None:
        if lesson_id in self._unsaved:
            return self._unsaved[lesson_id]
        stamp = self._folder.stamps(OWN_LESSONS, "lesson").get(lesson_id)
        if lesson_id not in self._read or self._read[lesson_id][0] != stamp:
            if (lesson := self._folder.get("lesson", lesson_id, _restored, OWN_LESSONS)) is None:
                return None
            self._read[lesson_id] = stamp, lesson
        return self._read[lesson_id][1]

    def add(self, lesson: Lesson) -> Lesson:
        """It replaces nothing. If another version of it is here, it becomes a copy."""
        with _editing:
            titles, same = self.titles(), self.get(lesson.id)
            if same and write_lesson(same) == write_lesson(lesson):
                return same
            if len(titles) >= MOST_LESSONS:
                raise DataError(
                    f"You can keep {MOST_LESSONS} lessons here. Download one and delete it first."
                )
            names = [lesson.title, *(f"{lesson.title[:90]} ({n})" for n in range(2, 30))]
            title = next(name for name in names if name not in titles.values())
            return self._save(replace(lesson, title=title, id=new_id() if same else lesson.id))

    def edit(self, lesson_id: str, change: Callable[[Lesson], Lesson]) -> Lesson:
        with _editing:
            if (lesson := self.get(lesson_id)) is None:
                raise DataError("This lesson was deleted in another tab.")
            return self._save(change(lesson))

    def delete(self, lesson_id: str) -> None:
        self._unsaved.pop(lesson_id, None)
        self._folder.remove(OWN_LESSONS, "lesson", lesson_id)

    def choose(self, lesson_id: str) -> None:
        """New slides go to this one."""
        self._folder.put(OWN_LESSONS, "chosen", "0", lesson_id)

    def add_slide(self, slide: Slide) -> tuple[Lesson, bool]:
        """The lesson that ends with it, and whether it is new there. A double press adds one."""
        try:
            read_picture(json.loads(json.dumps(picture_content(slide.picture))))
        except ValueError as error:
            # Saved, it would make the whole lesson unreadable.
            raise DataError("This picture cannot be kept as a slide.") from error
        with _editing:
            chosen = self._folder.get("chosen", "0", lambda name, _: str(name), OWN_LESSONS)
            ids = [chosen or "", *self.titles()]
            lesson = next(filter(None, map(self.get, ids)), None)
            lesson = lesson or self.add(Lesson("My lesson"))
            last = lesson.slides[-1] if lesson.slides else None
            if last and picture_content(last.picture) == picture_content(slide.picture):
                return lesson, False
            return self._save(lesson.with_slide(slide)), True

    def _save(self, lesson: Lesson) -> Lesson:
        blobs = {"lesson.json": write_lesson(lesson)}
        if self._folder.put(OWN_LESSONS, "lesson", lesson.id, {}, blobs):
            self._unsaved.pop(lesson.id, None)
            stamp = self._folder.stamps(OWN_LESSONS, "lesson").get(lesson.id)
            self._read[lesson.id] = stamp, lesson
        else:
            self._unsaved[lesson.id] = lesson
        link = {"show": lesson.id, "edit": "true"}
        self._folder.label(OWN_LESSONS, "All your own lessons", "Learn", link)
        return lesson


def _restored(_: Any, blobs: Blobs) -> Lesson:
    return read_lesson(blobs["lesson.json"])
