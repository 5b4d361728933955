"""A lesson's scene, from the parts of the other pages, and the way from it to its own page."""

from __future__ import annotations

import copy

import streamlit as st

from polycode.storage.missing_scene import MissingScene
from polycode.ui.bit_board import bit_board
from polycode.ui.component import mount
from polycode.ui.controls import Controls
from polycode.ui.geometry_sources import open_in_geometry
from polycode.ui.lessons.exercise import BitsExercise, Exercise, LemmaExercise, StageExercise
from polycode.ui.missing_controls import MissingControls
from polycode.ui.stage import stage
from polycode.ui.state import open_in_missing_class, open_in_playground


def scene(exercise: Exercise) -> None:
    match exercise:
        case StageExercise():
            stage(exercise.session, exercise.playground.scene, exercise.manner, exercise.notice)
        case BitsExercise():
            bit_board(exercise.transmission, exercise.specimen)
        case LemmaExercise():
            _lemma(exercise)


@st.fragment
def _lemma(exercise: LemmaExercise) -> None:
    key = f"lemma-{exercise.id}"
    exercise.report = (st.session_state.get(key) or {}).get("request") or {}
    if exercise.notice():
        st.rerun()
    mount("mount-lemma.js", key, exercise.order)


def control(exercise: Exercise) -> None:
    match exercise:
        case StageExercise(control="learn_code"):
            Controls(exercise.session).learn_code()
        case StageExercise(control="radius"):
            MissingControls(exercise.session).radius()


def full_page_button(exercise: Exercise) -> None:
    def pressed(page: str) -> bool:
        return st.button(f"Open in {page}", "full-page", type="tertiary")

    match exercise:
        case StageExercise(playground=playground):
            if isinstance(playground.scene, MissingScene):
                if pressed("Missing class"):
                    open_in_missing_class(playground.scene)
            elif pressed("the Playground"):
                open_in_playground(playground.scene, "stopped" * bool(playground.node.parent))
        case BitsExercise() if pressed("Code geometry"):
            st.session_state.transmission = copy.deepcopy(exercise.transmission)
            open_in_geometry("Correcting errors", exercise.design)
        case LemmaExercise() if pressed("Code geometry"):
            open_in_geometry("Lemma 1")
