"""What each of the stage's editing commands does to the Playground."""

from __future__ import annotations

from typing import Any

from polycode.data.brush import erased, painted
from polycode.data.errors import DataError
from polycode.storage.scene_file import read_scene
from polycode.ui.playground import Playground


def apply_command(playground: Playground, command: dict[str, Any]) -> str:
    """Make the edit, and return how far the cursor should then run by itself.

    That is "embedding", "code" or "stopped" for the next such step; "resume" for about as far as
    the user had come before; or "" for nowhere.
    """
    rows, label = playground.scene.rows, command.get("label", 0)
    if label not in range(rows.n_classes):
        raise DataError("That class no longer exists.")
    solved = "embedding" if command["solve"] else ""
    match command["type"]:
        case "move":
            playground.move_words(command["words"], f"Moved {rows.class_names[label]}")
            return solved
        case "pin":
            playground.toggle_pin(label)
        case "code step":
            playground.code_step()
            return "code"
        case "refine":
            playground.refine()
            return "stopped"
        case "paint":
            playground.edit_rows(painted(rows, command["points"], label))
            return solved
        case "erase":
            rest = erased(rows, command["points"], command["radius"])
            if len(rest.X) < len(rows.X):
                playground.edit_rows(rest)
            return solved
        case "add class":
            playground.edit_rows(rows.with_new_class())
            return "resume"
        case "remove class":
            playground.edit_rows(rows.without_class(label))
            return "resume"
        case "rename":
            playground.rename_class(label, command["name"])
        case "undo":
            playground.undo()
        case "redo":
            playground.redo()
        case "open":
            playground.open(read_scene(command["bytes"].encode("latin-1")))
            return solved
    return ""
