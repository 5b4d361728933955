"""A reader's progress through one lesson, on disk. `docs/formats.md` describes it."""

from __future__ import annotations

from typing import Any

from polycode.lessons.lesson import Lesson
from polycode.lessons.markdown import html_of
from polycode.stage.course_messages import Attempt
from polycode.storage.work_folder import PROGRESS, Blobs, WorkFolder

_FRESH: Attempt = {"prediction": None, "isDone": False, "explanation": ""}


class Progress:
    """One for each tab. What the disk refuses lasts as long as the tab."""

    def __init__(self, folder: WorkFolder) -> None:
        self._folder = folder
        self._unsaved: dict[str, Attempt] = {}

    def attempts(self, lesson: Lesson) -> dict[str, Attempt]:
        """By the keys of its slides. An answer does not outlive its question."""
        saved = self._saved(lesson)
        return {slide.key: saved[slide.key] for slide in lesson.slides if slide.key in saved}

    def n_done(self, lesson: Lesson) -> int:
        return sum(attempt["isDone"] for attempt in self.attempts(lesson).values())

    def keep(self, lesson: Lesson, key: str, changes: dict[str, Any]) -> None:
        """What another tab has done since stays done, with the prediction that was made there."""
        with self._folder.locked():
            attempts = self._saved(lesson)
            before = attempts.get(key, _FRESH)
            if "isDone" in changes or not before["isDone"]:
                attempts[key] = self._unsaved[key] = _attempt({**before, **changes})
                if self._folder.put(PROGRESS, "progress", lesson.id, attempts):
                    self._unsaved = {}

    def _saved(self, lesson: Lesson) -> dict[str, Attempt]:
        saved = self._folder.get("progress", lesson.id, _restored, PROGRESS) or {}
        return self._of_release_0_1(lesson) | saved | self._unsaved

    def _of_release_0_1(self, lesson: Lesson) -> dict[str, Attempt]:
        """It kept each exercise on its own, and the answers to a lesson's slides together."""
        if not lesson.chapters:
            return self._folder.get("answers", lesson.id, _from_answers, PROGRESS) or {}
        return {
            key: found
            for key in self._folder.stamps(PROGRESS, "exercise")
            if (found := self._folder.get("exercise", key, _from_exercise, PROGRESS))
        }


def _attempt(content: Any) -> Attempt:
    prediction = content["prediction"]
    return {
        "prediction": prediction if type(prediction) is int else None,
        "isDone": bool(content["isDone"]),
        "explanation": str(content["explanation"]),
    }


def _restored(content: Any, _: Blobs) -> dict[str, Attempt]:
    return {key: _attempt(one) for key, one in content.items()}


def _from_answers(content: Any, _: Blobs) -> dict[str, Attempt]:
    return {
        key: _attempt({**_FRESH, "prediction": chosen, "isDone": is_shown})
        for key, (chosen, is_shown) in content.items()
    }


def _from_exercise(content: Any, _: Blobs) -> Attempt:
    explanation = html_of(str(content["explanation"]))
    return _attempt({**content, "isDone": bool(explanation), "explanation": explanation})
