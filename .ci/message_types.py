"""Prints the stage's messages as JSDoc types. `make lint` checks the scripts against them."""

import inspect
import json
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from polycode.stage import course_messages, map_messages, messages

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}
_DECLARED = {
    name: kind
    for name, kind in (vars(messages) | vars(map_messages) | vars(course_messages)).items()
    if is_typeddict(kind) or get_origin(kind) is not None
}


def spelled(kind: Any, *, by_name: bool = True) -> str:
    if by_name and (names := [name for name in _DECLARED if _DECLARED[name] is kind]):
        return names[0]
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (Union, UnionType):
        return " | ".join(map(spelled, arguments))
    if origin is list:
        return f"Array<{spelled(arguments[0])}>"
    if origin is dict:
        return f"Record<string, {spelled(arguments[1])}>"
    return "unknown" if kind is object else _PLAIN[kind]


def typedef(name: str, kind: Any) -> str:
    if not is_typeddict(kind):
        return f"/** @typedef {{{spelled(kind, by_name=False)}}} {name} */"
    lines = [*inspect.cleandoc(kind.__doc__ or "").splitlines(), f"@typedef {{object}} {name}"]
    for key, value in get_type_hints(kind).items():
        shown = f"[{key}]" if key in kind.__optional_keys__ else key
        lines.append(f"@property {{{spelled(value)}}} {shown}")
    return "\n".join(["/**", *(f" * {line}".rstrip() for line in lines), " */"])


if __name__ == "__main__":
    head = "// @ts-check\n// Written by `make lint` from Python's messages. Do not edit."
    print(head, *(typedef(*pair) for pair in _DECLARED.items()), "export {};", sep="\n\n")
