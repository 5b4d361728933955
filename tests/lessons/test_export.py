"""`polycode export` and `polycode app --lesson`. The pages themselves are tried in a browser."""

import zipfile

import pytest

from polycode.cli.main import main
from polycode.lessons.slides.lesson_file import load_lesson, write_lesson
from tests.lessons.test_slides import VERSION_1


def export(output, lesson=VERSION_1):
    main(["export", str(lesson), "-o", str(output)])


@pytest.mark.slow
def test_exporting_again_replaces_our_files_and_no_others(tmp_path):
    export(tmp_path / "site")
    first = {*(tmp_path / "site/parts").iterdir()}
    own = [tmp_path / "site/CNAME", tmp_path / "site/parts/mine.js"]
    for path in own:
        path.write_text("mine")
    # Without its setting, the first slide has one run in place of one for each choice.
    (shorter := tmp_path / "shorter.json").write_bytes(
        write_lesson(load_lesson(VERSION_1).edited("one", setting=""))
    )
    export(tmp_path / "site", shorter)
    assert [path.read_text() for path in own] == ["mine", "mine"]
    parts = {*(tmp_path / "site/parts").iterdir()}
    assert len(parts) < len(first)
    export(tmp_path / "site.zip", shorter)
    assert len(zipfile.ZipFile(tmp_path / "site.zip").namelist()) == len(parts)


def test_someone_elses_page_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="would be lost"):
        export(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("command", [["export"], ["app", "--lesson"], ["app", "--classroom"]])
def test_a_damaged_lesson_stops_the_command_before_it_does_anything(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("polycode.cli.main._serve", pytest.fail)
    (tmp_path / "cut.json").write_bytes(VERSION_1.read_bytes()[:900])
    with pytest.raises(SystemExit, match="breaks at line"):
        main([*command, "cut.json"])
    assert [path.name for path in tmp_path.iterdir()] == ["cut.json"]
