"""The files that an exported course loads as it needs them."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from polycode.solver.steps import StepKind
from polycode.stage.course_messages import JudgedRun, Judgements, PageMessage
from polycode.stage.display_mode import STAGE_GROUPS, DisplayMode
from polycode.stage.messages import Until
from polycode.stage.session import StageSession
from polycode.storage.work_folder import digest

# These move the cursor, or speak of the steps before it.
_NEEDING_STEPS = {*STAGE_GROUPS["playback"], *STAGE_GROUPS["solver"], "curve", "histogram"}


@dataclass
class Parts:
    """They are scripts, because a page that was opened from a folder cannot fetch data."""

    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, content: object) -> str:
        """Its name changes with its content, so that no cache can mix two exports."""
        text = json.dumps(content, separators=(",", ":"), allow_nan=False)
        name = digest(text)
        # JSON.parse is quicker than the same text as a script, and has no special keys.
        self.files[f"parts/{name}.js"] = f'polycodePart("{name}", {json.dumps(text)});\n'.encode()
        return name


@dataclass(frozen=True)
class RecordedPage:
    page: PageMessage
    parts: Parts


def solve_until(session: StageSession, until: Until, seconds: float = math.inf) -> None:
    """Put the cursor at the first step of that kind, as the browser would."""
    playground = session.playground
    if until:
        playground.branch.advance(seconds, StepKind(until))
        playground.node = playground.branch.tip


def exported_mode(mode: DisplayMode) -> DisplayMode:
    """A still has no steps to count."""
    return replace(mode, hidden=mode.hidden | {"status"}) if _is_still(mode) else mode


def _is_still(mode: DisplayMode) -> bool:
    return mode.hidden >= _NEEDING_STEPS


def recorded_run(
    session: StageSession,
    mode: DisplayMode,
    *,
    refines: bool,
    seconds: float = math.inf,
    judge: Callable[[Judgements], None] = lambda judgements: None,
) -> JudgedRun:
    """It opens at the step on show, and holds only what the `mode` lets a student see.

    `judge` is called with the cursor at each step in turn.
    """
    playground, is_still, refined = session.playground, _is_still(mode), None
    opening = playground.branch.id, playground.node.id
    judgements: Judgements = {"verdicts": {}, "hidden": {}}

    def walk(start: int) -> None:
        playground.branch.advance(seconds)
        for node in playground.branch.tip.path()[start:]:
            playground.node = node
            judge(judgements)

    if is_still:
        judge(judgements)
    else:
        walk(0)
    if refines and playground.node.step.model.norm == 2 and playground.scene.can_learn:
        n_shared = len(playground.node.path())
        playground.refine()
        refined = playground.branch.id
        walk(n_shared)
    playground.visit(*opening)
    reply = session.whole_run(is_still=is_still, with_regions="inputSpace" not in mode.hidden)
    return {"reply": reply, "refined": refined, **judgements}
