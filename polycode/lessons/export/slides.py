"""A lecturer's slide, with its run solved for each choice of its setting."""

from __future__ import annotations

from polycode.lessons.export.parts import (
    Parts,
    RecordedPage,
    exported_mode,
    recorded_run,
    solve_until,
)
from polycode.lessons.slides.slide import Slide
from polycode.lessons.slides.stage_picture import StagePicture, session_of
from polycode.stage.course_messages import StageScene
from polycode.stage.session import StageSession
from polycode.stage.setting_controls import control_message

# A slider keeps this many of its values, and a run ends after this much processor time.
_MOST_CHOICES, _MOST_SECONDS = 11, 30


def record_slide(slide: Slide, number: int, caption: str) -> RecordedPage:
    picture, parts = slide.picture, Parts()
    scene = _stage(slide, picture, parts) if isinstance(picture, StagePicture) else picture
    return RecordedPage(
        {
            "key": slide.key,
            "link": f"slide={number}",
            "tab": f"{number} · {slide.title}",
            "card": slide.card(caption),
            "scene": parts.add(scene),
            "plays": slide.plays,
        },
        parts,
    )


def _stage(slide: Slide, picture: StagePicture, parts: Parts) -> StageScene:
    session = picture.session()
    scene, rests_at = session.playground.scene, session.rests_at or ""
    goes_on = not slide.mode.hidden >= {"play", "codeStep"}

    def record(session: StageSession) -> str:
        refines, seconds = "solver" in slide.controls, _MOST_SECONDS if goes_on else 0
        return parts.add(recorded_run(session, slide.mode, refines=refines, seconds=seconds))

    def record_with(value: object) -> str:
        other = session_of(scene.changed({slide.setting: value}))
        solve_until(other, rests_at, _MOST_SECONDS)
        return record(other)

    runs, control = [record(session)], None
    if slide.setting:
        control = control_message(scene, slide.setting, _MOST_CHOICES)
        runs = [
            runs[0] if place == control["chosen"] else record_with(choice["value"])
            for place, choice in enumerate(control["choices"])
        ]
    return {
        "kind": "stage",
        "mode": exported_mode(slide.mode).message(),
        "control": control,
        "runs": runs,
        "choice": None,
        "pace": slide.pace,
        "column": None,
        "band": None,
    }
