"""Notes as HTML: what they can hold, and what they never can."""

import random
from html import escape
from html.parser import HTMLParser

import pytest

from polycode.lessons.course import COURSE
from polycode.lessons.markdown import broken_formulas, html_of

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![a](http://example.invalid/a.png)",
    "![a][b]\n\n[b]: http://example.invalid/a.png",
    "[a](javascript:alert(1))",
    "[a](data:text/html,x)",
    "<javascript:alert(1)>",
    '[a](http://example.invalid/"onclick="alert(1))',
    r"$\text{<img src=x onerror=alert(1)>}$",
    r"$\text{&lt;script&gt;}$",
    r"$\href{javascript:alert(1)}{x}$",
    r"$\style{background:url(http://example.invalid)}{x}$",
    r'$\color{red" onclick="x}{x}$',
    r"$\newcommand{\a}{\a\a}\a$",
    '$$x$$ (a"onclick="b)',
    '```"onclick="x\ny\n```',
]


class Markup(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = set(), []
        self.feed(html_of(text))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += [(tag, *pair) for pair in attributes]


def test_no_mixture_of_hostile_notes_runs_or_fetches_anything():
    rng = random.Random(0)
    glue = [" ", "\n", "\n\n", "$", "`", "*", "|", "> ", "{", "}"]
    mixed = ["".join(rng.choices(HOSTILE + glue, k=5)) for _ in range(500)]
    for text in [*HOSTILE, *mixed]:
        markup = Markup(text)
        assert not markup.tags & {"script", "img", "iframe", "style", "link", "object", "svg"}
        for tag, name, value in markup.attributes:
            assert not name.startswith("on")
            assert name not in ("src", "style", "id")
            assert name != "href" or (tag == "a" and value.startswith("http://"))


def test_markdown_and_formulas_are_typeset_and_prices_are_not():
    notes = "**a** $\\arg\\max_c t_c$\n\n$$\\frac{a}{b}$$\n\n- x\n\n| a |\n|---|\n| b |"
    assert {"strong", "math", "msub", "mfrac", "ul", "table"} <= Markup(notes).tags
    assert html_of("From $5 to $10.") == "<p>From $5 to $10.</p>\n"


@pytest.mark.parametrize(
    "latex",
    [r"\frac{a", r"\nosuchthing x", "x^", r"\left( x", r"\cancel{x}", "a & b", r"\frac{a \\ b}{c}"],
)
def test_a_broken_formula_is_shown_as_it_was_typed(latex):
    assert broken_formulas(f"$x$ and ${latex}$") == [latex]
    assert escape(latex) in html_of(f"${latex}$")


@pytest.mark.parametrize("name", ["", "aligned", "align", "gathered", "split", "cases"])
@pytest.mark.parametrize("lines", [r"a &= b \\ c &= d", r"a = b \\ c = d"])
def test_a_formula_of_several_lines_keeps_them(name, lines):
    latex = rf"\begin{{{name}}} {lines} \end{{{name}}}" if name else lines
    markup = html_of(f"$$\n{latex}\n$$")
    assert (markup.count("<mtr>"), "&amp;" in markup) == (2, False)


def test_only_the_brackets_of_a_matrix_grow_unasked():
    markup = html_of(r"$f(x) \& \begin{bmatrix} a \\ b \end{bmatrix}$")
    assert '<mo stretchy="false">(' in markup
    assert '<mo fence="true">[' in markup


def test_every_formula_of_the_course_can_be_typeset():
    texts = [
        f"{one.notes} {one.question.text} {one.task} $${one.formula}$$" for one in COURSE.slides
    ]
    assert not [*filter(broken_formulas, [*texts, *(one.text for one in COURSE.references)])]
