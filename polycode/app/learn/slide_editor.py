"""Editing a slide. Each change is saved once the typing pauses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from polycode.app.learn.merging import Draft, Parts
from polycode.app.shell.own_lessons import OwnLessons
from polycode.app.shell.text import plain
from polycode.app.shell.visitor import TOLD, visitors_work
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

_ABOUT_NOTES = (
    "Write Markdown, with formulas in LaTeX between dollar signs. HTML stays as text, and "
    "pictures are not shown."
)


class SlideEditor:
    def __init__(self, reader: Reader, lessons: OwnLessons) -> None:
        self._reader, self._lessons, self._lesson = reader, lessons, reader.lesson
        removed = st.session_state.setdefault("removed-slides", {})
        self._removed: list[tuple[Slide, int]] = removed.setdefault(self._lesson.id, [])

    def lesson_title(self) -> None:
        def rename(draft: Draft, given: str) -> bool:
            def renamed(lesson: Lesson) -> Lesson:
                return replace(lesson, title=_joined(draft, given, lesson.title, LONGEST_TITLE))

            return bool(given.strip()) and self._edit(renamed)

        key = f"lesson-title-{self._lesson.id}"
        field = _field(key, self._lesson.title, rename, str.strip)
        st.text_input(
            "The lesson's title", max_chars=LONGEST_TITLE, label_visibility="collapsed", **field
        )

    def undo_offer(self) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            if removed := self._removed:
                st.markdown(plain(f"You removed {quoted(removed[-1][0].title)}."), width="content")
                st.button("Put it back", on_click=self._put_back, args=removed[-1], type="tertiary")

    def draw(self) -> None:
        slide = self._reader.slide
        self._arranging(slide)
        fields = st.container(key="slide-fields")
        wording, question, controls = fields.tabs(["Words", "Question", "Controls"])
        with wording:
            st.text_input("Title", **self._text(slide, "title", LONGEST_TITLE))
            notes = self._text(slide, "notes", LONGEST_NOTES)
            st.text_area("Notes", height=320, help=_ABOUT_NOTES, **notes)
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

        def without(lesson: Lesson) -> Lesson:
            if (found := lesson.place_of(slide.id)) is not None:
                self._removed.append((lesson.slides[found], found))
            return lesson.without(slide.id)

        def copy() -> None:
            latest = _version_in(self._lessons.get(self._lesson.id) or self._lesson, slide)
            self._insert(replace(latest, id=new_id()), place + 1)

        with st.container(horizontal=True, gap="xsmall"):
            button("Move up", lambda: move(-1), place == 0)
            button("Move down", lambda: move(1), place == last)
            button("Copy", copy)
            button("Remove", lambda: self._edit(without))

    def _question(self, slide: Slide) -> None:
        question = slide.question

        def set_choices(now: Slide, draft: Draft, given: str) -> Slide:
            choices = dict.fromkeys(draft.merged(given, now.question.choices))
            return replace(now, question=now.question.with_choices(tuple(choices)))

        def set_answer(now: Slide, _: Draft, given: str | None) -> Slide:
            choices = now.question.choices
            answer = choices.index(given) if given in choices else None
            return replace(now, question=replace(now.question, answer=answer))

        st.text_input("Question", **self._text(slide, "text", LONGEST_LINE))
        choices = self._field(slide, "choices", "\n".join(question.choices), set_choices, _lines)
        st.text_area("Choices, one on each line", **choices)
        right = None if question.answer is None else question.choices[question.answer]
        st.selectbox(
            "Right answer",
            question.choices,
            None,
            placeholder="None, as in a poll",
            **self._field(slide, "answer", right, set_answer),
        )
        why = self._text(slide, "explanation", LONGEST_NOTES)
        st.text_area("Explanation, shown with the answer", **why)
        if question != Question() and not question.is_asked:
            st.info("The question is asked once it has a text and at least two choices.")

    def _controls(self, slide: Slide) -> None:
        if not isinstance(slide.picture, StagePicture):
            st.markdown("A map brings its own controls.")
            return

        def set_controls(now: Slide, draft: Draft, given: list[str]) -> Slide:
            return replace(now, controls=tuple(dict.fromkeys(draft.merged(given, now.controls))))

        st.pills(
            "What the slide shows",
            list(CONTROLS),
            selection_mode="multi",
            format_func=lambda name: CONTROLS[name][0],
            **self._field(slide, "controls", [*slide.controls], set_controls, list),
        )
        st.selectbox(
            "A setting that students can change",
            ["", *slide.picture.settings],
            format_func=lambda name: SETTINGS[name].label if name else "None",
            help="For a website, each of its choices is solved beforehand.",
            **self._choice(slide, "setting"),
        )
        st.checkbox(
            "Going forward plays the run",
            help="A clicker's first press plays the run, and its second turns the page.",
            **self._choice(slide, "plays"),
        )

    def _text(self, slide: Slide, name: str, longest: int) -> dict[str, Any]:
        """`name` is a text of the slide, or of its question."""
        is_asked = hasattr(slide.question, name)

        def change(now: Slide, draft: Draft, given: str) -> Slide:
            holder: Any = now.question if is_asked else now
            holder = replace(
                holder, **{name: _joined(draft, given, getattr(holder, name), longest)}
            )
            return replace(now, question=holder) if is_asked else holder

        text = getattr(slide.question if is_asked else slide, name)
        return self._field(slide, name, text, change, str) | {"max_chars": longest}

    def _choice(self, slide: Slide, name: str) -> dict[str, Any]:
        return self._field(
            slide, name, getattr(slide, name), lambda now, _, given: replace(now, **{name: given})
        )

    def _field(
        self,
        slide: Slide,
        name: str,
        value: Any,
        change: Callable[[Slide, Draft, Any], Slide],
        parts_of: Callable[[Any], Parts] = lambda _: [],
    ) -> dict[str, Any]:
        place = self._reader.place

        def changed(lesson: Lesson, draft: Draft, given: Any) -> Lesson:
            if (found := lesson.place_of(slide.id)) is None:
                told = "Another tab had removed this slide. It is back, with your change."
                st.session_state[TOLD] = told
            edited = change(_version_in(lesson, slide), draft, given)
            return lesson.without(slide.id).with_slide(edited, place if found is None else found)

        def save(draft: Draft, given: Any) -> bool:
            return self._edit(lambda lesson: changed(lesson, draft, given))

        return _field(f"slide-{name}-{self._lesson.id}-{slide.id}", value, save, parts_of)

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


def _field(
    key: str, value: Any, save: Callable[[Draft, Any], bool], parts_of: Callable[[Any], Parts]
) -> dict[str, Any]:
    """A widget's arguments. It is set only after a change from elsewhere, so no typing is lost."""
    state = st.session_state
    if key not in state or f"{key}-draft" not in state:
        state[key], state[f"{key}-draft"] = value, Draft(value, parts_of)
    draft = state[f"{key}-draft"]

    def changed() -> None:
        state[f"{key}-changed"] = True
        if save(draft, state[key]):
            draft.note_saved(state[key])

    is_own_change = state.pop(f"{key}-changed", False)
    is_news = state.get(f"{key}-saved", value) != value or draft.is_behind
    if is_own_change and draft.is_behind:
        state[TOLD] = "Another tab has changed this too. The lesson keeps both changes."
    elif is_news and not is_own_change and state[key] != value:
        state[key] = value
        draft.note_shown(value)
    state[f"{key}-saved"] = value
    return {"key": key, "on_change": changed}


def _joined(draft: Draft, given: str, latest: str, longest: int) -> str:
    text = "".join(draft.merged(given, latest))
    if len(text) > longest:
        raise DataError(
            f"With what another tab has added, this would have more than {longest:,} letters, so "
            "it is not saved yet. Make it shorter."
        )
    return text


def _version_in(lesson: Lesson, slide: Slide) -> Slide:
    return next((one for one in lesson.slides if one.id == slide.id), slide)


def _lines(text: str) -> list[str]:
    return [*dict.fromkeys(filter(None, map(str.strip, text.splitlines())))]
