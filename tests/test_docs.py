import re
import shlex
import shutil
from pathlib import Path

import pytest

import polycode
from polycode.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_examples_run_and_links_lead_somewhere(page, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {"__name__": "__main__"})
    for example in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        for command in re.findall(r"^polycode (.*)", example, re.MULTILINE):
            main(shlex.split(command, comments=True))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_library_page_lists_exactly_the_public_names():
    table = (ROOT / "docs/library.md").read_text(encoding="utf-8").split("\n\n")[1]
    assert {*re.findall(r"`(?:polycode\.)?(\w+)`", table)} == {*polycode.__all__}
