"""A lesson and its slides, be it polycode's course or a lecturer's. Every edit gives a new one."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from polycode.data.errors import DataError
from polycode.lessons.activity import EVERY_PART, Activity, MapActivity, StageActivity
from polycode.lessons.exercise import Chapter, Exercise
from polycode.lessons.markdown import html_of, inline_html_of
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.stage.course_messages import (
    CardMessage,
    LessonMessage,
    MapScene,
    QuestionMessage,
    UnseenScene,
)
from polycode.stage.display_mode import STAGE_GROUPS, DisplayMode
from polycode.storage.work_folder import digest

MOST_SLIDES, MOST_CHOICES = 100, 8
LONGEST_TITLE, LONGEST_LINE, LONGEST_NOTES = 100, 500, 10_000

Picture = StagePicture | MapScene | UnseenScene

# What a slide can show of the stage: a title for the lecturer, and the parts.
CONTROLS = {
    "words": ("Dragging the words", ("word", "edits")),
    "playback": ("Play and step", STAGE_GROUPS["playback"]),
    "solver": ("The solver's two steps", STAGE_GROUPS["solver"]),
    "objective": ("Timeline", ("curve",)),
    "errors": ("Test error", STAGE_GROUPS["errors"]),
    "sentence": ("Sentence and warnings", ("story", "warnings")),
    "learners": ("Weak learners", ("learnerSpace", "fly")),
    "maths": ("The maths", ("showMaths", "sum", "evidence", "histogram")),
    "views": ("View menu", ("view",)),
}
USUAL_CONTROLS = ("words", "playback", "objective", "errors", "sentence")


def new_id() -> str:
    return uuid.uuid4().hex[:12]


@dataclass(frozen=True)
class Question:
    """It is asked once it has a text and two choices. A poll has no right `answer`."""

    text: str = ""
    choices: tuple[str, ...] = ()
    answer: int | None = None
    explanation: str = ""

    @property
    def is_asked(self) -> bool:
        return bool(self.text.strip()) and len(self.choices) >= 2

    def with_choices(self, choices: tuple[str, ...]) -> Question:
        """The right answer follows its text. If only that text has changed, it keeps its place."""
        if len(choices) > MOST_CHOICES or max(map(len, choices), default=0) > LONGEST_LINE:
            raise DataError(
                f"A question can have {MOST_CHOICES} choices, of up to {LONGEST_LINE} letters."
            )
        answer = self.answer
        if answer is not None:
            if self.choices[answer] in choices:
                answer = choices.index(self.choices[answer])
            elif len(choices) != len(self.choices) or choices[answer] in self.choices:
                answer = None
        return replace(self, choices=choices, answer=answer)


@dataclass(frozen=True)
class Slide:
    """The reader can change its `setting`. If it `plays`, going forward first plays its run.

    An exercise brings its own controls, and sets a `task` that ends with a `formula`.
    """

    picture: Picture | type[Exercise]
    title: str
    notes: str = ""
    controls: tuple[str, ...] = USUAL_CONTROLS
    setting: str = ""
    plays: bool = False
    question: Question = Question()
    id: str = field(default_factory=new_id)
    task: str = ""
    formula: str = ""

    @classmethod
    def of(cls, exercise: type[Exercise]) -> Slide:
        return cls(
            exercise,
            exercise.title,
            exercise.setting,
            question=Question(exercise.question, exercise.choices, exercise.right_choice),
            id=exercise.__name__,
            task=exercise.task,
            formula=exercise.formula,
        )

    @property
    def key(self) -> str:
        """Answers are kept under it. A lecturer can change a question, and they then lapse."""
        return self.id if self.task else digest(self.id, self.question.text, *self.question.choices)

    def start(self) -> Activity:
        picture = self.picture
        if isinstance(picture, dict):
            return MapActivity(picture)
        if not isinstance(picture, StagePicture):
            return picture()
        activity = StageActivity(picture.session(), self._mode(picture))
        activity.control, activity.pace = self.setting, self._pace(picture)
        return activity

    def _mode(self, picture: StagePicture) -> DisplayMode:
        content = picture.content
        shown = {"oneRow", "branches"}.union(*(CONTROLS[name][1] for name in self.controls))
        if "playback" not in self.controls:
            shown.remove("branches")
        if self.plays:
            shown.add("play")
        shows_maths = "maths" in self.controls and (
            content.shows_maths or "sentence" not in self.controls
        )
        return DisplayMode(
            (EVERY_PART | {"warnings"}) - shown,
            is_lesson=True,
            shows_maths=shows_maths,
            look=content.look,
        )

    def _pace(self, picture: StagePicture) -> str:
        """A run plays turn by turn, unless its weak learners are on show or it takes no turns."""
        is_joint = (
            picture.content.legs[-1].edit == "refine" or picture.scene.settings.solver == "joint"
        )
        return "column" if "learners" in self.controls or is_joint else "half-step"

    def card(self, caption: str) -> CardMessage:
        question = self.question
        asked: QuestionMessage = {
            "text": inline_html_of(question.text),
            "choices": [*map(inline_html_of, question.choices)],
            "answer": question.answer,
        }
        return {
            "caption": caption,
            "title": self.title,
            "notes": html_of(self.notes),
            "question": asked if question.is_asked else None,
            "task": inline_html_of(self.task),
            "explanation": html_of(question.explanation) if question.is_asked else "",
            "formula": html_of(f"$${self.formula}$$") if self.formula else "",
        }


class Reference(NamedTuple):
    """A page of Markdown that follows the slides. `name` stands for it in an address."""

    name: str
    tab: str
    text: str


@dataclass(frozen=True)
class Lesson:
    """If it has `chapters`, their exercises are its slides.

    An edit to a slide that is gone, as after its removal in another tab, does nothing.
    """

    title: str
    slides: tuple[Slide, ...] = ()
    id: str = field(default_factory=new_id)
    lead: str = ""
    chapters: tuple[Chapter, ...] = ()
    references: tuple[Reference, ...] = ()

    @cached_property
    def message(self) -> LessonMessage:
        return {
            "id": self.id,
            "title": self.title,
            "lead": inline_html_of(self.lead),
            "slides": [
                {
                    "id": slide.id,
                    "key": slide.key,
                    "link": link,
                    "tab": tab,
                    "card": slide.card(caption),
                    "scene": digest(slide.id, slide.setting, str(slide.plays), *slide.controls),
                    "plays": slide.plays,
                }
                for slide, (link, tab, caption) in zip(self.slides, self._headings(), strict=True)
            ],
            "references": [
                {"link": f"lesson={name}", "tab": tab, "html": html_of(text)}
                for name, tab, text in self.references
            ],
        }

    @property
    def links(self) -> list[str]:
        """Of the slides, and then of the references."""
        slides, references = self.message["slides"], self.message["references"]
        return [one["link"] for one in slides] + [one["link"] for one in references]

    def _headings(self) -> Iterator[tuple[str, str, str]]:
        """Each slide's link, tab and caption."""
        for number, chapter in enumerate(self.chapters, start=1):
            count = len(chapter.exercises)
            for part in range(1, count + 1):
                link = f"lesson={number}" + (f"&part={part}" if part > 1 else "")
                caption = chapter.title + (f" (part {part} of {count})" if count > 1 else "")
                yield link, f"{number} · {chapter.tab}", caption
        if not self.chapters:
            for number, slide in enumerate(self.slides, start=1):
                caption = f"Slide {number} of {len(self.slides)}"
                yield f"slide={number}", f"{number} · {slide.title}", caption

    def place_of(self, slide_id: str) -> int | None:
        return next((place for place, one in enumerate(self.slides) if one.id == slide_id), None)

    def with_slide(self, slide: Slide, place: int = MOST_SLIDES) -> Lesson:
        if self.place_of(slide.id) is not None:
            return self
        if len(self.slides) >= MOST_SLIDES:
            raise DataError(
                f"A lesson can have {MOST_SLIDES} slides. Start another on the Learn page."
            )
        return replace(self, slides=(*self.slides[:place], slide, *self.slides[place:]))

    def without(self, slide_id: str) -> Lesson:
        return replace(self, slides=tuple(one for one in self.slides if one.id != slide_id))

    def moved(self, slide_id: str, step: int) -> Lesson:
        if (place := self.place_of(slide_id)) is None:
            return self
        return self.without(slide_id).with_slide(self.slides[place], max(place + step, 0))

    def edited(self, slide_id: str, **changes: Any) -> Lesson:
        slides = (replace(one, **changes) if one.id == slide_id else one for one in self.slides)
        return replace(self, slides=tuple(slides))
