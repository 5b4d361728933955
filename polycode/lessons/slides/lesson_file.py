"""Lesson files: versioned JSON. `docs/formats.md` describes them."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, ValidationError

from polycode.data.errors import DataError
from polycode.lessons.exercise import Exercise
from polycode.lessons.lesson import (
    CONTROLS,
    LONGEST_LINE,
    LONGEST_NOTES,
    LONGEST_TITLE,
    MOST_CHOICES,
    MOST_SLIDES,
    Lesson,
    Picture,
    Question,
    Slide,
)
from polycode.lessons.slides.map_pictures import check_map, check_unseen
from polycode.lessons.slides.stage_picture import StageContent, StagePicture
from polycode.names import quoted
from polycode.scenes.json_file import first_fault, parsed_json, version_of
from polycode.stage.course_messages import MapScene, UnseenScene

FORMAT = "polycode-lesson"
VERSION = 1
MAX_LESSON_BYTES = 50_000_000

_Id = Annotated[str, Field(pattern="^[A-Za-z0-9-]{1,40}$")]
_Title = Annotated[str, Field(max_length=LONGEST_TITLE)]
_Line = Annotated[str, Field(max_length=LONGEST_LINE)]
_Notes = Annotated[str, Field(max_length=LONGEST_NOTES)]


class _Entries(BaseModel):
    # A misspelt entry would otherwise be dropped without a word.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _LessonContent(_Entries):
    format: str
    version: int
    id: _Id
    title: _Title
    slides: list[Any] = Field(max_length=MOST_SLIDES)


class _QuestionContent(_Entries):
    text: _Line
    choices: tuple[_Line, ...] = Field(max_length=MOST_CHOICES)
    answer: StrictInt | None
    explanation: _Notes


class _SlideContent(_Entries):
    id: _Id
    title: _Title
    notes: _Notes
    controls: tuple[str, ...]
    setting: str
    plays: StrictBool
    question: _QuestionContent | None
    picture: dict[str, Any]


class _MapContent(_Entries):
    picture: MapScene | UnseenScene = Field(discriminator="kind")


def write_lesson(lesson: Lesson) -> bytes:
    """Each of a slide's entries has a line, so that its words are easy to find and to compare."""
    head = {"format": FORMAT, "version": VERSION, "id": lesson.id, "title": lesson.title}
    slides = ",\n".join(f"  {{\n{_lines(_entries(one), '   ')}\n  }}" for one in lesson.slides)
    content = f'{{\n{_lines(head, " ")},\n "slides": [\n{slides}\n ]\n}}\n'.encode(errors="replace")
    if len(content) > MAX_LESSON_BYTES:
        raise DataError(
            f"A lesson can hold {MAX_LESSON_BYTES // 10**6} MB, and this would be more. Start "
            "another on the Learn page."
        )
    return content


def _lines(entries: dict[str, Any], indent: str) -> str:
    return ",\n".join(
        f'{indent}"{key}": {json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
        for key, value in entries.items()
    )


def _entries(slide: Slide) -> dict[str, Any]:
    question = None if slide.question == Question() else asdict(slide.question)
    entries = {name: getattr(slide, name) for name in _SlideContent.model_fields}
    return entries | {"question": question, "picture": picture_content(slide.picture)}


def picture_content(picture: Picture | type[Exercise]) -> dict[str, Any]:
    if isinstance(picture, type):
        raise TypeError("An exercise is a program, which no lesson file can hold.")
    return picture.content.model_dump() if isinstance(picture, StagePicture) else dict(picture)


def load_lesson(path: Path, warn: Callable[[str], None] = warnings.warn) -> Lesson:
    with path.open("rb") as file:
        return read_lesson(file.read(MAX_LESSON_BYTES + 1), warn)


def read_lesson(raw: bytes, warn: Callable[[str], None] = warnings.warn) -> Lesson:
    """Return the whole lesson, or raise DataError. `warn` hears if the encoding was guessed."""
    parsed = parsed_json(raw, "lesson", MAX_LESSON_BYTES, warn)
    version_of(parsed, "lesson", VERSION)
    refusal, slides = "This lesson file cannot be opened.", list[Slide]()
    try:
        content = _LessonContent.model_validate(parsed)
        for number, entries in enumerate(content.slides, start=1):
            refusal = f"Slide {number} of this lesson file cannot be opened."
            slides.append(_slide(_SlideContent.model_validate(entries)))
            if slides[-1].id in [earlier.id for earlier in slides[:-1]]:
                raise DataError("It has the same “id” as an earlier slide.")
    except ValidationError as error:
        raise DataError(f"{refusal} {first_fault(error)}") from error
    except DataError as error:
        raise DataError(f"{refusal} {error}") from error
    return Lesson(content.title, tuple(slides), content.id)


def _slide(content: _SlideContent) -> Slide:
    picture = read_picture(content.picture)
    question = Question(**content.question.model_dump()) if content.question else Question()
    if question.answer not in (None, *range(len(question.choices))):
        raise DataError("Its “answer” must be the number of one of its choices, counted from 0.")
    if unknown := [name for name in content.controls if name not in CONTROLS]:
        raise DataError(
            f"There is no control called {quoted(unknown[0])}. The controls are "
            f"{', '.join(CONTROLS)}."
        )
    settings = picture.settings if isinstance(picture, StagePicture) else []
    if content.setting not in ["", *settings]:
        raise DataError(f"Its picture has no setting called {quoted(content.setting)}.")
    plays = content.plays and (isinstance(picture, StagePicture) or picture["kind"] == "unseen")
    controls = tuple(dict.fromkeys(content.controls))
    as_given = content.model_dump(include={"id", "title", "notes", "setting"})
    return Slide(picture, controls=controls, plays=plays, question=question, **as_given)


def read_picture(entries: dict[str, Any]) -> Picture:
    if entries.get("kind") == "stage":
        return StagePicture.read(StageContent.model_validate(entries))
    if entries.get("kind") not in ("map", "unseen"):
        raise DataError("Its picture is of an unknown kind.")
    _MapContent.model_validate({"picture": entries}, strict=True)
    # As it came, so that whole numbers stay whole.
    picture: Any = entries
    if picture["kind"] == "map":
        check_map(picture)
    else:
        check_unseen(picture)
    return picture
