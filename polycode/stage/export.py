"""The stage's files, and a run as one HTML page that needs no server."""

from __future__ import annotations

import base64
import html
import json
import re
from importlib.util import find_spec
from pathlib import Path

from polycode.stage.messages import Reply

WEB = Path(__file__).parent / "web"

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body class="pc-standalone"><p><b>{title}.</b> {settings}</p><main id="stage"></main>
<article>{appendix}</article>
<script>{plotly}</script>
<script type="importmap">{imports}</script>
<script type="application/json" id="run">{run}</script>
<script type="module">import "polycode/hosts/exported.js";</script>
</body>
</html>
"""


def plotly_folder() -> Path:
    """Where the Plotly package keeps plotly.min.js. Finding it does not import Plotly."""
    spec = find_spec("plotly")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / "package_data"


def standalone_page(run: Reply, title: str, settings: str, appendix: str) -> str:
    imports = {_name(path): _data_url(path) for path in sorted(WEB.rglob("*.js"))}
    return _PAGE.format(
        title=html.escape(title),
        settings=html.escape(settings),
        appendix=appendix,
        style=(WEB / "layouts" / "stage.css").read_text(encoding="utf-8"),
        plotly=(plotly_folder() / "plotly.min.js").read_text(encoding="utf-8"),
        imports=json.dumps({"imports": imports}),
        # A class called "</script>" must not end the element.
        run=json.dumps(run).replace("<", "\\u003c"),
    )


def _name(module: Path) -> str:
    return f"polycode/{module.resolve().relative_to(WEB.resolve()).as_posix()}"


def _data_url(module: Path) -> str:
    # A module in a data URL has no folder, so the others are named through the import map.
    source = re.sub(
        r'from "(\.[^"]*)"',
        lambda found: f'from "{_name(module.parent / found[1])}"',
        module.read_text(encoding="utf-8"),
    )
    return "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()
