"""The relations as tables that a visitor edits. Nothing here knows Streamlit."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field

import pandas as pd

from polycode.data.errors import DataError
from polycode.data.relations_file import names_in
from polycode.names import name_of, quoted
from polycode.relations.class_relations import ClassRelations
from polycode.relations.sources import Description, Likes

NAME, LIKE = "class", "is like"
_MAKERS = {
    "attributes": ClassRelations.from_attributes,
    "similarities": ClassRelations.from_similarity,
    "distances": ClassRelations.from_distances,
    "hierarchy": ClassRelations.from_hierarchy,
}


@dataclass(frozen=True, eq=False)
class RelationSheet:
    """Every cell is text, so that any column takes numbers or words. The first has the names."""

    kind: str
    cells: pd.DataFrame
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def blank(cls, names: list[str]) -> RelationSheet:
        return cls("attributes", pd.DataFrame({NAME: names, "group": "", LIKE: ""}))

    @classmethod
    def of(cls, table: Description) -> RelationSheet:
        if isinstance(table, Likes):
            likes = [
                "; ".join(other for other, weight in zip(table.columns, row, strict=True) if weight)
                for row in table.cells
            ]
            return cls("likes", pd.DataFrame({NAME: table.rows, LIKE: likes}))
        text = [["" if cell is None else name_of(cell) for cell in row] for row in table.cells]
        cells = pd.DataFrame(text, columns=list(table.columns))
        cells.insert(0, NAME if NAME not in table.columns else f"{NAME} name", table.rows)
        if table.kind == "attributes" and LIKE not in cells:
            cells[LIKE] = ""
        return cls(table.kind, cells)

    def with_cells(self, cells: pd.DataFrame) -> RelationSheet:
        is_same = cells.to_numpy().tolist() == self.cells.to_numpy().tolist()
        return self if is_same else RelationSheet(self.kind, cells)

    def with_row(self, name: str) -> RelationSheet:
        if self.kind in ("similarities", "distances") or name in set(self.cells.iloc[:, 0]):
            return self
        row = pd.DataFrame([[name, *[""] * (self.cells.shape[1] - 1)]], columns=self.cells.columns)
        return RelationSheet(self.kind, pd.concat([row, self.cells], ignore_index=True))

    def with_column(self, title: str) -> RelationSheet:
        if title in self.cells:
            raise DataError(f"The table already has a column called {quoted(title)}.")
        return RelationSheet(self.kind, self.cells.assign(**{title: ""}))

    def relations(self, known: set[str]) -> ClassRelations:
        """A row in which nothing is filled in says nothing."""
        cells = self.cells.fillna("").astype(str).apply(lambda column: column.str.strip())
        table = cells.set_index(cells.columns[0])
        found = ClassRelations()
        if self.kind in ("attributes", "likes") and LIKE in table:
            said = table.pop(LIKE)
            said = said[said != ""]
            if len(said):
                found = ClassRelations.from_likes(
                    {name: names_in(text, known | {*table.index}) for name, text in said.items()}
                )
        table = table[(table != "").any(axis=1)]
        return found if table.empty else _MAKERS[self.kind](table) + found


def relations_of(sheets: list[RelationSheet], known: set[str]) -> ClassRelations | None:
    found = sum((sheet.relations(known) for sheet in sheets), ClassRelations())
    return found if found.descriptions else None
