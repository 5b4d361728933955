"""The items of “Your work”. Nothing here knows Streamlit.

A label only says how a page last showed its group. What is listed is what the folder holds, so
every item opens, and no work hides behind a label that is missing or out of date.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from polycode.app.shell.moved import moved
from polycode.checks import listed
from polycode.data.errors import counted
from polycode.datasets.samples import TABLES
from polycode.names import quoted, slug
from polycode.scenes.settings import LEARNER_TITLES
from polycode.storage.work_folder import MATRICES, OWN_LESSONS, PROGRESS, Blobs, WorkFolder

Link = dict[str, str]

# The parameters of an address that name saved work, and the kind of entry that each names.
SAVED_AS = {
    "file": "reading",
    "model_file": "file",
    "test": "second",
    "new": "second",
    "fitting": "fit",
    "fit": "result",
    "runs": "comparison",
    "described": "description",
    "answers": "replies",
    "matrix": "matrix",
    "edited": "scene",
    "show": "lesson",
}
_BUILT_IN = {*TABLES, "example", "demonstration", "served", "playground"}
# In release 0.1, a comparison or a description had a group of its own.
_STARTED_BY = {"Compare": "runs", "Missing class": "described"}
COMPARISONS = {
    "methods": "methods",
    "lengths": "code lengths",
    "path-C": "penalties",
    "path-nu": "shares that may fall short",
    "paper": "the paper's methods",
}


@dataclass(frozen=True)
class WorkItem:
    """A whole group, or with an `id` only its entries of those `kinds`.

    Several ids are joined by “_”. It cannot be opened without the group that it `needs`. A file's
    `parts` are its comparisons and descriptions.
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
    parts: tuple[WorkItem, ...] = ()

    @property
    def title(self) -> str:
        return self.name + (", fitted" if "fit" in self.link and not self.id else "")

    @property
    def key(self) -> str:
        return f"{self.group}-{self.id}"


def label_of(folder: WorkFolder, group: str) -> WorkItem | None:
    def restore(content: Any, _: Blobs) -> WorkItem:
        link = {name: str(value) for name, value in content["link"].items()}
        used, about = folder.stamps(group, "label").get("0", 0), str(content.get("about", ""))
        return WorkItem(group, str(content["title"]), str(content["page"]), link, used, about)

    return folder.get("label", "0", restore, group)


def is_whole(folder: WorkFolder, link: Mapping[str, str]) -> bool:
    """Whether all the saved work that it names is there."""
    return all(
        id in _BUILT_IN or folder.has("*", SAVED_AS[name], id)
        for name in link.keys() & SAVED_AS.keys()
        for id in link[name].split("_")
    )


def items_in(folder: WorkFolder, group: str) -> Iterator[WorkItem]:
    if group == OWN_LESSONS:
        yield from _lessons(folder)
    elif group == MATRICES:
        yield from _matrices(folder)
    elif group == PROGRESS:
        yield from _progress(folder)
    elif item := file_item(folder, group) or _labelled_item(folder, group):
        yield item


def _lessons(folder: WorkFolder) -> Iterator[WorkItem]:
    def title_of(content: Any, blobs: Blobs) -> str:
        return str((content or json.loads(blobs["lesson.json"]))["title"])

    for id, used in folder.stamps(OWN_LESSONS, "lesson").items():
        if (title := folder.get("lesson", id, title_of, OWN_LESSONS)) is not None:
            name, link = f"Lesson: {title}", {"show": id, "edit": "true"}
            yield WorkItem(OWN_LESSONS, name, "Learn", link, used, "", id, ("lesson",))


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
        names, length = content["names"], content.get("length") or len(content["words"][0])
        about = f"Its words have length {length}, and stand for {listed(map(str, names), 4)}."
        source = f" from {content['title']}" if content.get("title") else ""
        rows = ", with rows" if content.get("rows") else ""
        return f"A code of {len(names):,} words{source}{rows}", about

    for id, used in folder.stamps(MATRICES, "matrix").items():
        if found := folder.get("matrix", id, described, MATRICES):
            (name, about), link = found, {"source": "matrix", "matrix": id}
            yield WorkItem(MATRICES, name, "Code geometry", link, used, about, id, ("matrix",))


def file_item(folder: WorkFolder, group: str) -> WorkItem | None:
    """A table with its roles and its latest fit, or a model. None if the group is neither."""
    name = f"{group}.csv" if group in TABLES else _field(folder, group, "file", group, "name")
    if name is None:
        return None
    item = label_of(folder, group) or WorkItem(group, name, "Your data", {})
    link = {name: value for name, value in item.link.items() if name not in SAVED_AS}
    for parameter in item.link.keys() & SAVED_AS.keys():
        ids = item.link[parameter].split("_")
        if held := [id for id in ids if folder.has(group, SAVED_AS[parameter], id)]:
            link[parameter] = "_".join(held)
    if not link.keys() & {"file", "data", "model_file"}:
        link |= _way_to_file(folder, group, is_plain=bool(item.link) and "file" not in item.link)
    fits = [*_fits(folder, group)]
    if link.get("fitting") in [fit.id for fit in fits]:
        link |= {"fit": link.pop("fitting"), "tab": "results"}
    elif fits and "fit" not in link:
        link["fit"] = fits[0].id
    if "answers" not in link and (answers := folder.stamps(group, "replies")):
        link["answers"] = next(iter(answers))
    table: Link = {
        name: link[name] for name in ("file", "data", "test", "new", "answers") if name in link
    }
    parts = (*_comparisons(folder, group), *_descriptions(folder, group, table))
    if not (parts or link.keys() & {*SAVED_AS, "at"}):
        return None
    return replace(
        item,
        name=name,
        link=link,
        used=item.used or max(folder.stamps(group, "*").values(), default=0),
        earlier_fits=tuple(fit for fit in fits if fit.id != link["fit"]),
        parts=parts,
    )


def _way_to_file(folder: WorkFolder, group: str, *, is_plain: bool) -> Link:
    reading = next((id for id in folder.stamps(group, "reading") if id != group), None)
    if group in TABLES and (is_plain or reading is None):
        return {"data": group}
    return {"file": reading} if reading else {"model_file": group}


def _way_to_order(order: Any) -> Link:
    recipe, reading = order["recipe"], order["reading"]
    link = {"data" if reading in TABLES else "file": reading, "test": order.get("test")}
    link |= {"model": recipe["learner"], "folds": order["folds"], "seed": recipe["seed"]}
    link |= {"C": recipe["C"], "length": recipe["code_length"], "distance": recipe["distance"]}
    link |= {"balanced": recipe["balanced"] and "true"}
    return {name: str(value) for name, value in link.items() if value}


def _fits(folder: WorkFolder, group: str) -> Iterator[WorkItem]:
    models = {"auto": "Automatic", "tuned": "Tuned blend", **LEARNER_TITLES}
    results = folder.stamps(group, "result")
    for number, (id, used) in zip(range(len(results), 0, -1), results.items(), strict=True):
        if link := folder.get("fit", id, lambda order, _: _way_to_order(order), group):
            name, link = f"Fit {number}: {models.get(link['model'])}", link | {"fit": id}
            yield WorkItem(group, name, "Your data", link, used, "", id, ("fit", "result"))


def _comparisons(folder: WorkFolder, group: str) -> Iterator[WorkItem]:
    def described(content: Any, _: Blobs) -> tuple[str, Link]:
        key, methods = content["key"], "_".join(map(slug, content["methods"]))
        link = _way_to_order(content) | {"tab": "compare", "rows": str(content["most_rows"])}
        views = {"lengths": "length", "path-C": "path", "path-nu": "path", "paper": "paper"}
        link |= {"view": views[key]} if key in views else {"methods": methods}
        return f"A comparison of {COMPARISONS[key]}", link | ({"vary": "nu"} if "nu" in key else {})

    for id, used in folder.stamps(group, "comparison").items():
        if found := folder.get("comparison", id, described, group):
            link = found[1] | {"runs": id}
            yield WorkItem(group, found[0], "Your data", link, used, "", id, ("comparison",))


def _descriptions(folder: WorkFolder, group: str, table: Link) -> Iterator[WorkItem]:
    """Each is a version that no other came after, with the earlier ones that led only to it."""
    stamps = folder.stamps(group, "description")
    after = {id: _field(folder, group, "description", id, "after") for id in stamps}
    n_followers = Counter(after.values())
    for id in (id for id in stamps if not n_followers[id] and after[id] is not None):
        versions = [id]
        while (earlier := after[versions[-1]]) in after and n_followers[earlier] == 1:
            versions.append(str(earlier))
        target = _field(folder, group, "description", id, "class") or ""
        link, name = table | {"tab": "add", "class": target, "described": id}, "A description"
        about = f"It was last used for {quoted(target)}."
        yield WorkItem(
            group, name, "Your data", link, stamps[id], about, "_".join(versions), ("description",)
        )


def _labelled_item(folder: WorkFolder, group: str) -> WorkItem | None:
    if (item := label_of(folder, group)) is None:
        return None
    parameter = "edited" if group.startswith("scene-") else _STARTED_BY.get(item.page)
    if parameter is None or not (held := [*folder.stamps(group, SAVED_AS[parameter])]):
        return None
    # If the latest version could not be saved, the one before it is still worth having.
    id = item.link[parameter] if item.link.get(parameter) in held else held[0]
    link = item.link | {parameter: id}
    if parameter == "runs" and (table := _field(folder, group, "comparison", id, "reading")):
        link |= {"data": "own", "open": table}
    page, link = moved(item.page, link | ({"part": "real"} if parameter == "described" else {}))
    if "file" not in link:
        return replace(item, page=page, link=link)
    needs = folder.group_of("reading", link["file"])
    return replace(item, page=page, link=link, needs=needs) if needs else None


def _field(folder: WorkFolder, group: str, kind: str, id: str, name: str) -> str | None:
    return folder.get(kind, id, lambda content, _: str(content.get(name, "")), group)


def told_apart(folder: WorkFolder, items: list[WorkItem]) -> Iterator[WorkItem]:
    """Of those with one name, the first that was made keeps it, and the others get numbers."""

    def made(item: WorkItem) -> tuple[float, str]:
        kinds = () if item.id else ("file", *SAVED_AS.values())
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
    counts = {"fit": n_fits} | Counter(part.kinds[0] for part in item.parts)
    return [f"its {counted(n, kind)}" for kind, n in counts.items() if n] + others
