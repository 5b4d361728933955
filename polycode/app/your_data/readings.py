"""Files as they were read, and how each is saved. Nothing here knows Streamlit."""

from __future__ import annotations

import re
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

from polycode.data.dataset import Choices, Dataset, interpret
from polycode.data.errors import DataError
from polycode.data.matching import matched, read_second
from polycode.data.predictions_file import PredictionsFile, predictions_in
from polycode.data.reading.files import read_table
from polycode.data.reading.table import Format, Table
from polycode.datasets.samples import TABLES, sample_content
from polycode.evaluation.answers import final_step
from polycode.evaluation.reports.other_model import OtherModelReport
from polycode.names import quoted
from polycode.stage.map_messages import MapMessage
from polycode.stage.map_wire import model_map_message, predictions_message
from polycode.storage.model_file import load_model, predictor_in
from polycode.storage.work_folder import Blobs, WorkFolder, digest

_FORM = ("member", "sheet", "encoding", "separator", "header", "decimal")


def new_id() -> str:
    return uuid.uuid4().hex[:10]


@dataclass(frozen=True, eq=False)
class Upload:
    """`sample` names a bundled set. A user's file is none, whatever it is called."""

    name: str
    content: bytes
    sample: str = ""

    @classmethod
    def bundled(cls, name: str) -> Upload:
        return cls(f"{name}.csv", sample_content(name), name)

    @cached_property
    def id(self) -> str:
        """Also that of its group of work."""
        return self.sample or digest(self.name, self.content)

    @property
    def stem(self) -> str:
        """For the names of downloads."""
        return re.sub(r"\W", "-", PurePath(self.name).stem)[:60] or "data"

    def save(self, folder: WorkFolder, group: str) -> None:
        if not (self.sample or folder.has(group, "file", self.id)):
            folder.put(group, "file", self.id, {"name": self.name}, {"content": self.content})

    @classmethod
    def saved(cls, folder: WorkFolder, id: str) -> Upload | None:
        if id in TABLES:
            return cls.bundled(id)
        return folder.get(
            "file", id, lambda entry, blobs: cls(str(entry["name"]), blobs["content"])
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """One attempt to read a file. It has `data`, `predictions` or an `error`, and maybe a `table`.

    A file of predictions may be set `against` a second model's.
    """

    file: Upload
    form: Format = field(default_factory=Format)
    choices: Choices = field(default_factory=Choices)
    table: Table | None = None
    data: Dataset | None = None
    error: str = ""
    forgot_choices: bool = False
    predictions: PredictionsFile | None = None
    against: Upload | None = None
    id: str = field(default_factory=new_id)

    @classmethod
    def of(cls, file: Upload, form: Format, choices: Choices | None = None) -> Reading:
        try:
            table = read_table(file.content, form)
        except DataError as error:
            return cls(file, form, error=str(error))
        return cls(file, form, table=table).with_choices(choices or Choices())

    @classmethod
    def bundled(cls, name: str) -> Reading:
        """With no choices. Its id is its name."""
        return replace(cls.of(Upload.bundled(name), Format()), id=name)

    def with_choices(self, choices: Choices) -> Reading:
        assert self.table is not None
        read = Reading(self.file, self.form, choices, self.table)
        try:
            if choices.predictions is not False and (found := predictions_in(self.table, choices)):
                return replace(read, predictions=found, against=self.against)
            return replace(read, data=interpret(self.table, choices))
        except DataError as error:
            return replace(read, error=str(error))

    @cached_property
    def mapped(self) -> tuple[OtherModelReport, MapMessage]:
        """For a file of predictions."""
        file = self.predictions
        assert file is not None
        if self.against:
            table = read_table(self.against.content, Format())
            if (other := predictions_in(table, Choices())) is None:
                raise DataError(f"No predictions were found in {quoted(self.against.name)}.")
            file = file.against(other, (self.file.name, self.against.name))
        return OtherModelReport(file), predictions_message(file)

    @cached_property
    def key(self) -> str:
        """The same for two attempts that read one file in the same way."""
        return digest(self.file.id, str(_plain_form(self.form)), str(self.choices))

    def save(self, folder: WorkFolder) -> None:
        group = self.file.id
        self.file.save(folder, group)
        if not folder.has(group, "reading", self.id):
            entry = {"file": group, "form": _plain_form(self.form), "choices": asdict(self.choices)}
            if self.against:
                self.against.save(folder, group)
                entry["against"] = self.against.id
            folder.put(group, "reading", self.id, entry)

    @classmethod
    def saved(cls, folder: WorkFolder, id: str) -> Reading | None:
        def restore(entry: Any, _: Blobs) -> Reading | None:
            if (file := Upload.saved(folder, entry["file"])) is None:
                return None
            # Release 0.1 took every table for features.
            choices = Choices(**{"predictions": False} | entry["choices"])
            against = Upload.saved(folder, entry["against"]) if "against" in entry else None
            return replace(cls.of(file, Format(**entry["form"]), choices), against=against, id=id)

        return folder.get("reading", id, restore)


@dataclass(frozen=True, eq=False)
class SecondFile:
    """A file to test on or to predict, with the user's word on its format and its columns.

    Once it has been read `like` a data set or a model, it has `data` or an `error`.
    """

    file: Upload
    form: Format = field(default_factory=Format)
    match: Mapping[str, str] = field(default_factory=dict)
    id: str = field(default_factory=new_id)
    like: Any = None
    table: Table | None = None
    data: Dataset | None = None
    error: str = ""

    def read_like(self, like: Any, *, is_test: bool) -> SecondFile:
        read = SecondFile(self.file, self.form, self.match, self.id, like)
        try:
            read = replace(read, table=(table := read_second(self.file.content, self.form, like)))
            return replace(read, data=matched(table, like, is_test=is_test, match=self.match))
        except DataError as error:
            return replace(read, error=str(error))

    def save(self, folder: WorkFolder, group: str) -> None:
        self.file.save(folder, group)
        if not folder.has(group, "second", self.id):
            entry = {"file": self.file.id, "form": _plain_form(self.form), "match": self.match}
            folder.put(group, "second", self.id, entry)

    @classmethod
    def saved(cls, folder: WorkFolder, id: str) -> SecondFile | None:
        def restore(entry: Any, _: Blobs) -> SecondFile | None:
            file = Upload.saved(folder, entry["file"])
            return cls(file, Format(**entry["form"]), dict(entry["match"]), id) if file else None

        return folder.get("second", id, restore)


class OpenedModel:
    """It has a `model` or an `error`."""

    def __init__(self, file: Upload) -> None:
        self.file, self.model, self.error = file, None, ""
        try:
            self.model = predictor_in(load_model(file.content))
        except DataError as error:
            self.error = str(error)

    @cached_property
    def class_map(self) -> MapMessage:
        return model_map_message(final_step(self.model))


def _plain_form(form: Format) -> dict[str, Any]:
    return {name: getattr(form, name) for name in _FORM}
