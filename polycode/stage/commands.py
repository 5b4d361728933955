"""What each of the stage's editing commands does to the Playground."""

from __future__ import annotations

from collections.abc import Callable

from polycode.data.errors import DataError
from polycode.datasets.brush import erased, painted
from polycode.plot.planes import input_plane
from polycode.stage.messages import Command, Until
from polycode.stage.playground import Playground


def apply_command(playground: Playground, command: Command, warn: Callable[[str], None]) -> Until:
    """Make the edit, and return how far the cursor should then run by itself."""
    rows = playground.scene.rows
    if command.get("label", 0) not in range(rows.n_classes):
        raise DataError("That class no longer exists.")
    solved: Until = "embedding" if command["solve"] else ""
    match command["type"]:
        case "move":
            playground.move_words(command["words"], f"Moved {rows.class_names[command['label']]}")
            return solved
        case "scramble":
            if playground.scene.fitted is not None:
                warn("That replaced your fitted model. Undo takes you back.")
            playground.scramble()
            return solved
        case "mark":
            playground.mark()
        case "pin":
            playground.toggle_pin(command["label"])
        case "code step":
            playground.code_step()
            return "code"
        case "refine":
            playground.refine()
            return "stopped"
        case "paint":
            playground.edit_rows(
                painted(rows, command["points"], command["label"], *input_plane(rows).box)
            )
            return solved
        case "erase":
            view = command["view"]
            rest = erased(rows, command["points"], command["radii"], view["low"], view["high"])
            if len(rest.X) < len(rows.X):
                playground.edit_rows(rest)
            return solved
        case "add class":
            playground.edit_rows(rows.with_new_class())
            return "resume"
        case "remove class":
            playground.edit_rows(rows.without_class(command["label"]))
            return "resume"
        case "rename":
            playground.rename_class(command["label"], command["name"])
        case "undo":
            playground.undo()
        case "redo":
            playground.redo()
        case "open":
            # Its libraries are slow to load, and the first picture should not wait for them.
            from polycode.scenes.scene_file import read_scene

            playground.open(read_scene(command["bytes"].encode("latin-1"), warn))
            return "" if playground.scene.is_as_fitted else solved
    return ""
