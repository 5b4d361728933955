"""What a lesson or a presentation asks of the stage. `web/controls/display-mode.js` obeys."""

from __future__ import annotations

from dataclasses import dataclass

from polycode.stage.messages import ModeMessage

# The stage's parts, by their `data-part`, in the groups that a URL can hide.
STAGE_GROUPS = {
    "playback": ("reset", "back", "play", "next", "run", "stride", "speed", "gap"),
    "solver": ("embeddingStep", "codeStep", "refine"),
    "files": ("files", "help"),
    "editing": ("edits", "addClass", "tools"),
    "views": ("show", "dualsChoice", "bendChoice", "resolveChoice", "zoom"),
    "objective": ("curve",),
    "margins": ("histogram", "oneRow"),
    "errors": ("errors",),
    "sentence": ("story",),
}


@dataclass(frozen=True)
class DisplayMode:
    """Without `resolves`, f stays put after a drag."""

    hidden: frozenset[str] = frozenset()
    is_lesson: bool = False
    presenting: bool = False
    resolves: bool = True

    def message(self) -> ModeMessage:
        return {
            "hidden": sorted(self.hidden),
            "isLesson": self.is_lesson,
            "presenting": self.presenting,
            "resolves": self.resolves,
        }
