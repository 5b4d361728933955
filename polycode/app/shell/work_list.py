"""The items of “Your work”. Nothing here knows Streamlit.

A label only says how a page last showed its group. What is listed is what the folder holds, so
every item opens, and no work hides behind a label that is missing or out of date.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from polycode.checks import listed
from polycode.data.errors import counted
from polycode.datasets.samples import BUNDLED
from polycode.scenes.settings import LEARNER_TITLES
from polycode.storage.work_folder import MATRICES, OWN_LESSONS, PROGRESS, Blobs, WorkFolder

Link = dict[str, str]

# The parameters of an address that name saved work, and the kind of entry that each names.
_KINDS = {
    "file": "reading",
    "open": "reading",
    "model_file": "file",
    "test": "second",
    "new": "second",
    "fitting": "fit",
    "fit": "result",
    "runs": "comparison",
    "described": "description",
    "matrix": "matrix",
    "edited": "scene",
    "show": "lesson",
}
_BUILT_IN = {*BUNDLED, "example", "demonstration", "served", "playground"}
_STARTED_BY = {"Compare": "runs", "Missing class": "described"}


@dataclass(frozen=True)
class WorkItem:
    """A whole group, or with an `id` only its entries of those `kinds`.

    It cannot be opened without the group that it `needs`.
    """

    group: str
    name: str
    page: str
    link: Link
    used: float = 0
    about: str = ""
    id: str = ""
    kinds: tuple[str, ...] = ()
    needs: str = ""
    earlier_fits: tuple[WorkItem, ...] = ()

    @property
    def title(self) -> str:
        return self.name + (", fitted" if "fit" in self.link and not self.id else "")

    @property
    def key(self) -> str:
        return f"{self.group}-{self.id}"


def listed_work(folder: WorkFolder, running: Collection[str] = ()) -> list[WorkItem]:
    """With the latest first. `running` has the groups whose jobs have yet to save anything."""
    items = [item for group in folder.groups() for item in _items(folder, group, running)]
    return sorted(_told_apart(folder, items), key=lambda item: -item.used)


def latest_link(folder: WorkFolder, page: str) -> Link:
    """To what that page last showed."""
    groups = folder.groups()
    used = {group: folder.stamps(group, "label").get("0", 0) for group in groups}
    for group in sorted(groups, key=used.__getitem__, reverse=True):
        label = label_of(folder, group)
        if label and label.page == page and (item := next(_items(folder, group, ()), None)):
            return item.link
    return {}


def label_of(folder: WorkFolder, group: str) -> WorkItem | None:
    def restore(content: Any, _: Blobs) -> WorkItem:
        link = {name: str(value) for name, value in content["link"].items()}
        used, about = folder.stamps(group, "label").get("0", 0), str(content.get("about", ""))
        return WorkItem(group, str(content["title"]), str(content["page"]), link, used, about)

    return folder.get("label", "0", restore, group)


def is_whole(folder: WorkFolder, link: Mapping[str, str]) -> bool:
    """Whether all the saved work that it names is there."""
    return all(
        id in _BUILT_IN or folder.has("*", _KINDS[name], id)
        for name in link.keys() & _KINDS.keys()
        for id in link[name].split("_")
    )


def _items(folder: WorkFolder, group: str, running: Collection[str]) -> Iterator[WorkItem]:
    if group == OWN_LESSONS:
        yield from _lessons(folder)
    elif group == MATRICES:
        yield from _matrices(folder)
    elif group == PROGRESS:
        yield from _progress(folder)
    elif item := file_item(folder, group) or _labelled_item(folder, group, running):
        yield item


def _lessons(folder: WorkFolder) -> Iterator[WorkItem]:
    def title_of(content: Any, blobs: Blobs) -> str:
        return str((content or json.loads(blobs["lesson.json"]))["title"])

    for id, used in folder.stamps(OWN_LESSONS, "lesson").items():
        if (title := folder.get("lesson", id, title_of, OWN_LESSONS)) is not None:
            link = {"show": id, "edit": "true"}
            yield WorkItem(
                OWN_LESSONS, f"Lesson: {title}", "Learn", link, used, "", id, ("lesson",)
            )


def _progress(folder: WorkFolder) -> Iterator[WorkItem]:
    """It is counted here, since it may have been gathered from several cookies."""
    # The first picture should not wait for the course.
    from polycode.lessons.course import COURSE
    from polycode.lessons.progress import Progress

    if n_done := Progress(folder).n_done(COURSE):
        used = max(folder.stamps(PROGRESS, "*").values(), default=0)
        item = label_of(folder, PROGRESS) or WorkItem(PROGRESS, "", "Learn", {"lesson": "1"}, used)
        yield replace(item, name=f"The course: {n_done} of {len(COURSE.slides)} exercises done")


def _matrices(folder: WorkFolder) -> Iterator[WorkItem]:
    def described(content: Any, _: Blobs) -> tuple[str, str]:
        names, length = content["names"], len(content["words"][0])
        about = f"Its words have length {length}, and stand for {listed(map(str, names), 4)}."
        return f"A code of {len(names)} words", about

    for id, used in folder.stamps(MATRICES, "matrix").items():
        if found := folder.get("matrix", id, described, MATRICES):
            (name, about), link = found, {"source": "matrix", "matrix": id}
            yield WorkItem(MATRICES, name, "Code geometry", link, used, about, id, ("matrix",))


def file_item(folder: WorkFolder, group: str) -> WorkItem | None:
    """A table with its roles and its latest fit, or a model. None if the group is neither."""
    name = f"{group}.csv" if group in BUNDLED else _field(folder, group, "file", group, "name")
    if name is None:
        return None
    item = label_of(folder, group) or WorkItem(group, name, "Your data", {})
    # A page can show one file beside the fit to another.
    link = {
        parameter: value
        for parameter, value in item.link.items()
        if parameter not in _KINDS or folder.has(group, _KINDS[parameter], value)
    }
    if not link.keys() & {"file", "data", "model_file"}:
        link |= _way_to_file(folder, group, is_plain=bool(item.link) and "file" not in item.link)
    fits = [*_fits(folder, group)]
    if link.get("fitting") in [fit.id for fit in fits]:
        link |= {"fit": link.pop("fitting"), "tab": "results"}
    elif fits and "fit" not in link:
        link["fit"] = fits[0].id
    if not link.keys() & _KINDS.keys():
        return None
    return replace(
        item,
        name=name,
        link=link,
        used=item.used or max(folder.stamps(group, "*").values(), default=0),
        earlier_fits=tuple(fit for fit in fits if fit.id != link["fit"]),
    )


def _way_to_file(folder: WorkFolder, group: str, *, is_plain: bool) -> Link:
    reading = next((id for id in folder.stamps(group, "reading") if id != group), None)
    if group in BUNDLED and (is_plain or reading is None):
        return {"data": group}
    return {"file": reading} if reading else {"model_file": group}


def _fits(folder: WorkFolder, group: str) -> Iterator[WorkItem]:
    def described(order: Any, _: Blobs) -> tuple[str, Link]:
        recipe, reading = order["recipe"], order["reading"]
        link = {"data" if reading in BUNDLED else "file": reading, "test": order["test"]}
        link |= {"model": recipe["learner"], "folds": order["folds"], "seed": recipe["seed"]}
        link |= {"C": recipe["C"], "length": recipe["code_length"], "distance": recipe["distance"]}
        link |= {"balanced": recipe["balanced"] and "true", "tab": "results"}
        model = {"auto": "Automatic", "tuned": "Tuned blend", **LEARNER_TITLES}[recipe["learner"]]
        return model, {name: str(value) for name, value in link.items() if value}

    results = folder.stamps(group, "result")
    for number, (id, used) in zip(range(len(results), 0, -1), results.items(), strict=True):
        if found := folder.get("fit", id, described, group):
            name, link = f"Fit {number}: {found[0]}", found[1] | {"fit": id}
            yield WorkItem(group, name, "Your data", link, used, "", id, ("fit", "result"))


def _labelled_item(folder: WorkFolder, group: str, running: Collection[str]) -> WorkItem | None:
    if (item := label_of(folder, group)) is None:
        return None
    parameter = "edited" if group.startswith("scene-") else _STARTED_BY.get(item.page)
    if parameter is None:
        return None
    held = [*folder.stamps(group, _KINDS[parameter])]
    if group in running:
        held.append(group.removeprefix("compare-"))
    if not held:
        return None
    # If the latest version could not be saved, the one before it is still worth having.
    id = item.link[parameter] if item.link.get(parameter) in held else held[0]
    link = item.link | {parameter: id}
    if parameter == "runs" and (table := _field(folder, group, "comparison", id, "reading")):
        link.pop("open", None)
        link |= {} if table in BUNDLED else {"data": "own", "open": table}
    if (table := link.get("open")) is None or table in BUNDLED:
        return replace(item, link=link)
    needs = folder.group_of("reading", table)
    return replace(item, link=link, needs=needs) if needs else None


def _field(folder: WorkFolder, group: str, kind: str, id: str, name: str) -> str | None:
    return folder.get(kind, id, lambda content, _: str(content.get(name, "")), group)


def _told_apart(folder: WorkFolder, items: list[WorkItem]) -> Iterator[WorkItem]:
    """Of those with one name, the first that was made keeps it, and the others get numbers."""

    def made(item: WorkItem) -> tuple[float, str]:
        kinds = () if item.id else ("file", *_KINDS.values())
        stamps = (stamp for kind in kinds for stamp in folder.stamps(item.group, kind).values())
        return min(stamps, default=item.used), item.key

    items = [replace(item, name=" ".join(item.name.split())) for item in items]
    times, taken = Counter(item.name for item in items), set[str]()
    yield from (item for item in items if times[item.name] == 1)
    for item in sorted((item for item in items if times[item.name] > 1), key=made):
        numbered = (f"{item.name} ({number})" for number in count(2))
        name = item.name
        while name in taken or (name != item.name and name in times):
            name = next(numbered)
        taken.add(name)
        yield replace(item, name=name)


def what_goes_with(item: WorkItem, items: list[WorkItem]) -> list[str]:
    """In words, whatever else is forgotten with it."""
    n_fits = 0 if item.id else len(item.earlier_fits) + ("fit" in item.link)
    others = [f"“{one.title}”" for one in items if one.needs == item.group and not item.id]
    return [f"its {counted(n_fits, 'fit')}"] * (n_fits > 0) + others
