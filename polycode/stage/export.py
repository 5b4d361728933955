"""A figure as PDF, and a run or a map as one HTML page that needs no server."""

from __future__ import annotations

import html
import json
from xml.etree import ElementTree

from polycode.data.errors import DataError
from polycode.stage.bundle import bundle
from polycode.stage.messages import MapMessage, Reply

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


def pdf_of(svg: str) -> bytes:
    """The stage's own drawing, which holds all its images. Any other link would be followed."""
    import vl_convert

    try:
        drawing = ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise DataError("This figure cannot be read as SVG.") from error
    links = (value for part in drawing.iter() for name, value in part.items() if "href" in name)
    if not all(link.startswith("data:image/png;") for link in links):
        raise DataError("This figure refers to a file outside it, so it was not converted.")
    return vl_convert.svg_to_pdf(svg)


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
