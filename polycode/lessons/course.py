"""polycode's own course, which is a lesson whose slides are exercises."""

from __future__ import annotations

from pathlib import Path

from polycode.lessons import (
    code,
    embedding,
    failures,
    margin,
    missing,
    network,
    relations,
    short_codes,
    words,
)
from polycode.lessons.activity import Activity, StageActivity
from polycode.lessons.lesson import Lesson, Reference, Slide
from polycode.stage.session import FIRST_REQUEST

_HERE = Path(__file__).parent
_MODULES = (words, margin, embedding, code, short_codes, missing, failures, relations, network)
_CHAPTERS = tuple(module.CHAPTER for module in _MODULES)
COURSE = Lesson(
    "polycode",
    tuple(Slide.of(exercise) for chapter in _CHAPTERS for exercise in chapter.exercises),
    id="course",
    lead="**These lessons take you through the paper in about half an hour.** Each time, you "
    "predict, try it, and read why.",
    chapters=_CHAPTERS,
    references=(
        Reference("glossary", "Glossary", (_HERE / "glossary.md").read_text("utf-8")),
        Reference("paper", "Map of the paper", (_HERE / "paper_map.md").read_text("utf-8")),
    ),
)


def solved_course() -> list[Activity]:
    """Every exercise, done. For as long as these are held, no reader waits for their runs."""
    activities = [slide.start() for slide in COURSE.slides]
    for activity in activities:
        activity.scene()
        if isinstance(activity, StageActivity):
            # One exercise is shown in two stages.
            for _ in range(2):
                activity.session.answer(FIRST_REQUEST)
                activity.demonstrate()
                activity.solve("stopped")
    return activities
