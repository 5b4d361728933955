"""A file's table with its roles settled: features, labels, and the reasons for every guess."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from polycode.arrays import Bools, Ints
from polycode.checks import listed
from polycode.data.errors import DataError, Note, counted
from polycode.data.groups import guess_group, guess_split, rows_to_test, subjects_in
from polycode.data.inspection import doubts_on_categories, few, notes_on_leaks, notes_on_values
from polycode.data.label_guess import LabelGuess, continuous, guess_label, is_continuous
from polycode.data.reading.column import TableColumn
from polycode.data.reading.dates import order_of
from polycode.data.reading.limits import MAX_CLASSES
from polycode.data.reading.table import ColumnName, Table
from polycode.data.roles import DATES, FEATURE_ROLES, Guess, Role, Roles, guess_role, with_role
from polycode.data.sparse_features import common_features, first_index, in_columns, kept_sparse
from polycode.data.targets import Task, guess_task, notes_on_classes, unlabelled_note, y_of
from polycode.names import in_natural_order, lookalikes, quoted
from polycode.splitting.grouping import Grouping, as_codes, checked_groups

if TYPE_CHECKING:
    from polycode.estimators.encoder import TableEncoder

_Choice = TypeVar("_Choice", Role, Task)


@dataclass(frozen=True)
class Choices:
    """What the user has settled about a table's meaning. `read_dataset` describes each."""

    label: ColumnName | Sequence[ColumnName] | None = None
    roles: Mapping[Any, str] = field(default_factory=dict)
    task: str | None = None
    merge: Mapping[str, str] = field(default_factory=dict)
    no_label: Collection[str] | None = None
    independent: bool = False
    # Whether the table holds another model's predictions. Only the app and the command line ask.
    predictions: bool | None = None

    @property
    def labels(self) -> list[ColumnName]:
        return [] if self.label is None else [*np.atleast_1d(np.array(self.label, dtype=object))]

    def roles_in(self, table: Table) -> Roles:
        return {
            table.column(name): Guess(_member(Role, role, "A role"), "you chose it")
            for name, role in self.roles.items()
        }


@dataclass(frozen=True)
class Origin:
    """What a model keeps of its training file, to read others alike. It is part of a model file."""

    columns: list[str]
    has_names: bool
    labels: list[str]
    task: str
    merge: dict[str, str] = field(default_factory=dict)
    no_label: list[str] | None = None
    decimal: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    identifiers: list[str] = field(default_factory=list)
    encoding: str | None = None
    sheet: str | None = None
    group: str | None = None
    # Of sparse features: the first one's index, and the commonest, by which to check another file.
    first_index: int | None = None
    common: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `read_dataset` gives.

    Attributes
    ----------
    X : DataFrame
        The features in use: floats with NaN for gaps, and categories. A wide libsvm file gives a
        SciPy CSR array instead.
    y : Series, DataFrame or None
        Class names as text, or a ranker's grades. None for a file of new rows with no labels.
    task : {"classes", "labels", "grades", "ranks"}
    columns : dict
        For each column of the file, its `role` and the `reason` for it.
    notes : tuple
        The other guesses, each with its `text`. `warnings` has those that need checking.
    ids : DataFrame
        Each row's line in the file, and its identifier columns.
    groups : ndarray
        A number for each row, for `fit`. Rows with the same number belong together.
    is_test : ndarray or None
        The rows to test on, if a column names the split.
    match : dict
        For a file that was read `like` another: from each of that one's columns to this one's.
    """

    X: pd.DataFrame
    y: Any
    task: Task
    columns: dict[str, Guess]
    notes: tuple[Note, ...]
    ids: pd.DataFrame
    choices: Choices
    origin: Origin
    # The features that are dates or times, in seconds.
    times: tuple[str, ...] = ()
    # Each row's subject or period, under the name of the column that gives it.
    subjects: pd.Series | None = None
    is_test: Bools | None = None
    match: dict[str, str] = field(default_factory=dict)

    @cached_property
    def grouping(self) -> Grouping:
        if self.choices.independent or self.y is None:
            return Grouping()
        given = checked_groups(self.subjects, len(self.X))
        return Grouping.of(as_codes(self.X), strata_in(self.y), given)

    @property
    def groups(self) -> Ints:
        return np.arange(len(self.X)) if self.grouping.groups is None else self.grouping.groups

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self.notes if note.doubt]

    @property
    def needs_choices(self) -> bool:
        """Whether some guess about how to read the file should be checked first."""
        return any(note.doubt and not note.caution for note in self.notes)

    @property
    def label_columns(self) -> list[str]:
        return [name for name, guess in self.columns.items() if guess.role is Role.LABEL]

    @property
    def class_counts(self) -> pd.Series:
        """The rows of each class. For grades, the rows to which it is relevant, or else best."""
        if self.task is Task.CLASSES:
            counts = self.y.value_counts()
            return counts[in_natural_order(counts.index)]
        best = self.y.eq(self.y.max(axis=1), axis=0)
        return (best if self.task is Task.RANKS else self.y > 0).sum()

    @property
    def lookalikes(self) -> list[tuple[str, ...]]:
        """Groups of class names that may be one class typed in several ways, commonest first."""
        counts = self.class_counts.sort_values(ascending=False, kind="stable")
        return lookalikes(counts.index) if self.task is Task.CLASSES else []

    def encoder(self) -> TableEncoder:
        """A first step for a pipeline, which also lets `read_dataset` match new files to it."""
        from polycode.estimators.encoder import TableEncoder

        return TableEncoder(source=asdict(self.origin))

    @property
    def size(self) -> str:
        parts = [counted(len(self.X), "row"), counted(self.X.shape[1], "feature")]
        if self.y is not None:
            parts.append(counted(len(self.class_counts), "class"))
        return listed(parts)

    def __repr__(self) -> str:
        return f"<Dataset of {self.size}, with {counted(len(self.warnings), 'warning')}>"


def interpret(table: Table, choices: Choices) -> Dataset:
    """Give every column a role, and check that the result can be learned from."""
    # Only a column can be given a role.
    needs_columns = choices.roles or choices.labels not in ([], table.names)
    with table.blamed():
        if table.sparse is None or needs_columns:
            return _interpreted(table.spelled_out(), choices)
        return _sparse(table, choices)


def _sparse(table: Table, choices: Choices) -> Dataset:
    """The file's labels, and all its features as they are."""
    label = guess_label(table, [])
    roles = dict.fromkeys(table.columns, Guess(Role.LABEL, table.why_targets))
    task, y, labelled, notes = _labels(table, label, choices)
    rows, first = kept_sparse(table, labelled, notes), first_index(table.sparse)
    X = in_columns(rows, first, rows.shape[1] - first)
    text = f"Its {X.shape[1]:,} features are nearly all 0, and are kept sparse."
    origin = _origin(table, roles, task, choices)
    origin = replace(origin, first_index=first, common=common_features(rows))
    ids, told = pd.DataFrame({"line": table.lines[labelled]}), (*table.notes, Note(text), *notes)
    return Dataset(X, y, task, by_name(roles), told, ids, choices, origin)


def _labels(
    table: Table, label: LabelGuess, choices: Choices
) -> tuple[Task, Any, Bools, list[Note]]:
    """The task, y, which rows have a label, and what there is to say about them."""
    task, notes = _task(label, choices.task)
    if task is Task.CLASSES and is_continuous(label.column):
        raise continuous(label.column)
    y, labelled = y_of(table, label.columns, task, choices.merge, choices.no_label)
    notes += unlabelled_note(table, labelled)
    if task is Task.CLASSES:
        notes += notes_on_classes(y)
    elif not (y.max(axis=1) > y.min(axis=1)).any():
        raise DataError("No row has two different values in the label columns: nothing to learn.")
    return task, y, labelled, notes


def _interpreted(table: Table, choices: Choices) -> Dataset:
    if len(table.columns) < 2:
        raise DataError(
            "Only one column was found, and a table needs features and a label. If the file has "
            "more, set the separator."
        )
    chosen = choices.roles_in(table)
    roles = {one: guess_role(table, place) for place, one in enumerate(table.columns)} | chosen
    if not choices.independent:
        guess_split(table, roles, chosen)
    label = _label(table, choices, roles, chosen)
    for column in label.columns:
        roles[column] = Guess(Role.LABEL, listed(label.reasons), bool(label.doubt))
    if not with_role(roles, *FEATURE_ROLES):
        raise DataError("No feature is left: every other column is an identifier or ignored.")

    task, y, labelled, notes = _labels(table, label, choices)
    strata = strata_in(y)
    # The guesses below rest on the rows' order and likeness, which the user may have ruled out.
    free = set() if choices.independent else roles.keys() - chosen.keys()
    guess_group(table, roles, free, strata, labelled)
    X, ids, times = features(table, roles, labelled, notes)
    dates = [column for column, guess in roles.items() if guess is DATES and column in free]
    subjects = subjects_in(roles, dates, X, strata, labelled)
    is_test = rows_to_test(roles, labelled)
    if task is Task.CLASSES:
        notes += notes_on_leaks(X, strata)
    told = (*table.notes, *notes, *_notes_on_roles(roles), *few(doubts_on_categories(X)))
    origin = _origin(table, roles, task, choices)
    return Dataset(X, y, task, by_name(roles), told, ids, choices, origin, times, subjects, is_test)


def by_name(roles: Roles) -> dict[str, Guess]:
    return {column.name: guess for column, guess in roles.items()}


def _notes_on_roles(roles: Roles) -> list[Note]:
    def fate(column: TableColumn) -> str:
        return f"{quoted(column.name)} is {_FATES[roles[column].role]}: {roles[column].reason}."

    doubts = few(fate(one) for one in with_role(roles, *_FATES) if roles[one].doubt)
    holding_out = with_role(roles, Role.GROUP, Role.TIME, Role.SPLIT)
    return doubts + [Note(fate(one)) for one in holding_out if not roles[one].doubt]


def strata_in(y: Any) -> Ints:
    """Each row's class as a number, or for grades its first best one."""
    return pd.factorize(y)[0] if y.ndim == 1 else y.fillna(0).to_numpy().argmax(axis=1)


def _origin(table: Table, roles: Roles, task: Task, choices: Choices) -> Origin:
    return Origin(
        table.names,
        table.has_names,
        [column.name for column in with_role(roles, Role.LABEL)],
        task.value,
        dict(choices.merge),
        None if choices.no_label is None else sorted(choices.no_label),
        "," if table.columns[-1].decimal == "," else None,
        {column.name: unit for column in table.columns if (unit := _unit(column, roles[column]))},
        [column.name for column in with_role(roles, *_NAMING)],
        table.encoding,
        table.sheets[0] if len(table.sheets) > 1 else None,
        next((column.name for column in with_role(roles, Role.GROUP)), None),
    )


def _unit(column: TableColumn, guess: Guess) -> str:
    if column.holds_times and guess.role is Role.NUMERIC:
        return order_of(column.text.categories)
    return "%" if column.is_numeric and column.is_percent else column.unit


# These columns come along, to name the rows.
_NAMING = (Role.IDENTIFIER, Role.GROUP)
_FATES = {
    Role.IDENTIFIER: "taken for an identifier and left out",
    Role.GROUP: "the group, whose rows are held out together",
    Role.TIME: "the time, by which whole periods are held out",
    Role.SPLIT: "the split",
    Role.IGNORED: "left out",
    Role.NUMERIC: "kept as a feature",
    Role.CATEGORICAL: "read as categories",
}


def features(
    table: Table, roles: Roles, kept: Bools, notes: list[Note]
) -> tuple[pd.DataFrame, pd.DataFrame, tuple[str, ...]]:
    """X and the identifiers of the kept rows, and which features are times."""
    numeric = with_role(roles, Role.NUMERIC)
    values = {
        one.name: one.as_numbers() if roles[one].role is Role.NUMERIC else one.as_categories()
        for one in with_role(roles, *FEATURE_ROLES)
    }
    notes += notes_on_values(table, numeric)
    names: dict[str, Any] = {"line": table.lines}
    for column in with_role(roles, *_NAMING):
        names["line (in the file)" if column.name == "line" else column.name] = column.as_ids()
    X, ids = pd.DataFrame(values, range(len(kept))), pd.DataFrame(names)
    if not kept.all():
        X, ids = X[kept].reset_index(drop=True), ids[kept].reset_index(drop=True)
    return X, ids, tuple(one.name for one in numeric if one.holds_times and not one.is_numeric)


def _member(kind: type[_Choice], name: str, what: str) -> _Choice:
    if name not in list(kind):
        raise DataError(f"{what} must be one of {', '.join(kind)}; got {quoted(name)}.")
    return kind(name)


def _label(table: Table, choices: Choices, roles: Roles, chosen: Roles) -> LabelGuess:
    if given := [*map(table.column, choices.labels), *with_role(chosen, Role.LABEL)]:
        return LabelGuess([*dict.fromkeys(given)], ["you chose it"])
    for column in table.columns:
        if column.n_distinct == 0 and column.name.lower() in ("class", "label", "target"):
            return LabelGuess([column], ["its name says so"])
    usable = [column for column in with_role(roles, *FEATURE_ROLES) if column not in chosen]
    return guess_label(table, usable)


def _task(label: LabelGuess, given: str | None) -> tuple[Task, list[Note]]:
    columns = label.columns
    if given is None:
        task, unsure = guess_task(columns)
    else:
        task, unsure = _member(Task, given, "The task"), False
    if (task is Task.CLASSES) != (len(columns) == 1):
        needs = "one label column" if task is Task.CLASSES else "a label column for each class"
        raise DataError(f"The task “{task}” needs {needs}, but there are {len(columns)}.")
    if len(columns) > MAX_CLASSES:
        raise DataError(f"There are more label columns than the limit of {MAX_CLASSES:,} classes.")
    names = listed(quoted(column.name) for column in columns)
    verb = "label is" if len(columns) == 1 else "labels are"
    text = f"The {verb} {names}, because {listed(label.reasons)}. {label.doubt}"
    notes = [Note(text.strip(), bool(label.doubt))]
    if task is not Task.CLASSES:
        better, other = ("higher", Task.GRADES) if task is Task.RANKS else ("lower", Task.RANKS)
        advice = f" If a {better} number is better, set the task to {other}." if unsure else ""
        notes.append(Note(f"They are read as {task.description}.{advice}", unsure))
    return task, notes
