"""Users' text in a Plotly figure, which would otherwise read it as HTML."""

from __future__ import annotations

import html


def shown(text: object, most: int = 28) -> str:
    line = " ".join(str(text).split())
    # Long names most often differ at their ends, so it is the middle that goes.
    if len(line) > most:
        line = f"{line[: most // 2 - 1]}…{line[-(most // 2) :]}"
    return html.escape(line, quote=False)
