"""One visitor's way through the lessons."""

from __future__ import annotations

from collections.abc import Mapping

from polycode.lessons import LESSONS
from polycode.lessons.exercise import Exercise

# Each exercise's lesson, and its part of that lesson, both from 0.
PLACES = [
    (number, part) for number, lesson in enumerate(LESSONS) for part in range(len(lesson.exercises))
]
LESSON_TABS = [f"{number} · {lesson.tab}" for number, lesson in enumerate(LESSONS, start=1)]
REFERENCE_TABS = {"glossary": "Glossary", "paper": "Map of the paper"}


class Course:
    """`tab` is a lesson's, or one of the references. Each lesson stays at the part last shown."""

    tab: str

    def __init__(self, link: Mapping[str, str]) -> None:
        self._attempts: dict[tuple[int, int], Exercise] = {}
        self._parts = [0] * len(LESSONS)
        asked = link.get("lesson", "1"), link.get("part", "1")
        self.go_to(next((p for p in PLACES if (str(p[0] + 1), str(p[1] + 1)) == asked), PLACES[0]))
        self.tab = REFERENCE_TABS.get(asked[0], self.tab)

    @property
    def place(self) -> tuple[int, int]:
        number = LESSON_TABS.index(self.tab)
        return number, self._parts[number]

    @property
    def exercise(self) -> Exercise:
        if self.place not in self._attempts:
            self.start_again()
        return self._attempts[self.place]

    @property
    def n_done(self) -> int:
        return sum(bool(attempt.explanation) for attempt in self._attempts.values())

    def start_again(self) -> None:
        number, part = self.place
        self._attempts[number, part] = LESSONS[number].exercises[part]()

    def go_to(self, place: tuple[int, int]) -> None:
        self.tab, self._parts[place[0]] = LESSON_TABS[place[0]], place[1]

    def neighbour(self, step: int) -> tuple[int, int] | None:
        index = PLACES.index(self.place) + step
        return PLACES[index] if index in range(len(PLACES)) else None

    def follows(self, link: Mapping[str, str]) -> bool:
        """Whether it stands where the link says."""
        here = {"part": "1"} | self.link()
        return all(link.get(name, here[name]) == here[name] for name in here)

    def link(self) -> dict[str, str]:
        if self.tab not in LESSON_TABS:
            return {"lesson": next(name for name, tab in REFERENCE_TABS.items() if tab == self.tab)}
        number, part = self.place
        return {"lesson": str(number + 1)} | ({"part": str(part + 1)} if part else {})
