"""Users' text in a Plotly figure, which would otherwise read it as HTML."""

from __future__ import annotations

import html


def shown(text: object, most: int = 28) -> str:
    line = " ".join(str(text).split())
    return html.escape(line if len(line) <= most else line[: most - 1] + "…", quote=False)
