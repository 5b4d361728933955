"""One visitor's way through the lessons."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from polycode.lessons import LESSONS
from polycode.lessons.exercise import Exercise

# Each exercise's lesson, and its part of that lesson, both from 0.
PLACES = [
    (number, part) for number, lesson in enumerate(LESSONS) for part in range(len(lesson.exercises))
]
LESSON_TABS = [f"{number} · {lesson.tab}" for number, lesson in enumerate(LESSONS, start=1)]
REFERENCE_TABS = {"glossary": "Glossary", "paper": "Map of the paper"}
TABS = {str(number): tab for number, tab in enumerate(LESSON_TABS, start=1)} | REFERENCE_TABS

PURPOSE = "These lessons take you through the paper in about twenty minutes."
METHOD = "Each time, you predict, try it, and read why."


def caption_of(place: tuple[int, int]) -> str:
    lesson = LESSONS[place[0]]
    count = len(lesson.exercises)
    return f"{lesson.title} (part {place[1] + 1} of {count})" if count > 1 else lesson.title


def link_of(place: tuple[int, int]) -> dict[str, str]:
    number, part = place
    return {"lesson": str(number + 1)} | ({"part": str(part + 1)} if part else {})


class Progress(NamedTuple):
    """What lasts of an attempt. It is done if it has an explanation."""

    prediction: int | None = None
    explanation: str = ""


class Course:
    """`tab` is a lesson's, or one of the references. Each lesson stays at the part last shown."""

    tab: str

    def __init__(
        self, link: Mapping[str, str], earlier: Mapping[tuple[int, int], Progress] | None = None
    ) -> None:
        self._earlier = dict(earlier or {})
        self._attempts: dict[tuple[int, int], Exercise] = {}
        self._parts = [0] * len(LESSONS)
        self._lesson = 0
        self.follow(link)

    @property
    def place(self) -> tuple[int, int]:
        """The exercise on show, or under a reference, the last that was."""
        return self._lesson, self._parts[self._lesson]

    @property
    def exercise(self) -> Exercise:
        if self.place not in self._attempts:
            earlier = self._earlier.get(self.place, Progress())
            self.start_again()
            attempt = self._attempts[self.place]
            attempt.prediction, attempt.explanation = earlier
        return self._attempts[self.place]

    @property
    def n_done(self) -> int:
        return sum(bool(progress.explanation) for progress in self.progress.values())

    @property
    def progress(self) -> dict[tuple[int, int], Progress]:
        return self._earlier | {
            place: Progress(attempt.prediction, attempt.explanation)
            for place, attempt in self._attempts.items()
        }

    def start_again(self) -> None:
        number, part = self.place
        self._attempts[number, part] = LESSONS[number].exercises[part]()

    def open_tab(self, tab: str) -> None:
        self.tab = tab
        if tab in LESSON_TABS:
            self._lesson = LESSON_TABS.index(tab)

    def go_to(self, place: tuple[int, int]) -> None:
        self._parts[place[0]] = place[1]
        self.open_tab(LESSON_TABS[place[0]])

    def neighbour(self, step: int) -> tuple[int, int] | None:
        index = PLACES.index(self.place) + step
        return PLACES[index] if index in range(len(PLACES)) else None

    def follow(self, link: Mapping[str, str]) -> bool:
        """Go where the link says, or to the start if there is no such place. Say if there is."""
        lesson, part = link.get("lesson", "1"), link.get("part", "1")
        if lesson in REFERENCE_TABS:
            self.open_tab(REFERENCE_TABS[lesson])
            return True
        places = [one for one in PLACES if (str(one[0] + 1), str(one[1] + 1)) == (lesson, part)]
        self.go_to(places[0] if places else PLACES[0])
        return bool(places)

    def link(self) -> dict[str, str]:
        if self.tab not in LESSON_TABS:
            return {"lesson": next(name for name, tab in REFERENCE_TABS.items() if tab == self.tab)}
        return link_of(self.place)
