"""Notes as HTML: what they can hold, and what they never can."""

import random
from html.parser import HTMLParser

import pytest

from polycode.lessons import LESSONS
from polycode.lessons.glossary import glossary_text
from polycode.lessons.markdown import has_broken_formula, html_of
from polycode.lessons.paper_map import paper_map_text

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


@pytest.mark.parametrize("latex", [r"\frac{a", r"\nosuchthing x", "x^", r"\left( x"])
def test_a_broken_formula_is_shown_as_it_was_typed(latex):
    assert has_broken_formula(f"${latex}$")
    assert latex in html_of(f"${latex}$")


def test_every_formula_of_the_course_can_be_typeset():
    kinds = [kind for lesson in LESSONS for kind in lesson.exercises]
    texts = [f"{one.setting} {one.question} {one.task} $${one.formula}$$" for one in kinds]
    assert not [*filter(has_broken_formula, [*texts, glossary_text(), paper_map_text()])]
