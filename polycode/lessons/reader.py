"""One tab's way through a lesson. `stage/web/course/live.js` is the other half."""

from __future__ import annotations

from collections.abc import Mapping
from urllib.parse import parse_qsl

from polycode.lessons.activity import Activity
from polycode.lessons.exercise import BitsExercise
from polycode.lessons.lesson import Lesson, Slide, new_id
from polycode.lessons.progress import Progress
from polycode.stage.course_messages import LessonNews, LessonRequest, OpenedScene, SceneRequest
from polycode.storage.work_folder import WorkFolder

# Each holds its run. The course, and a lecture of usual length, are kept whole.
_ACTIVITIES_KEPT = 16


class Reader:
    """`place` counts the slides and then the references.

    The browser turns the pages. Whenever the server does, it names that `move` anew, and it
    ignores the turns that the browser made before it heard of it.
    """

    def __init__(self, lesson: Lesson, folder: WorkFolder) -> None:
        self.lesson, self.progress = lesson, Progress(folder)
        self.place = 0
        self.id = self._move = self._version = new_id()
        # The reader wants to take this picture to its full page.
        self.leaving: Activity | None = None
        self._activities: dict[tuple[str, str], Activity] = {}

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.place]

    @property
    def link(self) -> dict[str, str]:
        links = self.lesson.links
        return dict(parse_qsl(links[self.place])) if links else {}

    def go_to(self, place: int) -> None:
        self.place, self._move = max(min(place, len(self.lesson.links) - 1), 0), new_id()

    def follow(self, link: Mapping[str, str]) -> bool:
        """Go where the link says, or to the start if there is no such place. Say if there is."""
        usual = {"lesson": "1", "part": "1"} if self.lesson.chapters else {"slide": "1"}
        wanted = {name: link.get(name, value) for name, value in usual.items()}
        links = [usual | dict(parse_qsl(one)) for one in self.lesson.links] or [usual]
        self.go_to(links.index(wanted) if wanted in links else 0)
        return wanted in links

    def update(self, lesson: Lesson) -> None:
        """After an edit, here or in another tab. The reader stays with the same slide."""
        if lesson is self.lesson:
            return
        found = lesson.place_of(self.slide.id) if self.place < len(self.lesson.slides) else None
        self.lesson, self._version = lesson, new_id()
        if found != self.place:
            self.go_to(self.place if found is None else found)

    def answer(self, request: LessonRequest) -> object:
        if request["type"] == "news":
            return self._news(request["version"])
        if request["type"] == "turn":
            if request["move"] == self._move and request["link"] in self.lesson.links:
                self.place = self.lesson.links.index(request["link"])
        elif request["type"] == "keep":
            self.progress.keep(self.lesson, request["key"], request["changes"])
        else:
            is_held = (request["slide"], request["attempt"]) in self._activities
            if activity := self._activity(request["slide"], request["attempt"]):
                return self._act(activity, request, is_held=is_held)
        return None

    def _news(self, known_version: str) -> LessonNews:
        # The page may be changing these in another thread, and will then prompt another request.
        version, move, lesson = self._version, self._move, self.lesson
        return {
            "version": version,
            "lesson": None if version == known_version else lesson.message,
            "move": move,
            "place": self.place,
            "attempts": self.progress.attempts(lesson),
        }

    def _activity(self, slide_id: str, attempt: str) -> Activity | None:
        """None if the slide has just been removed."""
        key, lesson = (slide_id, attempt), self.lesson
        activity = self._activities.pop(key, None)
        if activity is None:
            if (place := lesson.place_of(slide_id)) is None:
                return None
            activity = lesson.slides[place].start()
        self._activities = dict([*self._activities.items(), (key, activity)][-_ACTIVITIES_KEPT:])
        return activity

    def _act(self, activity: Activity, request: SceneRequest, *, is_held: bool) -> object:
        if request["type"] == "open":
            scene = activity.scene()
            is_resumed = is_held and scene["kind"] in ("liveStage", "liveMap")
            return OpenedScene(scene=scene, isResumed=is_resumed, fullPage=activity.full_page)
        if request["type"] == "ask":
            return activity.answer(request["content"])
        if request["type"] == "demonstrate":
            activity.demonstrate()
        else:
            if isinstance(activity, BitsExercise):
                activity.flip_only(int(str(request["content"])))
            self.leaving = activity
        return None
