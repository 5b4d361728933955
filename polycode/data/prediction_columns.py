"""Which columns of a table are another model's predictions, and which hold the true labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from polycode.arrays import Floats
from polycode.data.reading.column import TableColumn
from polycode.data.reading.layout import LABEL_WORDS
from polycode.data.reading.limits import MAX_CLASSES
from polycode.data.reading.table import Table
from polycode.names import folded, in_natural_order

_TRUTH = re.compile(r"(?i)y|obs|.*(true|truth|actual|gold|given|observed|reference|expected).*")
_PREDICTED = re.compile(
    r"(?i)(.*[\W_])?(y?pred(s|icted|ictions?)?|y[ _]?hat|guess)([\W_].*|(?-i:[A-Z]).*)?"
)
_SCORES = re.compile(
    r"(?i)(.*[\W_])?(p|pr|prob\w*|logits?|scores?|pred\w*|conf\w*|log_?p\w*)[\W_]*"
)
# The other names of scores are given to features too.
_SURE_NAME = re.compile(r"(?i)prob(?!le|e)|logit|pred")
_SAMPLE_ROWS, _MOST_TRIED = 2000, 12


@dataclass(frozen=True)
class ModelColumns:
    """One column of predicted classes, or a column of scores for each of `classes`.

    If it `is_sure`, they could hardly be features.
    """

    title: str
    places: tuple[int, ...]
    classes: tuple[str, ...] = ()
    is_sure: bool = True


def find_models(table: Table, label: int | None) -> tuple[int, list[ModelColumns]] | None:
    """The label's place, and each model's columns. Those with scores come first."""
    for place in _likely_labels(table) if label is None else [label]:
        if models := [*_with_scores(table, place), *_with_classes(table, place)]:
            return place, models
    return None


def class_texts(column: TableColumn) -> pd.Categorical:
    """A program may have written the class 3 as 3.0."""
    if not column.is_whole:
        return column.text
    names = [re.sub(r"\.0+$", "", name) for name in column.text.categories]
    return pd.Categorical(np.array(names, dtype=object)[column.text.codes])


def _likely_labels(table: Table) -> list[int]:
    def merit(place: int) -> tuple[bool, bool, bool]:
        name = table.names[place]
        is_named = bool(_TRUTH.fullmatch(name)), bool(LABEL_WORDS.fullmatch(name))
        return *is_named, not table.columns[place].is_numeric

    # A label stands at either end of a wide table of scores, unless its name says so.
    count = len(table.columns)
    places = [place for place in range(count) if not 3 <= place < count - 3 or any(merit(place))]
    places = [place for place in places if _holds_classes(table.columns[place])]
    places = [place for place in places if not _PREDICTED.fullmatch(table.names[place])]
    return sorted(places, key=merit, reverse=True)[:_MOST_TRIED]


def _holds_classes(column: TableColumn) -> bool:
    return column.is_whole == column.is_numeric and 2 <= column.n_distinct < len(column)


def _with_classes(table: Table, label: int) -> Iterator[ModelColumns]:
    truth = class_texts(table.columns[label])
    has_measurements = any(one.is_numeric and not one.is_whole for one in table.columns[:50])
    for place, column in enumerate(table.columns):
        is_named = bool(_PREDICTED.fullmatch(column.name))
        could_be = is_named or (len(table.columns) <= 4 and not has_measurements)
        if place == label or not could_be or column.is_whole != column.is_numeric:
            continue
        found = class_texts(column)
        if is_named and len(truth.categories) > MAX_CLASSES:
            yield ModelColumns(column.name, (place,))
        elif found.isin(truth.categories).mean() > 0.5 and (is_named or _agree(truth, found)):
            yield ModelColumns(column.name, (place,), is_sure=is_named or len(table.columns) == 2)


def _with_scores(table: Table, label: int) -> Iterator[ModelColumns]:
    truth = class_texts(table.columns[label])
    classes = [name for name in truth.categories if name not in ("", "?")]
    numeric = {
        one.name: at for at, one in enumerate(table.columns) if at != label and one.is_numeric
    }
    blocks = [*_named_blocks(numeric, classes)] if table.has_names else []
    for affix, block in blocks or _unnamed_blocks(table, numeric, classes):
        scores = _first_scores(table, [*block.values()])
        adds_up, sounds_so = _adds_up(scores), bool(_SCORES.fullmatch(affix))
        says_so = sounds_so and (adds_up or bool(_SURE_NAME.search(affix)))
        best = pd.Categorical(np.array([*block])[np.nan_to_num(scores, nan=-np.inf).argmax(axis=1)])
        # Label sets and rankings are named by class too, but hold whole numbers.
        is_measured = not np.all(np.nan_to_num(scores) % 1 == 0)
        if says_so or (is_measured and _agree(truth[:_SAMPLE_ROWS], best)):
            is_alone = bool(blocks) and len(numeric) <= len(block) + 1
            is_sure = says_so or (is_alone and (adds_up or sounds_so))
            title = affix.strip(" _.:-([") or "scores"
            yield ModelColumns(title, tuple(block.values()), tuple(block), is_sure)
    if len(classes) == 2 and not blocks and len(numeric) <= 3:
        for name, place in numeric.items():
            column = table.columns[place]
            is_share = not column.is_whole and 0 <= column.finite.min() <= column.finite.max() <= 1
            if is_share and _SCORES.fullmatch(name):
                order = tuple(in_natural_order(classes))
                yield ModelColumns(name, (place,), order, bool(_SURE_NAME.search(name)))


def _named_blocks(
    numeric: dict[str, int], classes: Sequence[str]
) -> Iterator[tuple[str, dict[str, int]]]:
    """Columns whose names are the classes' with one beginning and ending, by class."""
    exact = {*classes}
    # R and many exports turn spaces and signs into dots or underscores.
    spelling = {folded(name): name for name in classes}

    def class_in(middle: str) -> str | None:
        return middle if middle in exact else spelling.get(folded(middle))

    affixes: Counter[tuple[str, str]] = Counter()
    for name in list(numeric)[:: len(numeric) // 60 + 1]:
        cuts = [0, *(m.end() for m in re.finditer(r"[\W_]|[A-Za-z](?=[\dA-Z])", name)), len(name)]
        ends = [*(m.start() for m in re.finditer(r"[\W_]", name)), len(name)]
        affixes.update(
            (name[:a], name[b:])
            for a in cuts[:5]
            for b in ends[-4:]
            if a < b and class_in(name[a:b])
        )
    taken: set[int] = set()
    for start, end in sorted(affixes, key=lambda pair: (-affixes[pair], -len("".join(pair))))[:6]:
        middles = {
            name[len(start) : len(name) - len(end)]: place
            for name, place in numeric.items()
            if name.startswith(start) and name.endswith(end) and place not in taken
        }
        block = {class_in(middle) or middle: place for middle, place in middles.items()}
        if not (start or end):
            block = {
                name: place for name, place in block.items() if name in exact or name.isdecimal()
            }
        matched = len(exact & block.keys())
        # Scores that lack a class must be found too, so that the lack can be named.
        is_whole = 2 * matched > len(block) and matched >= 0.7 * len(classes)
        if matched >= 2 and (is_whole or _SCORES.fullmatch(start + end)):
            taken |= {*block.values()}
            yield start + end, block


def _unnamed_blocks(
    table: Table, numeric: dict[str, int], classes: Sequence[str]
) -> Iterator[tuple[str, dict[str, int]]]:
    """As many columns as classes, in the order in which scikit-learn sorts those."""
    places = [place for place in numeric.values() if not table.columns[place].is_whole]
    if len(places) == len(classes) and _adds_up(_first_scores(table, places)):
        is_numbered = all(name.lstrip("-").isdecimal() for name in classes)
        yield "", dict(zip(sorted(classes, key=int if is_numbered else str), places, strict=True))


def _first_scores(table: Table, places: Sequence[int]) -> Floats:
    return np.column_stack([table.columns[place].parsed[0][:_SAMPLE_ROWS] for place in places])


def _adds_up(scores: Floats) -> bool:
    sums = np.nansum(scores, axis=1)
    return any(np.mean(np.abs(sums / total - 1) < 0.03) > 0.9 for total in (1, 100))


def _agree(truth: pd.Categorical, found: pd.Categorical) -> bool:
    """Whether they are the same far more often than chance would make them."""
    shares = [pd.Series(one).astype(str).value_counts(normalize=True) for one in (truth, found)]
    by_chance = float(shares[0].mul(shares[1], fill_value=0).sum())
    same = float(np.mean(np.asarray(truth, dtype=object) == np.asarray(found, dtype=object)))
    return same - by_chance > max(0.25 * (1 - by_chance), 1.5 / len(truth) ** 0.5)
