"""Only polycode/app/host knows Streamlit's page, and the names that it uses are Streamlit's."""

import re
from pathlib import Path

import streamlit

import polycode

PACKAGE = Path(polycode.__file__).parent
HOST = PACKAGE / "app" / "host"
INSIDES = r"data-testid|st-key-|--st-|\.st[A-Z]|streamlit\.runtime|st\.runtime"


def sources(folder):
    paths = (path for path in folder.rglob("*") if path.suffix in (".py", ".js", ".css"))
    return {path: path.read_text(encoding="utf-8") for path in paths}


def test_no_other_folder_knows_streamlits_insides():
    texts = sources(PACKAGE) | sources(PACKAGE.parent / "pages")
    assert {path.parent for path, text in texts.items() if re.search(INSIDES, text)} == {HOST}


def test_streamlit_still_has_every_name_that_we_use():
    ours = "".join(sources(HOST).values())
    names = {*re.findall(r"\bst[A-Z][A-Za-z]+|\bdata-(?:stale|test-[a-z-]+)|st-key-", ours)}
    theirs = "".join(sources(Path(streamlit.__file__).parent / "static").values())
    assert len(names) > 10
    assert {name for name in names if name not in theirs} == set()
