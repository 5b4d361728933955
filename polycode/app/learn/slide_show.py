"""One tab's way through a lesson of slides. Nothing here knows Streamlit."""

from __future__ import annotations

from typing import Any, NamedTuple

from polycode.lessons.slides.slide import Slide, SlideLesson
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.stage.session import StageSession
from polycode.storage.work_folder import PROGRESS, Blobs, WorkFolder

_SESSIONS_KEPT = 4


class Answer(NamedTuple):
    prediction: int | None = None
    is_revealed: bool = False


class SlideShow:
    """It stays with its slide when others are moved or removed. Answers are kept on disk."""

    def __init__(self, lesson: SlideLesson, folder: WorkFolder) -> None:
        self.lesson, self.place, self._folder = lesson, 0, folder
        # Each new attempt has its picture mounted anew.
        self.attempt = 0
        self._sessions: dict[object, StageSession] = {}
        self._answers = self._saved_answers()

    def follow(self, lesson: SlideLesson) -> None:
        """After an edit, here or in another tab."""
        found = lesson.place_of(self.slide.id) if self.lesson.slides else None
        self.lesson = lesson
        self.go_to(self.place if found is None else found)

    def go_to(self, place: int) -> None:
        self.place = max(min(place, len(self.lesson.slides) - 1), 0)

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.place]

    @property
    def session(self) -> StageSession:
        picture, key = self.slide.picture, self._session_key
        assert isinstance(picture, StagePicture)
        self._sessions[key] = (
            self._sessions.pop(key) if key in self._sessions else picture.session()
        )
        self._sessions = dict([*self._sessions.items()][-_SESSIONS_KEPT:])
        return self._sessions[key]

    @property
    def _session_key(self) -> object:
        return self.slide.id, self.slide.setting, self.slide.controls

    @property
    def answer(self) -> Answer:
        answer = self._answers.get(self.slide.key, Answer())
        is_choice = answer.prediction in range(len(self.slide.question.choices))
        return answer if is_choice else answer._replace(prediction=None)

    @property
    def holds_back(self) -> bool:
        """Whether going forward has yet to show something here."""
        return (self.slide.question.has_answer or self.slide.plays) and not self.answer.is_revealed

    def predict(self, prediction: int) -> None:
        if not self.answer.is_revealed:
            self._keep(Answer(prediction))

    def reveal(self) -> None:
        if self.holds_back:
            self._keep(self.answer._replace(is_revealed=True))
            if self.slide.plays:
                self.session.play(self.slide.pace)

    def start_again(self) -> None:
        self._sessions.pop(self._session_key, None)
        self.attempt += 1
        self._keep(Answer())

    def _keep(self, answer: Answer) -> None:
        """What another tab has answered since stays."""
        keys = {slide.key for slide in self.lesson.slides}
        answers = self._answers | self._saved_answers() | {self.slide.key: answer}
        self._answers = {key: one for key, one in answers.items() if key in keys}
        self._folder.put(PROGRESS, "answers", self.lesson.id, self._answers)

    def _saved_answers(self) -> dict[str, Answer]:
        return self._folder.get("answers", self.lesson.id, _restored, PROGRESS) or {}


def _restored(content: Any, _: Blobs) -> dict[str, Answer]:
    return {key: Answer(chosen, bool(is_shown)) for key, (chosen, is_shown) in content.items()}
