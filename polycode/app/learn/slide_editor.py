"""Editing a slide. Each change is saved once the typing pauses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from polycode.app.host.component import add_script
from polycode.app.shell.own_lessons import OwnLessons
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import visitors_work
from polycode.data.errors import DataError
from polycode.lessons.lesson import (
    CONTROLS,
    LONGEST_LINE,
    LONGEST_NOTES,
    LONGEST_TITLE,
    Lesson,
    Question,
    Slide,
    new_id,
)
from polycode.lessons.markdown import broken_formulas
from polycode.lessons.reader import Reader
from polycode.lessons.slides.stage_picture import StagePicture
from polycode.names import quoted
from polycode.scenes.settings import SETTINGS

_REMOVED = "removed-slides"
_ABOUT_NOTES = (
    "Write Markdown, with formulas in LaTeX between dollar signs. HTML stays as text, and "
    "pictures are not shown."
)


class SlideEditor:
    def __init__(self, reader: Reader, lessons: OwnLessons) -> None:
        self._reader, self._lessons, self._lesson = reader, lessons, reader.lesson

    def lesson_title(self) -> None:
        def rename(title: str) -> None:
            self._edit(lambda lesson: replace(lesson, title=title.strip() or lesson.title))

        field = _field(f"lesson-title-{self._lesson.id}", self._lesson.title, rename)
        st.text_input(
            "The lesson's title", max_chars=LONGEST_TITLE, label_visibility="collapsed", **field
        )

    def undo_offer(self) -> None:
        removed: list[tuple[Slide, int]] = self._removed
        with st.container(horizontal=True, vertical_alignment="center"):
            if removed:
                st.markdown(plain(f"You removed {quoted(removed[-1][0].title)}."), width="content")
                st.button("Put it back", on_click=self._put_back, args=removed[-1], type="tertiary")

    def draw(self) -> None:
        slide = self._reader.slide
        self._arranging(slide)
        add_script("autosave")
        fields = st.container(key="slide-fields")
        words, question, controls = fields.tabs(["Words", "Question", "Controls"])
        with words:
            st.text_input("Title", max_chars=LONGEST_TITLE, **self._of_slide(slide, "title"))
            notes = self._of_slide(slide, "notes")
            st.text_area("Notes", height=320, max_chars=LONGEST_NOTES, help=_ABOUT_NOTES, **notes)
        with question:
            self._question(slide)
        with controls:
            self._controls(slide)
        asked = slide.question
        texts = [slide.notes, asked.text, asked.explanation, *asked.choices]
        with st.container():
            if broken := [formula for text in texts for formula in broken_formulas(text)]:
                told = f"The formula {quoted(broken[0])} cannot be typeset, so it stays as text."
                st.warning(plain(told))

    def _arranging(self, slide: Slide) -> None:
        place, last = self._reader.place, len(self._lesson.slides) - 1

        def button(label: str, action: Callable[[], Any], disabled: bool = False) -> None:
            # With the slide in its key, a double press cannot reach the next slide too.
            st.button(label, f"{label}-{slide.id}", on_click=action, disabled=disabled)

        def move(step: int) -> None:
            self._edit(lambda lesson: lesson.moved(slide.id, step))

        def remove() -> None:
            if (slide, place) not in self._removed:
                self._removed.append((slide, place))
            self._edit(lambda lesson: lesson.without(slide.id))

        with st.container(horizontal=True, gap="xsmall"):
            button("Move up", lambda: move(-1), place == 0)
            button("Move down", lambda: move(1), place == last)
            button("Copy", lambda: self._insert(replace(slide, id=new_id()), place + 1))
            button("Remove", remove)

    def _question(self, slide: Slide) -> None:
        question = slide.question

        def field(name: str, value: Any, change: Callable[[Question, Any], Question]) -> Any:
            def changed(lesson: Lesson, given: Any) -> Lesson:
                now = next((one for one in lesson.slides if one.id == slide.id), slide).question
                return lesson.edited(slide.id, question=change(now, given))

            return _field(
                f"question-{name}-{slide.id}",
                value,
                lambda given: self._edit(lambda lesson: changed(lesson, given)),
            )

        text = field("text", question.text, lambda now, given: replace(now, text=given))
        st.text_input("Question", max_chars=LONGEST_LINE, **text)
        choices = field("choices", "\n".join(question.choices), _with_lines)
        st.text_area("Choices, one on each line", **choices)
        right = None if question.answer is None else question.choices[question.answer]
        st.selectbox(
            "Right answer",
            question.choices,
            None,
            placeholder="None, as in a poll",
            **field("answer", right, _with_answer),
        )
        why = field("why", question.explanation, lambda now, given: replace(now, explanation=given))
        st.text_area("Explanation, shown with the answer", max_chars=LONGEST_NOTES, **why)
        if question != Question() and not question.is_asked:
            st.info("The question is asked once it has a text and at least two choices.")

    def _controls(self, slide: Slide) -> None:
        if not isinstance(slide.picture, StagePicture):
            st.markdown("A map brings its own controls.")
            return
        st.pills(
            "What the slide shows",
            list(CONTROLS),
            selection_mode="multi",
            format_func=lambda name: CONTROLS[name][0],
            **self._of_slide(slide, "controls"),
        )
        st.selectbox(
            "A setting that students can change",
            ["", *slide.picture.settings],
            format_func=lambda name: SETTINGS[name].label if name else "None",
            help="For a website, each of its choices is solved beforehand.",
            **self._of_slide(slide, "setting"),
        )
        st.checkbox(
            "Going forward plays the run",
            help="A clicker's first press plays the run, and its second turns the page.",
            **self._of_slide(slide, "plays"),
        )

    def _of_slide(self, slide: Slide, name: str) -> dict[str, Any]:
        def save(given: Any) -> None:
            value = tuple(given) if isinstance(given, list) else given
            self._edit(lambda lesson: lesson.edited(slide.id, **{name: value}))

        value = getattr(slide, name)
        return _field(f"slide-{name}-{slide.id}", [*value] if name == "controls" else value, save)

    @property
    def _removed(self) -> list[tuple[Slide, int]]:
        return st.session_state.setdefault(_REMOVED, {}).setdefault(self._lesson.id, [])

    def _put_back(self, slide: Slide, place: int) -> None:
        if self._insert(slide, place) and (slide, place) in self._removed:
            self._removed.remove((slide, place))

    def _insert(self, slide: Slide, place: int) -> bool:
        is_done = self._edit(lambda lesson: lesson.with_slide(slide, place))
        if is_done:
            self._reader.go_to(place)
        return is_done

    def _edit(self, change: Callable[[Lesson], Lesson]) -> bool:
        try:
            self._reader.update(self._lessons.edit(self._lesson.id, change))
        except DataError as error:
            visitors_work().messages.append(str(error))
            return False
        return True


def _field(key: str, value: Any, save: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments. It is set only after a change from elsewhere, so no typing is lost."""
    state = st.session_state

    def changed() -> None:
        state[f"{key}-changed"] = True
        save(state[key])

    is_own_change = state.pop(f"{key}-changed", False)
    is_stale = state.get(f"{key}-saved") != value and not is_own_change
    if key not in state or (is_stale and state[key] != value):
        state[key] = value
    state[f"{key}-saved"] = value
    return {"key": key, "on_change": changed}


def _with_lines(question: Question, text: str) -> Question:
    lines = filter(None, map(str.strip, text.splitlines()))
    return question.with_choices(tuple(dict.fromkeys(lines)))


def _with_answer(question: Question, choice: str | None) -> Question:
    is_choice = choice is not None and choice in question.choices
    return replace(question, answer=question.choices.index(str(choice)) if is_choice else None)
