"""Two tabs that type into one field."""

import random

import pytest

from polycode.app.learn.merging import Draft, merged


@pytest.mark.parametrize(
    ("base", "first", "second", "both"),
    [
        ("One. Two.", "One! Two.", "One. Two. Three.", "One! Two. Three."),
        ("A hel", "Start. A hel", "A hello", "Start. A hello"),
        ("Title", "Margins", "Codes", "Margins Codes"),
        ("Title", "Margins", "Margins", "Margins"),
        ("a b c", "a c", "a b c d", "a c d"),
        ("old", "", "old and new", " and new"),
        ("", "first", "second", "first second"),
    ],
)
def test_both_changes_of_a_text_are_kept(base, first, second, both):
    assert "".join(merged(base, first, second)) == both


def test_items_of_a_list_stay_whole():
    both = merged(["wide", "narrow"], ["wider", "narrow"], ["wide", "narrow", "neither"])
    assert both == ["wider", "narrow", "neither"]


@pytest.mark.parametrize("seed", range(20))
def test_every_word_that_either_tab_types_is_there_once(seed):
    """At times the server shows a tab the latest text, and at times its browser ignores that."""
    rng, lesson = random.Random(seed), ""
    fields, drafts, ignored = ["", ""], [Draft("", str), Draft("", str)], [False, False]
    for number in range(40):
        tab = rng.randrange(2)
        if rng.random() < 0.3 and fields[tab] != lesson:
            drafts[tab].note_shown(lesson)
            ignored[tab] = not ignored[tab] and rng.random() < 0.5
            fields[tab] = fields[tab] if ignored[tab] else lesson
        words = fields[tab].split()
        words.insert(rng.randint(0, len(words)), f"word{number}")
        fields[tab] = "".join(f"{word} " for word in words)
        lesson = "".join(drafts[tab].merged(fields[tab], lesson))
        drafts[tab].note_saved(fields[tab])
    assert sorted(lesson.split()) == sorted(f"word{number}" for number in range(40))


def test_the_other_tabs_words_can_be_deleted():
    draft, lesson = Draft("mine", str), "mine and theirs"
    for _ in range(2):
        draft.note_shown(lesson)
        lesson = "".join(draft.merged("mine", lesson))
        draft.note_saved("mine")
    assert lesson == "mine"
