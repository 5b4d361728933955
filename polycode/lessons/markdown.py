"""Markdown with formulas, as HTML that runs no script and fetches nothing."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "mathcolor", "linethickness"),
    *("stretchy", "fence", "form", "accent", "movablelimits", "minsize", "maxsize"),
    *("lspace", "rspace", "width", "columnalign"),
}
# A macro that calls itself would never end.
_DEFINITION = re.compile(r"\\(def|newcommand|newenvironment)(?![a-zA-Z])")
# The converter lacks these.
_OPERATOR = re.compile(r"\\(argmin|argmax|arg|sign|Pr)(?![a-zA-Z])")
# It also lacks these environments, and would set them on one line.
_SEVERAL_LINES = re.compile(r"\\(begin|end)\s*\{(?:aligned|gathered|gather\*?)\}")
_UNSET = '<code class="pc-unset" title="This formula cannot be typeset">'


@lru_cache(maxsize=512)
def html_of(text: str) -> str:
    return _MARKDOWN.render(text)


def inline_html_of(text: str) -> str:
    return _MARKDOWN.renderInline(text)


def broken_formulas(text: str) -> list[str]:
    """Those that cannot be typeset, as they were typed."""
    found = re.findall(f"{_UNSET}([^<]*)", html_of(text))
    return [html.unescape(latex).strip() for latex in found]


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    """One that cannot be typeset is shown as it was typed."""
    as_typed = f"{_UNSET}{html.escape(latex)}</code>"
    if _DEFINITION.search(latex):
        return as_typed
    latex = _OPERATOR.sub(r"\\operatorname{\1}", latex)
    latex = _SEVERAL_LINES.sub(r"\\\1{align*}", latex)
    display = "block" if options["display_mode"] else "inline"
    try:
        tree = convert_to_element(latex, display=display)
        if _has_loose_line_break(tree):
            tree = convert_to_element(rf"\begin{{align*}}{latex}\end{{align*}}", display=display)
        _stretch_matrix_brackets(tree)
        return _math_markup(tree) if _is_faithful(tree) else as_typed
    # Its errors have no base class of their own.
    except Exception:
        return as_typed


def _has_loose_line_break(tree: Element) -> bool:
    """Browsers break a formula's lines only in a table."""
    return tree.find(".//mspace[@linebreak='newline']") is not None


def _stretch_matrix_brackets(tree: Element) -> None:
    for row in tree.iter("mrow"):
        for before, table, after in zip(row, row[1:], row[2:], strict=False):
            if (before.tag, table.tag, after.tag) == ("mo", "mtable", "mo"):
                before.set("fence", "true")
                after.set("fence", "true")


def _is_faithful(tree: Element) -> bool:
    # The converter takes a command that it does not know, or a stray &, for a variable's name.
    is_known = not any(re.match(r"\\[a-zA-Z]|&$", part.text or "") for part in tree.iter("mi"))
    is_whole = all(len(part) == 2 for part in tree.iter("mfrac"))
    is_drawn = all(part.tag in _MATH_TAGS for part in tree.iter())
    return is_known and is_whole and is_drawn and not _has_loose_line_break(tree)


def _math_markup(part: Element) -> str:
    """The converter's own output would pass on any HTML in a formula's text."""
    tag = part.tag
    attributes = {name: value for name, value in part.items() if name in _MATH_ATTRIBUTES}
    text = html.unescape(part.text or "")
    if tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
        # A browser would set a name such as “log” hard against its neighbours.
        tag, attributes = "mo", attributes | {"lspace": "0.12em", "rspace": "0.12em"}
    if tag == "mo" and "minsize" not in attributes and "fence" not in attributes:
        # In LaTeX a bracket grows only when it is asked to.
        attributes.setdefault("stretchy", "false")
    listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{listed}>{html.escape(text)}{''.join(map(_math_markup, part))}</{tag}>"


def _link(_: object, tokens: Sequence[Token], place: int, *rest: object) -> str:
    address = html.escape(str(tokens[place].attrs["href"]))
    return f'<a href="{address}" target="_blank" rel="noopener noreferrer">'


def _image(_: object, tokens: Sequence[Token], place: int, *rest: object) -> str:
    return f"[{html.escape(tokens[place].content or 'image')}]"


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


_MARKDOWN = _Markdown("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.use(
    dollarmath_plugin,
    renderer=_formula,
    # So that “from $5 to $10” stays as it is.
    allow_space=False,
    allow_digits=False,
    allow_labels=False,
    double_inline=True,
)
_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("image", _image)
