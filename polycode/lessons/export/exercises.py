"""An exercise of the course, with what it would say in every state that a student can reach."""

from __future__ import annotations

from urllib.parse import urlencode

from polycode.lessons import LESSONS
from polycode.lessons.bit_board import ABOUT_BITS, ABOUT_WORDS, decoding_of
from polycode.lessons.course import LESSON_TABS, caption_of, link_of
from polycode.lessons.exercise import (
    BitsExercise,
    Exercise,
    LemmaExercise,
    StageExercise,
    VowelExercise,
)
from polycode.lessons.export.parts import (
    Parts,
    RecordedPage,
    exported_mode,
    recorded_run,
    solve_until,
)
from polycode.lessons.margin import Band
from polycode.lessons.markdown import html_of, inline_html_of
from polycode.lessons.slides.map_pictures import unseen_scene
from polycode.plot.palette import class_style
from polycode.stage.course_messages import (
    BandMessage,
    BitsScene,
    BitState,
    CardMessage,
    Feedback,
    Judgements,
    LemmaScene,
    SceneMessage,
    StageScene,
    UnseenScene,
)
from polycode.stage.setting_controls import control_message


def record_exercise(place: tuple[int, int]) -> RecordedPage:
    kind, parts = LESSONS[place[0]].exercises[place[1]], Parts()
    card: CardMessage = {
        "caption": caption_of(place),
        "title": kind.title,
        "notes": html_of(kind.setting),
        "question": {
            "text": inline_html_of(kind.question),
            "choices": [*map(inline_html_of, kind.choices)],
            "answer": kind.answer,
        },
        "task": inline_html_of(kind.task),
        "explanation": "",
        "formula": html_of(f"$${kind.formula}$$"),
    }
    return RecordedPage(
        {
            "key": kind.__name__,
            "link": urlencode(link_of(place)),
            "tab": LESSON_TABS[place[0]],
            "card": card,
            "scene": parts.add(_scene(kind(), parts)),
            "plays": False,
        },
        parts,
    )


def _scene(exercise: Exercise, parts: Parts) -> SceneMessage:
    match exercise:
        case BitsExercise():
            return _bits(exercise)
        case LemmaExercise():
            return _lemma(exercise)
        case VowelExercise():
            return _vowels(exercise)
    assert isinstance(exercise, StageExercise)
    return _stage(exercise, parts)


def _verdict(exercise: Exercise) -> Feedback:
    finding = exercise.finding()
    return {"finding": html_of(finding), "advice": "" if finding else html_of(exercise.advice())}


def _bits(exercise: BitsExercise) -> BitsScene:
    transmission, inspected = exercise.transmission, exercise.inspected
    length, states = transmission.code.shape[1], list[BitState]()
    for state in range(2**length):
        transmission.flipped = {bit for bit in range(length) if state >> bit & 1}
        tone, decoded = decoding_of(transmission, inspected)
        states.append({"tone": tone, "decoded": decoded, "verdict": _verdict(exercise)})
    exercise.demonstrate()
    styles = zip(inspected.code.names, map(class_style, inspected.styles), strict=True)
    return {
        "kind": "bits",
        "words": transmission.code.tolist(),
        "classes": [
            {"name": name, "colour": style["colour"], "marker": style["marker"]}
            for name, style in styles
        ],
        "caption": f"{ABOUT_BITS} {ABOUT_WORDS}",
        "states": states,
        "demonstration": sum(1 << bit for bit in transmission.flipped),
    }


def _lemma(exercise: LemmaExercise) -> LemmaScene:
    exercise.demonstrate()
    findings = {distance: html_of(text) for distance, text in exercise.findings.items()}
    return {"kind": "lemma", "findings": findings, "demonstration": exercise.order["distance"]}


def _vowels(exercise: VowelExercise) -> UnseenScene:
    session, opening = exercise.session, exercise.session.result
    exercise.demonstrate()
    shown, session.result = session.result.place, opening
    assert shown is not None
    scene = unseen_scene(session, [shown])
    scene["verdicts"] = [_verdict(exercise)]
    for solved in scene["places"][1:]:
        session.move((solved["at"][0], solved["at"][1]))
        scene["verdicts"].append(_verdict(exercise))
    return scene


def _stage(exercise: StageExercise, parts: Parts) -> StageScene:
    kind, session, mode = type(exercise), exercise.session, exercise.mode
    exercise.playground.node = exercise.opening
    control = control_message(exercise.playground.scene, kind.control) if kind.control else None

    def judge(run: Judgements) -> None:
        step = str(exercise.playground.node.id)
        if any((verdict := _verdict(exercise)).values()):
            run["verdicts"][step] = verdict
        exercise.nudge = exercise.advice()
        if exercise.mode.hidden != mode.hidden:
            run["hidden"][step] = sorted(exercise.mode.hidden)

    def record() -> str:
        return parts.add(recorded_run(session, mode, refines="refine" in kind.parts, judge=judge))

    runs, choice, band = [record()], None, None
    if control:
        opening, values = runs.pop(), [one["value"] for one in control["choices"]]
        first = exercise.playground.scene
        for place, value in enumerate(values):
            session.open(first.changed({kind.control: value}))
            solve_until(session, "" if place == control["chosen"] else "stopped")
            runs.append(opening if place == control["chosen"] else record())
        exercise.demonstrate()
        choice = values.index(getattr(exercise.playground.scene.settings, kind.control))
    if isinstance(exercise, Band):
        band = _band(exercise)
    return {
        "kind": "stage",
        "mode": exported_mode(mode).message(),
        "control": control,
        "runs": runs,
        "choice": choice,
        "pace": kind.pace,
        "column": kind.last_column,
        "band": band,
    }


def _band(exercise: Band) -> BandMessage:
    exercise.demonstrate()
    return {
        "verdict": {
            "finding": html_of(exercise.finding_text),
            "advice": html_of(exercise.advice_text),
        },
        "demonstration": exercise.step.model.code.tolist(),
    }
