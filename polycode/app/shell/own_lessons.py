"""A visitor's own lessons, on disk. Nothing here knows Streamlit."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from typing import Any

from polycode.data.errors import DataError
from polycode.lessons.lesson import Lesson, Slide, new_id
from polycode.lessons.slides.lesson_file import (
    picture_content,
    read_lesson,
    read_picture,
    write_lesson,
)
from polycode.names import quoted
from polycode.storage.work_folder import OF_THE_OWNER, OWN_LESSONS, Blobs, WorkFolder, digest

# Of a visitor who is not the owner. Each open tab holds them in memory.
MOST_LESSONS = 20


class OwnLessons:
    """One for each tab. A lesson that the disk refuses lasts as long as the tab."""

    def __init__(self, folder: WorkFolder) -> None:
        self._folder = folder
        # Each with the revision that was on disk when this tab read it, or failed to replace it.
        self._read: dict[str, tuple[str | None, Lesson]] = {}
        self._unsaved: set[str] = set()

    def titles(self) -> dict[str, str]:
        """By their ids, with the last that was edited first."""
        ids = dict.fromkeys([*self._unsaved, *self._folder.stamps(OWN_LESSONS, "lesson")])
        return {lesson.id: lesson.title for lesson in map(self.get, ids) if lesson}

    def get(self, lesson_id: str) -> Lesson | None:
        revision, (known, lesson) = self._revision(lesson_id), self._read.get(lesson_id, ("", None))
        if lesson and (revision == known or lesson_id in self._unsaved):
            return lesson
        if lesson := self._folder.get("lesson", lesson_id, _restored, OWN_LESSONS):
            self._read[lesson_id] = revision, lesson
        return lesson

    def add(self, lesson: Lesson) -> Lesson:
        """It replaces nothing. If another version of it is here, it becomes a copy."""
        with self._folder.locked():
            return self._add(lesson)

    def edit(self, lesson_id: str, change: Callable[[Lesson], Lesson]) -> Lesson:
        """The `change` is made to the latest version, from whichever tab that is."""
        with self._folder.locked():
            if (lesson := self.get(lesson_id)) is None:
                raise DataError("This lesson was deleted in another tab.")
            return self._save(change(lesson))

    def delete(self, lesson_id: str) -> None:
        self._unsaved.discard(lesson_id)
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
        with self._folder.locked():
            chosen = self._folder.get("chosen", "0", lambda name, _: str(name), OWN_LESSONS)
            ids = [chosen or "", *self.titles()]
            lesson = next(filter(None, map(self.get, ids)), None)
            lesson = lesson or self._add(Lesson("My lesson"))
            last = lesson.slides[-1] if lesson.slides else None
            if last and picture_content(last.picture) == picture_content(slide.picture):
                return lesson, False
            return self._save(lesson.with_slide(slide)), True

    def _add(self, lesson: Lesson) -> Lesson:
        titles, same = self.titles(), self.get(lesson.id)
        if same and write_lesson(same) == write_lesson(lesson):
            return same
        if len(titles) >= MOST_LESSONS and self._folder.limits is not OF_THE_OWNER:
            raise DataError(
                f"You can keep {MOST_LESSONS} lessons here. Download one and delete it first."
            )
        names = chain([lesson.title], (f"{lesson.title[:90]} ({n})" for n in count(2)))
        title = next(name for name in names if name not in titles.values())
        return self._save(replace(lesson, title=title, id=new_id() if same else lesson.id))

    def _revision(self, lesson_id: str) -> str | None:
        """A file's time would not do, since two edits can fall into one tick of its clock."""
        return self._folder.get(
            "lesson", lesson_id, lambda content, _: content.get("revision", ""), OWN_LESSONS
        )

    def _save(self, lesson: Lesson) -> Lesson:
        on_disk = self._revision(lesson.id)
        if lesson.id in self._unsaved:
            known, unsaved = self._read[lesson.id]
            if on_disk not in (None, known, digest(write_lesson(unsaved))):
                copy = self._add(replace(lesson, id=new_id()))
                self._unsaved.discard(lesson.id)
                raise DataError(
                    "Another tab has changed this lesson while this one could not save it. This "
                    f"tab's version is now the lesson {quoted(copy.title)}."
                )
        file = write_lesson(lesson)
        content = {"title": lesson.title, "revision": digest(file)}
        if self._folder.put(OWN_LESSONS, "lesson", lesson.id, content, {"lesson.json": file}):
            self._unsaved.discard(lesson.id)
            on_disk = content["revision"]
        else:
            self._unsaved.add(lesson.id)
        self._read[lesson.id] = on_disk, lesson
        self._folder.label(OWN_LESSONS, lesson.title, "Learn", {"show": lesson.id, "edit": "true"})
        return lesson


def _restored(_: Any, blobs: Blobs) -> Lesson:
    return read_lesson(blobs["lesson.json"])
