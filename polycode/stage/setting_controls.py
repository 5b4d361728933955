"""A setting as a list of choices, for a notebook or a lesson."""

from __future__ import annotations

from typing import Any

import numpy as np

from polycode.codes.designs import DESIGNS
from polycode.scenes.scene import Scene
from polycode.scenes.settings import SETTINGS, Between
from polycode.stage.messages import ControlKind, ControlMessage


def offered_lengths(scene: Scene) -> list[int]:
    k, design = scene.rows.n_classes, DESIGNS.get(scene.settings.code)
    offered = range(1, max(k, 3) + 1)
    possible = design.lengths(k) if design else offered
    return sorted({length for length in offered if length in possible} | {scene.settings.length})


def control_message(scene: Scene, name: str, most: int = 100) -> ControlMessage:
    """A range is thinned evenly to `most` choices, and the present value."""
    setting, value = SETTINGS[name], getattr(scene.settings, name)
    kind: ControlKind = "switch" if isinstance(value, bool) else "list"
    titles: dict[Any, str]
    if isinstance(limits := setting.allowed, Between):
        values: list[Any] = offered_lengths(scene) if name == "length" else [*setting.offered]
        if limits.step:
            kind, count = "slider", round((limits.high - limits.low) / limits.step) + 1
            values = [round(limits.low + place * limits.step, 6) for place in range(count)]
        kept = np.unique(np.linspace(0, len(values) - 1, min(most, len(values))).round())
        titles = {one: f"{one:g}" for one in sorted({*(values[int(i)] for i in kept), value})}
    else:
        titles = dict(limits)
    return {
        "name": name,
        "label": setting.label,
        "help": setting.help,
        "kind": kind,
        "choices": [{"value": one, "title": title} for one, title in titles.items()],
        "chosen": list(titles).index(value),
    }
