"""`polycode export`: the course, or a lesson, as a website."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from polycode.cli.terminal import print_warnings, printable, status
from polycode.storage.atomic import require_writable, write_atomically


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="write the course, or your own lesson, as a website",
        description="Solve every exercise beforehand, and write static files that need no Python. "
        "They work from a folder, and from any web host.",
    )
    parser.add_argument(
        "lesson", nargs="?", type=Path, help="a lesson file (default: polycode's own course)"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("course"),
        help="a folder, or a file that ends in .zip (default: %(default)s)",
    )
    parser.set_defaults(run=_export)


def _export(options: argparse.Namespace) -> None:
    from polycode.lessons.course import COURSE
    from polycode.lessons.export import site
    from polycode.lessons.slides.lesson_file import load_lesson

    output, told = options.output, list[str]()
    lesson = load_lesson(options.lesson, told.append) if options.lesson else COURSE
    print_warnings(told)
    tasks, is_zip = site.recording_tasks(lesson), output.suffix.lower() == ".zip"
    if is_zip:
        require_writable(output, [options.lesson] if options.lesson else [])
    else:
        site.prepare_folder(output)
    pages = []
    with status("Solving") as line:
        for number, task in enumerate(tasks, start=1):
            line.say(f"Solving page {number} of {len(tasks)}")
            pages.append(task())
    files = site.site_files(lesson, pages)
    if is_zip:
        write_atomically(output, site.zipped(files))
    else:
        site.write_site(output, files)
    size = sum(map(len, files.values())) / 1e6
    then = "Unpack it, and open index.html" if is_zip else f"Open {output / 'index.html'}"
    print(printable(f"Wrote {output}, which holds {size:.1f} MB. {then}, or publish the folder."))
