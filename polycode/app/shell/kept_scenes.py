"""Saves the scenes of one stage that no link can carry. Nothing here knows Streamlit."""

from __future__ import annotations

import threading
import uuid
from collections import deque
from dataclasses import dataclass
from typing import Any

from polycode.app.shell.work import VisitorWork
from polycode.app.shell.work_list import Link, label_of
from polycode.data.errors import counted
from polycode.scenes.link import write_link
from polycode.scenes.scene import Scene
from polycode.storage.work_folder import Blobs

# Where room is limited, the states of a scene that only Back leads to may take this share of it.
_SHARE_FOR_EARLIER_STATES = 0.1


@dataclass(frozen=True)
class _Saved:
    group: str
    id: str
    title: str


class KeptScenes:
    """A scene and its edits are one item of “Your work”, which opens at the last edit.

    Any other scene starts an item of its own. So does an edit to a state that is no longer its
    item's last, as after Back, or after an edit in another tab.
    """

    def __init__(self, work: VisitorWork, page: str) -> None:
        self._work, self._page = work, page
        self._on_show: _Saved | None = None
        # The title of the scene that is being opened, if one is.
        self._opening: str | None = None
        self._waiting: deque[Scene | str] = deque()
        self._saving = threading.Lock()

    def expect_other(self, title: str = "") -> None:
        """The next scene will be no edit of the last. `title` names its file, if it has one."""
        self._waiting.append(title)

    def note(self, scene: Scene) -> None:
        self._waiting.append(scene)

    def save(self) -> None:
        with self._saving:
            while self._waiting:
                if isinstance(news := self._waiting.popleft(), str):
                    self._opening = news
                else:
                    self._follow(news)

    def save_soon(self) -> None:
        """The picture should not wait for the disk, and the tab may close before its next run."""
        threading.Thread(target=self.save).start()

    def find(self, id: str) -> Scene | None:
        # Its libraries are slow to load, and the first picture should not wait for them.
        from polycode.scenes.scene_file import read_scene

        self.save()
        return self._work.get("scene", id, lambda _, blobs: read_scene(blobs["scene.json"]))

    def _follow(self, scene: Scene) -> None:
        link, before, opening = write_link(scene), self._on_show, self._opening
        if (id := link.get("edited")) is None:
            self._on_show = self._opening = None
        elif before is None or id != before.id:
            self._opening = None
            with self._work.locked():
                edited = before if opening is None else None
                self._on_show = self._keep(scene, link, edited, opening or "")

    def _keep(self, scene: Scene, link: Link, edited: _Saved | None, title: str) -> _Saved:
        from polycode.scenes.scene_file import write_scene

        work, id, rows = self._work, link["edited"], scene.rows

        def restore(content: Any, _: Blobs) -> _Saved:
            return _Saved(str(content["group"]), id, str(content.get("title", "")))

        group = edited.group if edited and self._is_last(edited) else ""
        is_saved = work.has(group, "scene", id)
        if not is_saved and (known := work.get("scene", id, restore)):
            # It belongs to another item, whose last edit must stay what it is.
            work.touch(known.group)
            return known
        group, title = group or f"scene-{uuid.uuid4().hex[:10]}", edited.title if edited else title
        name = f"Scene: {title or scene.source.title}, with {counted(len(rows.X), 'point')}"
        work.label(group, name, self._page, link, f"It has {rows.n_classes} classes.")
        if not is_saved:
            blobs = {"scene.json": write_scene(scene).encode()}
            if work.put(group, "scene", id, {"group": group, "title": title}, blobs):
                self._thin_out(group, id)
        return _Saved(group, id, title)

    def _is_last(self, state: _Saved) -> bool:
        label = label_of(self._work, state.group)
        return label is None or label.link.get("edited") == state.id

    def _thin_out(self, group: str, last: str) -> None:
        room = _SHARE_FOR_EARLIER_STATES * self._work.limits.own_bytes
        if self._work.size(group) > room:
            for id in self._work.stamps(group, "scene"):
                if id != last and (room := room - self._work.size(group, "scene", id)) < 0:
                    self._work.remove(group, "scene", id)
