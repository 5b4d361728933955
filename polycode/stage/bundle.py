"""Joins the stage's modules into one script, which loads far sooner than fifty would.

It understands the two forms that they use: `import { a, b } from "./file.js";` and `export` before
a declaration. Any other form is left as it is, and so is a syntax error in the browser.
"""

from __future__ import annotations

import json
import re
from pathlib import Path

WEB = Path(__file__).resolve().parent / "web"

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]*)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_ADD_STYLES = """if (!document.getElementById("pc-styles")) document.head.append(
  Object.assign(document.createElement("style"), {{ id: "pc-styles", textContent: {} }}));
"""


def bundle(host: str, *, is_module: bool = True) -> str:
    """One of `web/hosts/` as a script that needs no other file. A module exports its names."""
    scripts: dict[str, str] = {}

    def include(module: Path) -> str:
        """Each module runs in a function of its own, after those that it imports."""
        name = module.relative_to(WEB).as_posix()
        if name not in scripts:
            source = _IMPORT.sub(
                lambda found: (
                    f"const {found[1]} = {include((module.parent / found[2]).resolve())};"
                ),
                module.read_text(encoding="utf-8"),
            )
            body, names = _EXPORT.sub(r"\1", source), _exports(source)
            scripts[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {names} }};\n}})();'
        return f'modules["{name}"]'

    entry = WEB / "hosts" / host
    exported = f"export const {{ {_exports(entry.read_text('utf-8'))} }} = {include(entry)};"
    parts = ["const modules = {};", *scripts.values(), exported if is_module else ""]
    # Only hosts that draw something use this module.
    if "core/dom.js" in scripts:
        styles = (path.read_text(encoding="utf-8") for path in sorted(WEB.glob("styles/*.css")))
        parts.insert(0, _ADD_STYLES.format(json.dumps("\n".join(styles))))
    return "\n".join(parts if is_module else ['"use strict";', *parts])


def _exports(source: str) -> str:
    return ", ".join(name for _, name in _EXPORT.findall(source))
