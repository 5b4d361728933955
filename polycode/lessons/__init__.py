"""The lessons of the Learn page, one to a file."""

from polycode.lessons import (
    code,
    embedding,
    failures,
    margin,
    missing,
    relations,
    short_codes,
    words,
)

LESSONS = (
    words.LESSON,
    margin.LESSON,
    embedding.LESSON,
    code.LESSON,
    short_codes.LESSON,
    missing.LESSON,
    failures.LESSON,
    relations.LESSON,
)
