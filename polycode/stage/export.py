"""A run or a map as one HTML page that needs no server."""

from __future__ import annotations

import html
import json

from polycode.stage.bundle import bundle
from polycode.stage.map_messages import MapMessage
from polycode.stage.messages import Reply

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<body class="pc-standalone"><p><b>{title}.</b> {settings}</p><main id="stage"></main>
<article>{appendix}</article>
<script type="application/json" id="run">{run}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def standalone_page(run: Reply, title: str, settings: str, appendix: str) -> str:
    return _page("exported.js", run, title, settings, appendix)


def map_page(chart: MapMessage, title: str, settings: str) -> str:
    return _page("exported-map.js", chart, title, settings, "")


def _page(host: str, content: object, title: str, settings: str, appendix: str) -> str:
    return _PAGE.format(
        title=html.escape(title),
        settings=html.escape(settings),
        appendix=appendix,
        script=bundle(host),
        # A class called "</script>" must not end the element.
        run=json.dumps(content).replace("<", "\\u003c"),
    )
