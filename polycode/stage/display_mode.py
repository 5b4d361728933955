"""What its host asks of the stage. `web/controls/display-mode.js` obeys."""

from __future__ import annotations

from dataclasses import dataclass

from polycode.stage.messages import LookMessage, ModeMessage

# The stage's parts, by their `data-part`, in the groups that a URL can hide.
STAGE_GROUPS = {
    "playback": ("reset", "back", "play", "next", "run", "pacing"),
    "solver": ("embeddingStep", "turns", "codeStep", "refine", "scramble"),
    "files": ("figure", "share", "help"),
    "editing": ("edit", "edits", "wordCard"),
    "views": ("view", "fly", "compare"),
    "objective": ("curve", "sum"),
    "margins": ("histogram",),
    "errors": ("errors", "fixedCode"),
    "sentence": ("story",),
    "learners": ("learnerSpace",),
    "maths": ("showMaths", "evidence"),
}


@dataclass(frozen=True)
class DisplayMode:
    """Without `resolves`, f stays put after a drag. The stage opens with the `look`."""

    hidden: frozenset[str] = frozenset()
    is_lesson: bool = False
    presenting: bool = False
    resolves: bool = True
    shows_maths: bool = False
    in_notebook: bool = False
    look: LookMessage | None = None

    def message(self) -> ModeMessage:
        return {
            "hidden": sorted(self.hidden),
            "isLesson": self.is_lesson,
            "presenting": self.presenting,
            "resolves": self.resolves,
            "showsMaths": self.shows_maths,
            "inNotebook": self.in_notebook,
            "look": self.look,
        }
