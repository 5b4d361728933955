"""The examples of the released README and docs, as `fixtures/examples/` holds them."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from polycode.cli.main import main
from tests.released import FIXTURES

ROOT = Path(__file__).parents[2]


def examples(*pages):
    """The language and the text of each, by its page and its place there."""
    fenced = re.compile(r"```(python|sh)\n(.*?)```", re.DOTALL)
    return {
        f"{page.stem}-{number}": example
        for page in pages
        for number, example in enumerate(fenced.findall(page.read_text(encoding="utf-8")), 1)
    }


RELEASED = examples(*sorted((FIXTURES / "examples").glob("*.md")))
# tests/test_docs.py runs these, so one that has not changed need not run twice.
PRESENT = examples(ROOT / "README.md", *(ROOT / "docs").glob("*.md")).values()


def test_every_released_example_is_found():
    assert len(RELEASED) == 14


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in RELEASED if RELEASED[name] not in PRESENT])
def test_an_example_that_the_docs_no_longer_hold_still_runs(name, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    language, text = RELEASED[name]
    if language == "python":
        exec(text, {"__name__": "__main__"})
    else:
        for command in re.findall(r"^polycode (.*)", text, re.MULTILINE):
            main(shlex.split(command, comments=True))
