"""A slide, with what it would show and say in every state that a student can reach."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from typing import get_args

from polycode.lessons.activity import StageActivity, feedback_of
from polycode.lessons.exercise import VowelExercise
from polycode.lessons.lesson import Slide
from polycode.lessons.margin import Band
from polycode.lessons.random_codes import RandomWords
from polycode.lessons.slides.map_pictures import unseen_scene
from polycode.stage.course_messages import BandMessage, Feedback, LessonRun, StageScene, UnseenScene
from polycode.stage.display_mode import STAGE_GROUPS
from polycode.stage.messages import RivalName
from polycode.storage.work_folder import digest

# These move the cursor, or speak of the steps before it. A stage with none of them is a still.
_NEEDING_STEPS = {*STAGE_GROUPS["playback"], *STAGE_GROUPS["solver"], "curve", "histogram"}
_GOING_ON = {"play", "next", "codeStep", "refine"}
# A lecturer's slider keeps this many of its values, and one of the course's keeps them all.
_MOST_CHOICES, _MOST_IN_COURSE = 11, 100
# A run ends after this much processor time.
_MOST_SECONDS = 30


@dataclass
class Recording:
    """`scene` names the part that opens the slide.

    The parts are scripts, because a page that was opened from a folder cannot fetch data.
    """

    scene: str = ""
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, content: object) -> str:
        """Its name changes with its content, so that no cache can mix two exports."""
        text = json.dumps(content, separators=(",", ":"), allow_nan=False)
        name = digest(text)
        # JSON.parse is quicker than the same text as a script, and has no special keys.
        self.files[f"parts/{name}.js"] = f'polycodePart("{name}", {json.dumps(text)});\n'.encode()
        return name


def record(slide: Slide) -> Recording:
    activity, recording = slide.start(), Recording()
    scene: object
    if isinstance(activity, StageActivity):
        scene = _stage(activity, recording, has_task=bool(slide.task))
    elif isinstance(activity, RandomWords):
        scene = activity.whole_scene()
    else:
        scene = _vowels(activity) if isinstance(activity, VowelExercise) else activity.scene()
    recording.scene = recording.add(scene)
    return recording


def _vowels(exercise: VowelExercise) -> UnseenScene:
    session, opening = exercise.session, exercise.session.result
    exercise.demonstrate()
    shown, session.result = session.result.place, opening
    assert shown is not None
    scene = unseen_scene(session, [shown])
    scene["verdicts"] = [exercise.feedback()]
    for solved in scene["places"][1:]:
        session.move((solved["at"][0], solved["at"][1]))
        scene["verdicts"].append(exercise.feedback())
    return scene


def _stage(activity: StageActivity, recording: Recording, *, has_task: bool) -> StageScene:
    session, first, mode = activity.session, activity.playground.scene, activity.mode
    control = activity.control_message(_MOST_IN_COURSE if has_task else _MOST_CHOICES)
    runs, choice = [recording.add(_run(activity))], None
    if control:
        opening, values = runs.pop(), [one["value"] for one in control["choices"]]
        for place, value in enumerate(values):
            if place == control["chosen"]:
                runs.append(opening)
                continue
            session.open(first.changed({activity.control: value}))
            activity.solve("stopped" if has_task else session.rests_at or "", _MOST_SECONDS)
            runs.append(recording.add(_run(activity)))
        if has_task:
            activity.demonstrate()
            choice = values.index(getattr(activity.playground.scene.settings, activity.control))
    if mode.hidden >= _NEEDING_STEPS:
        mode = replace(mode, hidden=mode.hidden | {"status"})
    return {
        "kind": "stage",
        "mode": mode.message(),
        "control": control,
        "runs": runs,
        "choice": choice,
        "pace": activity.pace,
        "column": activity.last_column,
        "band": _band(activity) if isinstance(activity, Band) else None,
    }


def _run(activity: StageActivity) -> LessonRun:
    """It opens at the step on show, and holds only what the mode lets a student see."""
    playground, usual = activity.playground, activity.mode.hidden
    opening, is_still = (playground.branch.id, playground.node.id), usual >= _NEEDING_STEPS
    feedback, refined = dict[str, Feedback](), None

    def note_step() -> None:
        if any((said := activity.feedback()).values()):
            feedback[str(playground.node.id)] = said

    def walk(start: int) -> None:
        playground.branch.advance(0 if usual >= _GOING_ON else _MOST_SECONDS)
        for node in playground.branch.tip.path()[start:]:
            playground.node = node
            note_step()

    if is_still:
        note_step()
    else:
        walk(0)
    can_refine = playground.node.step.model.norm == 2 and playground.scene.can_learn
    if can_refine and "refine" not in usual:
        n_shared = len(playground.node.path())
        playground.refine()
        refined = playground.branch.id
        walk(n_shared)
    playground.visit(*opening)
    rivals = get_args(RivalName) if "rival" in (activity.mode.look or {}) else ()
    reply = activity.session.whole_run(is_still=is_still, rivals=rivals)
    return {"reply": reply, "refined": refined, "feedback": feedback}


def _band(exercise: Band) -> BandMessage:
    exercise.demonstrate()
    texts = feedback_of(exercise.finding_text, exercise.advice_text)
    return {"feedback": texts, "demonstration": exercise.step.model.code.tolist()}
