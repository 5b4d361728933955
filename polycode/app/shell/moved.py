"""Where the addresses of release 0.1's Compare page, and of its real missing class, now lead."""

from __future__ import annotations

from collections.abc import Mapping

from polycode.datasets.samples import EXAMPLE, TABLES


def moved(page: str, old: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Any other address stays as it is."""
    link = dict(old)
    if page == "Compare":
        data, view = link.pop("data", "glass"), link.pop("tab", "methods")
        table = link.pop("open", EXAMPLE) if data == "own" else data
        link |= {"tab": "compare", "model": link.pop("learner", "trees")}
        link |= {} if view == "methods" else {"view": view}
    elif page == "Missing class" and link.get("part") == "real":
        table = link.get("open", "penguins") if link.get("table_from") == "file" else EXAMPLE
        kept = link.keys() & {"class", "described", "view", "present", "hide"}
        link = {name: link[name] for name in kept} | {"tab": "add"}
    else:
        return page, link
    return "Your data", link | {"data" if table in TABLES else "file": table}
