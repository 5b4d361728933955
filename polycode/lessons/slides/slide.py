"""Slides, and a lesson made of them. Every edit gives a new one."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

from polycode.data.errors import DataError
from polycode.lessons.exercise import EVERY_PART
from polycode.lessons.markdown import html_of, inline_html_of
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.stage.course_messages import CardMessage, MapScene, QuestionMessage, UnseenScene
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

    @property
    def has_answer(self) -> bool:
        """Whether there is anything to show after the vote."""
        return self.is_asked and (self.answer is not None or bool(self.explanation.strip()))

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
    """The reader can change its `setting`. If it `plays`, going forward first plays its run."""

    picture: Picture
    title: str
    notes: str = ""
    controls: tuple[str, ...] = USUAL_CONTROLS
    setting: str = ""
    plays: bool = False
    question: Question = Question()
    id: str = field(default_factory=new_id)

    @property
    def key(self) -> str:
        """Students' answers are kept under it, so that they do not outlive a changed question."""
        return digest(self.id, self.question.text, *self.question.choices)

    @property
    def mode(self) -> DisplayMode:
        assert isinstance(self.picture, StagePicture)
        content = self.picture.content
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

    @property
    def pace(self) -> str:
        """A run plays turn by turn, unless its weak learners are on show or it takes no turns."""
        assert isinstance(self.picture, StagePicture)
        is_joint = (
            self.picture.content.legs[-1].edit == "refine"
            or self.picture.scene.settings.solver == "joint"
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
            "task": "",
            "explanation": html_of(question.explanation) if question.is_asked else "",
            "formula": "",
        }


@dataclass(frozen=True)
class SlideLesson:
    """An edit to a slide that is gone, as after its removal in another tab, does nothing."""

    title: str
    slides: tuple[Slide, ...] = ()
    id: str = field(default_factory=new_id)

    def place_of(self, slide_id: str) -> int | None:
        return next((place for place, one in enumerate(self.slides) if one.id == slide_id), None)

    def caption(self, place: int) -> str:
        return f"Slide {place + 1} of {len(self.slides)}"

    def with_slide(self, slide: Slide, place: int = MOST_SLIDES) -> SlideLesson:
        if self.place_of(slide.id) is not None:
            return self
        if len(self.slides) >= MOST_SLIDES:
            raise DataError(
                f"A lesson can have {MOST_SLIDES} slides. Start another on the Learn page."
            )
        return replace(self, slides=(*self.slides[:place], slide, *self.slides[place:]))

    def without(self, slide_id: str) -> SlideLesson:
        return replace(self, slides=tuple(one for one in self.slides if one.id != slide_id))

    def moved(self, slide_id: str, step: int) -> SlideLesson:
        if (place := self.place_of(slide_id)) is None:
            return self
        return self.without(slide_id).with_slide(self.slides[place], max(place + step, 0))

    def edited(self, slide_id: str, **changes: Any) -> SlideLesson:
        slides = (replace(one, **changes) if one.id == slide_id else one for one in self.slides)
        return replace(self, slides=tuple(slides))
