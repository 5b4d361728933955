"""`polycode export`: the course, or a lesson, as a website."""

from __future__ import annotations

from argparse import Namespace

from polycode.cli.terminal import print_lines, print_warnings, run_all
from polycode.lessons.course import COURSE
from polycode.lessons.export import site
from polycode.lessons.slides.lesson_file import load_lesson
from polycode.storage.atomic import require_writable, write_atomically


def run(options: Namespace) -> None:
    output, told = options.output, list[str]()
    lesson = load_lesson(options.lesson, told.append) if options.lesson else COURSE
    print_warnings(told)
    tasks, is_zip = site.recording_tasks(lesson), output.suffix.lower() == ".zip"
    if is_zip:
        require_writable(output, [options.lesson] if options.lesson else [])
    else:
        site.prepare_folder(output)
    pages, _ = run_all(tasks, "Solving page")
    files = site.site_files(lesson, pages)
    if is_zip:
        write_atomically(output, site.zipped(files))
    else:
        site.write_site(output, files)
    size = sum(map(len, files.values())) / 1e6
    then = "Unpack it, and open index.html" if is_zip else f"Open {output / 'index.html'}"
    print_lines(f"Wrote {output}, which holds {size:.1f} MB. {then}, or publish the folder.")
