"""The files of an exported lesson. `web/hosts/course.js` is its script."""

from __future__ import annotations

import html
import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from polycode.data.errors import DataError
from polycode.lessons.export.recording import Recording, record
from polycode.lessons.lesson import Lesson
from polycode.stage.bundle import bundle
from polycode.storage.atomic import write_atomically
from polycode.storage.work_folder import digest

_MARK = '<meta name="generator" content="polycode">'
# A browser loads no module from a folder, so the script is a classic one.
_INDEX = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
{mark}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; \
style-src 'unsafe-inline'; img-src data: blob:">
<title>{title}</title>
<link rel="icon" href="data:,">
<body class="pc-standalone pc-course">
<p id="waiting">This course needs JavaScript, and the folder “parts” beside this page. If it came
in a zip file, unpack all of it first.</p>
<script type="application/json" id="course">{course}</script>
<script src="{script}"></script>
</body>
</html>
"""
_OUR_PART = re.compile(r"[0-9a-f]{20}\.js")


def recording_tasks(lesson: Lesson) -> list[Callable[[], Recording]]:
    if not lesson.slides:
        raise DataError("This lesson has no slides yet.")
    return [partial(record, slide) for slide in lesson.slides]


def site_files(lesson: Lesson, recordings: Sequence[Recording]) -> dict[str, bytes]:
    """By their paths. The page itself comes last."""
    recorded = zip(lesson.message["slides"], recordings, strict=True)
    course = {**lesson.message, "slides": [slide | {"scene": one.scene} for slide, one in recorded]}
    source = bundle("course.js", is_module=False)
    script = f"parts/{digest(source)}.js"
    index = _INDEX.format(
        mark=_MARK,
        title=html.escape(lesson.title),
        script=script,
        # A title such as "</script>" must not end the element.
        course=json.dumps(course).replace("<", "\\u003c"),
    )
    files = {name: content for one in recordings for name, content in one.files.items()}
    return files | {script: source.encode(), "index.html": index.encode(errors="replace")}


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def prepare_folder(folder: Path) -> None:
    """Make it, unless someone else's page would be replaced."""
    index = folder / "index.html"
    if index.exists() and _MARK.encode() not in index.read_bytes():
        raise DataError(f"{index} is not polycode's, and would be lost. Choose another folder.")
    (folder / "parts").mkdir(parents=True, exist_ok=True)


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """An earlier export there works until the new one is whole. Other files are left alone."""
    for name, content in files.items():
        write_atomically(folder / name, content)
    for old in (folder / "parts").iterdir():
        is_ours = _OUR_PART.fullmatch(old.name)
        if is_ours and f"parts/{old.name}" not in files:
            old.unlink()
