"""A lesson's scene, from the parts of the other pages, and the way from it to its own page."""

from __future__ import annotations

import copy

import streamlit as st

from polycode.app.code_geometry.bit_board import bit_board
from polycode.app.host.component import show_view
from polycode.app.host.tabs import this_tab
from polycode.app.shell.controls import Controls
from polycode.app.shell.page import go_to
from polycode.app.shell.stage import stage, unseen_map
from polycode.app.shell.state import open_in_missing_class, open_in_playground
from polycode.lessons.exercise import (
    BitsExercise,
    Exercise,
    LemmaExercise,
    StageExercise,
    VowelExercise,
)
from polycode.scenes.sources import MISSING_CLASS
from polycode.stage.messages import LemmaReport
from polycode.stage.playground import Playground


def scene(exercise: Exercise) -> None:
    match exercise:
        case StageExercise():
            stage(exercise.session, exercise.mode, exercise.notice)
        case BitsExercise():
            bit_board(exercise.transmission, exercise.inspected)
        case LemmaExercise():
            _lemma(exercise)
        case VowelExercise():
            _vowels(exercise)


def _vowels(exercise: VowelExercise) -> None:
    if exercise.notice():
        st.rerun()
    unseen_map(exercise.session, f"vowels-{exercise.id}")


def _lemma(exercise: LemmaExercise) -> None:
    tab = this_tab()

    def answer(report: LemmaReport) -> None:
        exercise.report = report
        if exercise.notice():
            tab.rerun()

    show_view("lemma", f"lemma-{exercise.id}", exercise.order, answer)


def control(exercise: Exercise) -> None:
    if isinstance(exercise, StageExercise) and exercise.control:
        Controls(exercise.session).control(exercise.control)


def _pressed(page: str) -> bool:
    return st.button(f"Open in {page}", "full-page", type="tertiary")


def open_scene_button(playground: Playground, *, keeps_words: bool = False) -> None:
    """It opens the whole run, or if it `keeps_words`, f learned for the words on show."""
    if playground.scene.settings.data == MISSING_CLASS:
        if _pressed("Missing class"):
            open_in_missing_class(playground.scene)
    elif _pressed("the Playground"):
        if playground.node.parent is None:
            open_in_playground(playground.scene)
        if keeps_words:
            open_in_playground(playground.scene_here(), "embedding")
        open_in_playground(playground.scene, "stopped")


def full_page_button(exercise: Exercise) -> None:
    match exercise:
        case StageExercise():
            open_scene_button(exercise.playground)
        case BitsExercise() if _pressed("Code geometry"):
            st.session_state.transmission = copy.deepcopy(exercise.transmission)
            kind, n_classes = exercise.design
            go_to("Code geometry", {"tab": "errors", "design": kind, "classes": str(n_classes)})
        case VowelExercise() if _pressed("Missing class"):
            go_to("Missing class", {"part": "real"})
        case LemmaExercise() if _pressed("Code geometry"):
            go_to("Code geometry", {"tab": "lemma"})
