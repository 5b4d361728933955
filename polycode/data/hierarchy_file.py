"""Hierarchies in the forms in which they are published: outlines, paths, and pairs of nodes."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from polycode.data.errors import DataError
from polycode.names import name_of, quoted
from polycode.relations.class_relations import ClassRelations
from polycode.relations.sources import path_to

Path = tuple[str, ...]

_INDENT = re.compile(r"[\s\-–*+•|│├└─`]*")
_NUMBERED = re.compile(r"\s*(\d+(?:\.\d+)*)\.?\s+(\S.*)")
_PATH_MARKS = (r"\s*-*>\s*", r"\s*::\s*", r"\s*/\s*")
# Google's taxonomy begins each path with a number.
_PATH_NUMBER = re.compile(r"\d+ - ")
_PAIR = re.compile(r"""["']?([^\s,;"']+)["']?(?:\s*[,;]\s*|\s+)["']?([^\s,;"']+)["']?""")


def paths_in(lines: Sequence[str], *, is_meant: bool, known: Collection[str]) -> list[Path]:
    """From the top down to each node, or nothing if these lines are no such hierarchy.

    If a hierarchy `is_meant`, pairs that could also be a column of attributes are taken for one.
    """
    lines = [line.rstrip() for line in lines if line.strip() and not line.startswith("#")]
    if len(lines) < 3:
        return []
    return _of_outline(lines) or _of_paths(lines) or _of_pairs(lines, is_meant, known)


def hierarchy_of(
    paths: Sequence[Path], names: Mapping[str, str], known: Collection[str]
) -> ClassRelations:
    """The leaves are the classes, and so are inner nodes that the data have.

    If only some nodes have `names`, the leaves are the lowest of those.
    """
    nodes = {path[-1] for path in paths}
    if names and not nodes & names.keys():
        raise DataError(
            f"The list of names has none of the hierarchy's nodes, such as {quoted(paths[0][-1])}."
        )
    if names:
        paths = [path for path in paths if path[-1] in names]
    # The data may call their classes by the ids.
    if len(nodes.intersection(known)) <= len({*names.values()}.intersection(known)):
        paths = [tuple(names.get(node, node) for node in path) for path in paths]
    inner = {path[:end] for path in paths for end in range(1, len(path))}
    classes: dict[str, str] = {}
    for path in paths:
        if path not in inner or path[-1] in known:
            # Of several places, a class keeps its first.
            groups = path if path in inner else path[:-1]
            classes.setdefault(path[-1], " > ".join([*groups, path[-1]]))
    return ClassRelations.from_hierarchy(pd.Series(classes))


def _of_outline(lines: Sequence[str]) -> list[Path]:
    if all(numbered := [_NUMBERED.fullmatch(line) for line in lines]):
        entries = [(match[1].count("."), match[2]) for match in numbered if match]
    else:
        indents = [_INDENT.match(line.expandtabs(4)) for line in lines]
        entries = [(match.end(), match.string[match.end() :]) for match in indents if match]
    depths, top = [depth for depth, _ in entries], entries[0][0]
    # In a table whose columns are aligned, the lines begin unevenly too.
    has_cells = sum(bool(re.search(r"(^|[\s,;])-?[\d.]+$", name)) for _, name in entries)
    if min(depths) < top or 3 * depths.count(top) > 2 * len(depths) or 2 * has_cells > len(depths):
        return []
    paths, above = [], list[tuple[int, str]]()
    for depth, name in entries:
        above = [*(node for node in above if node[0] < depth), (depth, name_of(name.rstrip(":/")))]
        paths.append(tuple(name for _, name in above))
    return [path for path in paths if path[-1]]


def _of_paths(lines: Sequence[str]) -> list[Path]:
    for mark in _PATH_MARKS:
        texts = (_PATH_NUMBER.sub("", line.strip(), count=1).strip('"/') for line in lines)
        paths = [tuple(map(name_of, re.split(mark, text))) for text in texts]
        # In a table with a column of paths, each line begins with a name of its own.
        has_few_tops = len({path[0] for path in paths}) <= len(paths) / 2
        is_bare = not any(re.search(r"[\t;]|,\S", line) for line in lines)
        if has_few_tops and is_bare and sum(len(path) > 1 for path in paths) > len(paths) / 2:
            has_header = re.fullmatch("(?i)(class|path|category|label|name)e?s?", lines[0].strip())
            return paths[1:] if has_header else paths
    return []


def _of_pairs(lines: Sequence[str], is_meant: bool, known: Collection[str]) -> list[Path]:
    matches = [_PAIR.fullmatch(line.strip()) for line in lines]
    pairs = [(match[1], match[2]) for match in matches if match]
    if len(pairs) < len(lines):
        return []
    has_header = bool(re.search("(?i)parent", lines[0]))
    pairs = pairs[has_header:]
    # There are always fewer parents than children.
    if len({first for first, _ in pairs}) < len({second for _, second in pairs}):
        pairs = [(second, first) for first, second in pairs]
    # Of several parents, a node keeps its first.
    parents = {child: parent for child, parent in reversed(pairs) if child != parent}
    inner = {*parents.values()} & parents.keys()
    has_root = len(inner) < len({*parents.values()})
    is_plain = has_header or (
        has_root and {*parents.values()}.isdisjoint(known) and not _is_header(pairs)
    )
    if not inner or not (is_meant or is_plain):
        return []
    return [path_to(node, parents) for node in dict.fromkeys(child for child, _ in pairs)]


def _is_header(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the first pair is no part of the tree, as a table's heading is not."""
    return not any({*pairs[0]} & {*pair} for pair in pairs[1:])
