"""Public names are documented, and internal ones are not used twice."""

import ast
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

import polycode
import polycode.learners
from polycode.data.dataset import Dataset


def public_callables():
    found = {name: getattr(polycode, name) for name in polycode.__all__}
    found |= {name: getattr(polycode.learners, name) for name in polycode.learners.__all__}
    for module in (polycode.plot, polycode.datasets):
        found |= {name: getattr(module, name) for name in module.__all__}
    for name, thing in found.items():
        if callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Exception)):
            yield name, thing
    for name, kind in (found | {"Dataset": Dataset}).items():
        for owner in getattr(kind, "__mro__", ()):
            for method in vars(owner) if owner.__module__.startswith("polycode") else ():
                # scikit-learn writes the set_..._request methods itself.
                if not re.match("_|set_", method) and callable(getattr(kind, method)):
                    yield f"{name}.{method}", getattr(kind, method)


CALLABLES = dict(public_callables())


@pytest.mark.parametrize("name", CALLABLES)
def test_a_docstring_lists_exactly_the_parameters(name):
    thing = CALLABLES[name]
    assert thing.__doc__
    text = inspect.cleandoc(thing.__doc__)
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n\w+\n-+|\Z)", text, re.DOTALL)
    heads = re.findall(r"^(\w[\w, ]*?)(?: : .*)?$", section[1] if section else "", re.MULTILINE)
    listed = {one for head in heads for one in head.split(", ")}
    parameters = inspect.signature(thing).parameters
    assert listed == parameters.keys() - {"self", "args", "kwargs"}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for path in Path(polycode.__file__).parent.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
