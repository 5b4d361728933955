"""A file of another model's predictions, with the true labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Floats, Ints
from polycode.checks import listed
from polycode.data.dataset import Choices
from polycode.data.errors import DataError, Note, counted
from polycode.data.groups import guess_split, names_subjects, rows_to_test
from polycode.data.reading.column import TableColumn
from polycode.data.reading.layout import LABEL_WORDS
from polycode.data.reading.limits import MAX_CLASSES
from polycode.data.reading.table import Table, distinct_names
from polycode.data.roles import Guess, Role, Roles, with_role
from polycode.data.targets import missing_labels, unlabelled_note
from polycode.names import folded, in_natural_order, quoted
from polycode.splitting.grouping import checked_groups

if TYPE_CHECKING:
    from polycode.estimators.code_map import CodeMap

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

# What the names of some scores have in common, and each class's column.
_Block = tuple[str, dict[str, TableColumn]]


@dataclass(frozen=True, eq=False)
class PredictionsFile:
    """`models` has one or two by title: each a Series of classes, or a table of scores by class.

    `others` has each row's line, and the file's other columns. If the file may equally be a table
    of features, there is a `question`.
    """

    y: pd.Series
    models: dict[str, Any]
    others: pd.DataFrame
    groups: Ints | None
    notes: tuple[Note, ...]
    question: str = ""

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self.notes if note.doubt]

    @property
    def size(self) -> str:
        return f"{counted(len(self.y), 'row')} in {counted(len(self.chart.classes_), 'class')}"

    @cached_property
    def chart(self) -> CodeMap:
        from polycode.estimators.code_map import CodeMap

        first, other, *_ = *self.models.values(), None
        try:
            return CodeMap.from_predictions(self.y, first, other=other, groups=self.groups)
        except ValueError as error:
            raise DataError(str(error).replace("y_true", quoted(self.y.name))) from error

    def against(self, other: PredictionsFile, titles: tuple[str, str]) -> PredictionsFile:
        """The first model of each. Their rows are paired by a column of ids, or else in order."""
        order = np.arange(len(other.y))
        for name in self.others.columns[1:].intersection(other.others.columns):
            ours, theirs = (pd.Index(one.others[name]) for one in (self, other))
            if ours.is_unique and theirs.is_unique and ours.isin(theirs).all():
                order = theirs.get_indexer(ours)
                break
        if len(order) != len(self.y):
            raise DataError(
                f"Two models must have predicted the same rows, but one file has "
                f"{len(self.y):,} and the other {len(other.y):,}."
            )
        if (differs := self.y.to_numpy() != other.y.to_numpy()[order]).any():
            raise DataError(
                "Two models must have predicted the same rows, but the labels differ in "
                f"{counted(int(differs.sum()), 'row')}, first on line "
                f"{self.others.iloc[differs.argmax(), 0]}."
            )
        first, second = (next(iter(one.models.values())) for one in (self, other))
        both = first, second.iloc[order].reset_index(drop=True)
        models = dict(zip(distinct_names(list(titles)), both, strict=True))
        return replace(self, models=models, notes=tuple(dict.fromkeys(self.notes + other.notes)))


@dataclass(frozen=True)
class _ModelColumns:
    """One column of predicted classes, or a column of scores for each of `classes`.

    If it `is_sure`, they could hardly be features.
    """

    title: str
    columns: Sequence[TableColumn]
    classes: tuple[str, ...] = ()
    is_sure: bool = True

    @property
    def description(self) -> str:
        first, last = quoted(self.columns[0].name), quoted(self.columns[-1].name)
        if len(self.columns) > 1:
            return f"scores in {first} to {last}"
        if self.classes:
            return f"probabilities of {quoted(self.classes[1])} in {first}"
        return f"predictions in {first}"


def predictions_in(table: Table, choices: Choices) -> PredictionsFile | None:
    """None if the table holds no model's predictions. Of `choices`, the label and roles count."""
    given = choices.labels
    if table.omits_zeros or len(given) > 1:
        return None
    for label in map(table.column, given) if given else _likely_labels(table):
        if found := [*_with_scores(table, label), *_with_classes(table, label)]:
            break
    else:
        return None
    chosen = choices.roles_in(table)
    # A column that the user gave a role is no prediction.
    if not (found := [one for one in found if chosen.keys().isdisjoint(one.columns)]):
        return None
    y = pd.Series(_class_texts(label), dtype=object, name=label.name)
    y = y.replace(dict(choices.merge))
    kept = ~y.isin(missing_labels(label, choices.no_label)).to_numpy()
    notes = [*table.notes, *unlabelled_note(table, kept)]
    kept = kept & _tested_rows(table, chosen, choices, notes)
    models = _distinct_models(table, found, kept, choices, notes)
    used = {label, *(column for one in found for column in one.columns)}
    others = [column for column in table.columns if column not in used]
    cells = [table.lines, *(np.asarray(one.as_ids()) for one in others)]
    names = distinct_names(["line", *(one.name for one in others)])
    frame = pd.DataFrame(dict(zip(names, cells, strict=True)))[kept].reset_index(drop=True)

    told = [one.description for one in found]
    notes.append(Note(f"The true labels are in {quoted(y.name)}, and a model's {listed(told)}."))
    asked = f"Does this file hold a model's {told[0]}, or features to learn from?"
    question = "" if any(one.is_sure for one in found) else asked
    groups = None if choices.independent else _groups(others, chosen, kept, notes)
    y = y[kept].reset_index(drop=True)
    return PredictionsFile(y, models, frame, groups, tuple(notes), question)


def _distinct_models(
    table: Table, found: list[_ModelColumns], kept: Bools, choices: Choices, notes: list[Note]
) -> dict[str, Any]:
    """A column of predicted classes often only repeats the scores' best."""
    models, winners = {}, list[Any]()
    for one, title in zip(found, distinct_names([one.title for one in found]), strict=True):
        values = _values(table, one, kept, choices)
        best = values if values.ndim == 1 else values.idxmax(axis=1)
        if not any(is_scores and np.mean(best == known) > 0.98 for is_scores, known in winners):
            models[title] = values
            winners.append((values.ndim == 2, best))
    if len(models) > 2:
        spare = listed(map(quoted, list(models)[2:]))
        notes.append(Note(f"Only two models are compared. Ignore others to see {spare}.", True))
    return dict(list(models.items())[:2])


def _values(table: Table, model: _ModelColumns, kept: Bools, choices: Choices) -> Any:
    columns = model.columns
    for column in columns:
        is_gap = np.isnan(column.parsed[0]) if model.classes else np.asarray(column.text == "")
        if (is_gap & kept).any():
            where = table.place(int((is_gap & kept).argmax()))
            raise DataError(
                f"The prediction in {quoted(column.name)} is NaN, missing or no number on {where}."
            )
    if not model.classes:
        classes = pd.Series(_class_texts(columns[0])[kept], dtype=object)
        return classes.replace(dict(choices.merge))
    scores = np.empty((kept.sum(), len(model.classes)), dtype=np.float32)
    for place, column in enumerate(columns, len(model.classes) - len(columns)):
        scores[:, place] = column.parsed[0][kept]
    if len(columns) == 1:
        scores[:, 0] = 1 - scores[:, 1]
    if choices.merge:
        raise DataError(
            "Classes cannot be merged in a file of scores. Merge them before saving it."
        )
    return pd.DataFrame(scores, columns=model.classes, copy=False)


def _tested_rows(table: Table, chosen: Roles, choices: Choices, notes: list[Note]) -> Bools:
    roles = dict.fromkeys(table.columns, Guess(Role.CATEGORICAL, "")) | chosen
    if not choices.independent:
        guess_split(table, roles, chosen)
    is_test = rows_to_test(roles, everything := np.ones(len(table.lines), dtype=bool))
    if is_test is not None:
        notes.append(Note(f"Only the {is_test.sum():,} rows that are marked for testing count."))
    return everything if is_test is None else is_test


def _groups(
    others: list[TableColumn], chosen: Roles, kept: Bools, notes: list[Note]
) -> Ints | None:
    named = (column for column in others if column not in chosen and names_subjects(column))
    if (column := next(chain(with_role(chosen, Role.GROUP), named), None)) is None:
        return None
    notes.append(Note(f"The intervals allow for rows that share a {quoted(column.name)}."))
    return checked_groups(column.as_categories()[kept], int(kept.sum()))


def _class_texts(column: TableColumn) -> pd.Categorical:
    """A program may have written the class 3 as 3.0."""
    if not column.is_whole:
        return column.text
    names = [re.sub(r"\.0+$", "", name) for name in column.text.categories]
    return pd.Categorical(np.array(names, dtype=object)[column.text.codes])


def _likely_labels(table: Table) -> list[TableColumn]:
    def merit(column: TableColumn) -> tuple[bool, bool, bool]:
        is_named = bool(_TRUTH.fullmatch(column.name)), bool(LABEL_WORDS.fullmatch(column.name))
        return *is_named, not column.is_numeric

    def holds_truth(column: TableColumn) -> bool:
        is_classes = column.is_whole == column.is_numeric and 2 <= column.n_distinct < len(column)
        return is_classes and not _PREDICTED.fullmatch(column.name)

    # A label stands at either end of a wide table of scores, unless its name says so.
    ends = {*table.columns[:3], *table.columns[-3:]}
    likely = (column for column in table.columns if column in ends or any(merit(column)))
    return sorted(filter(holds_truth, likely), key=merit, reverse=True)[:_MOST_TRIED]


def _with_classes(table: Table, label: TableColumn) -> Iterator[_ModelColumns]:
    truth = _class_texts(label)
    has_measurements = any(one.is_numeric and not one.is_whole for one in table.columns[:50])
    for column in table.columns:
        is_named = bool(_PREDICTED.fullmatch(column.name))
        could_be = is_named or (len(table.columns) <= 4 and not has_measurements)
        if column is label or not could_be or column.is_whole != column.is_numeric:
            continue
        found = _class_texts(column)
        if is_named and len(truth.categories) > MAX_CLASSES:
            yield _ModelColumns(column.name, [column])
        elif found.isin(truth.categories).mean() > 0.5 and (is_named or _agree(truth, found)):
            yield _ModelColumns(column.name, [column], is_sure=is_named or len(table.columns) == 2)


def _with_scores(table: Table, label: TableColumn) -> Iterator[_ModelColumns]:
    truth = _class_texts(label)
    gaps = missing_labels(label)
    classes = [name for name in truth.categories if name not in gaps]
    numeric = [column for column in table.columns if column is not label and column.is_numeric]
    blocks = [*_named_blocks(numeric, classes)] if table.has_names else []
    for affix, block in blocks or _unnamed_blocks(numeric, classes):
        scores = _first_scores(block.values())
        adds_up, sounds_so = _adds_up(scores), bool(_SCORES.fullmatch(affix))
        says_so = sounds_so and (adds_up or bool(_SURE_NAME.search(affix)))
        best = pd.Categorical(np.array([*block])[np.nan_to_num(scores, nan=-np.inf).argmax(axis=1)])
        # Label sets and rankings are named by class too, but hold whole numbers.
        is_measured = not np.all(np.nan_to_num(scores) % 1 == 0)
        if says_so or (is_measured and _agree(truth[:_SAMPLE_ROWS], best)):
            is_alone = bool(blocks) and len(numeric) <= len(block) + 1
            is_sure = says_so or (is_alone and (adds_up or sounds_so))
            title = affix.strip(" _.:-([") or "scores"
            yield _ModelColumns(title, tuple(block.values()), tuple(block), is_sure)
    if len(classes) == 2 and not blocks and len(numeric) <= 3:
        for column in numeric:
            is_share = not column.is_whole and 0 <= column.finite.min() <= column.finite.max() <= 1
            if is_share and _SCORES.fullmatch(name := column.name):
                order = tuple(in_natural_order(classes))
                yield _ModelColumns(name, [column], order, bool(_SURE_NAME.search(name)))


def _named_blocks(numeric: Sequence[TableColumn], classes: Sequence[str]) -> Iterator[_Block]:
    """Columns whose names are the classes' with one beginning and ending, by class."""
    exact = {*classes}
    # R and many exports turn spaces and signs into dots or underscores.
    spelling = {folded(name): name for name in classes}

    def class_in(middle: str) -> str | None:
        return middle if middle in exact else spelling.get(folded(middle))

    affixes: Counter[tuple[str, str]] = Counter()
    for name in (column.name for column in numeric[:: len(numeric) // 60 + 1]):
        cuts = [0, *(m.end() for m in re.finditer(r"[\W_]|[A-Za-z](?=[\dA-Z])", name)), len(name)]
        ends = [*(m.start() for m in re.finditer(r"[\W_]", name)), len(name)]
        affixes.update(
            (name[:a], name[b:])
            for a in cuts[:5]
            for b in ends[-4:]
            if a < b and class_in(name[a:b])
        )
    taken: set[TableColumn] = set()
    for start, end in sorted(affixes, key=lambda pair: (-affixes[pair], -len("".join(pair))))[:6]:
        middles = {
            column.name[len(start) : len(column.name) - len(end)]: column
            for column in numeric
            if column.name.startswith(start) and column.name.endswith(end) and column not in taken
        }
        block = {class_in(middle) or middle: column for middle, column in middles.items()}
        if not (start or end):
            block = {name: one for name, one in block.items() if name in exact or name.isdecimal()}
        matched = len(exact & block.keys())
        # Scores that lack a class must be found too, so that the lack can be named.
        is_whole = 2 * matched > len(block) and matched >= 0.7 * len(classes)
        if matched >= 2 and (is_whole or _SCORES.fullmatch(start + end)):
            taken |= {*block.values()}
            yield start + end, block


def _unnamed_blocks(numeric: Sequence[TableColumn], classes: Sequence[str]) -> Iterator[_Block]:
    """As many columns as classes, in the order in which scikit-learn sorts those."""
    columns = [column for column in numeric if not column.is_whole]
    if len(columns) == len(classes) and _adds_up(_first_scores(columns)):
        is_numbered = all(name.lstrip("-").isdecimal() for name in classes)
        yield "", dict(zip(sorted(classes, key=int if is_numbered else str), columns, strict=True))


def _first_scores(columns: Iterable[TableColumn]) -> Floats:
    return np.column_stack([column.parsed[0][:_SAMPLE_ROWS] for column in columns])


def _adds_up(scores: Floats) -> bool:
    sums = np.nansum(scores, axis=1)
    return any(np.mean(np.abs(sums / total - 1) < 0.03) > 0.9 for total in (1, 100))


def _agree(truth: pd.Categorical, found: pd.Categorical) -> bool:
    """Whether they are the same far more often than chance would make them."""
    shares = [pd.Series(one).astype(str).value_counts(normalize=True) for one in (truth, found)]
    by_chance = float(shares[0].mul(shares[1], fill_value=0).sum())
    same = float(np.mean(np.asarray(truth, dtype=object) == np.asarray(found, dtype=object)))
    return same - by_chance > max(0.25 * (1 - by_chance), 1.5 / len(truth) ** 0.5)
