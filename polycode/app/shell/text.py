"""Users' text on a page."""

import re


def plain(text: object) -> str:
    """Text that Markdown shows as it is. The word joiner stops links and emoji from forming."""
    return re.sub(r"([!-/:-@\[-`{-~])", "\\\\\\1\u2060", str(text))
