"""What the user has said of single rows. Nothing here knows Streamlit."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from polycode.app.your_data.readings import Reading, SecondFile
from polycode.estimators.unseen.new_rows import Answer
from polycode.names import name_of
from polycode.storage.work_folder import Blobs, WorkFolder, digest

Source = Reading | SecondFile


@dataclass(frozen=True)
class RowAnswers:
    """For each table: a row's line, a class, and whether the row is of it. Lines outlast roles."""

    by_table: Mapping[str, Sequence[tuple[str, str, bool]]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return digest(str(self.by_table))

    def given(self, source: Source) -> Sequence[tuple[str, str, bool]]:
        return self.by_table.get(_table_id(source), ())

    def with_given(self, source: Source, given: Sequence[tuple[str, str, bool]]) -> RowAnswers:
        return RowAnswers({**self.by_table, _table_id(source): [*dict.fromkeys(given)]})

    def told(
        self, source: Source, ids: pd.DataFrame, classes: Collection[Any]
    ) -> tuple[Answer, ...]:
        """Those about these rows and classes, as `adapt` takes them."""
        given, names = self.given(source), {*map(name_of, classes)}
        rows = {str(line): row for row, line in enumerate(ids.iloc[:, 0] if given else ())}
        return tuple(
            (rows[one[0]], *one[1:]) for one in given if one[0] in rows and one[1] in names
        )

    @classmethod
    def saved(cls, folder: WorkFolder, id: str) -> RowAnswers | None:
        def restore(content: Any, _: Blobs) -> RowAnswers:
            return cls(
                {
                    table: [(str(line), str(name), bool(is_one)) for line, name, is_one in given]
                    for table, given in content.items()
                }
            )

        return folder.get("replies", id, restore)


def _table_id(source: Source) -> str:
    return digest(source.file.id, str((source.form.member, source.form.sheet)))
