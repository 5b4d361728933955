"""Each panel that the figure of a step can have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from polycode.arrays import Floats, dense
from polycode.checks import listed
from polycode.data.errors import DataError
from polycode.plot.objective import cost_traces, needs_log_scale
from polycode.plot.palette import NEUTRAL, SIGNS, tint, translucent
from polycode.plot.parts import TIE, Grid, Trace, scatter, strokes
from polycode.plot.planes import InputPlane, scene_plane, without_strays
from polycode.plot.projection import project_code
from polycode.plot.sheet import Panel, Theme
from polycode.plot.step_marks import ClassMarks, class_margins
from polycode.scenes.sources import MISSING_CLASS
from polycode.scenes.step_file import StepRecord
from polycode.solver.model import Model

_CODE_GRID, _THUMBNAILS = (141, 141), 6
_RIVALS = {
    "one-vs-rest": "One-vs-rest",
    "one-vs-one": "One-vs-one",
    "softmax": "Softmax regression",
}
_DOUBTS = {
    "none": ("dot", "Within the dotted lines, all say no."),
    "several": ("dash", "Within the dashed lines, several say yes."),
    "tied": ("solid", "Within the bold lines, the votes tie."),
}


@dataclass(frozen=True, eq=False)
class StepPanels:
    """`of` is the class whose confidence is shown, and `axis` a coordinate of f, from 0."""

    record: StepRecord
    theme: Theme
    of: int | None
    axis: int
    duals: bool
    bend: bool
    revealed: bool

    @cached_property
    def missing(self) -> list[int]:
        return [*self.record.scene.settings.missing] if self._is_figure_2 else []

    @cached_property
    def marks(self) -> ClassMarks:
        rows, history = self.record.scene.rows, self.record.history
        is_visible = np.ones(len(rows.X), dtype=bool)
        if self._is_figure_2:
            is_visible = ~rows.held_out | (self.revealed & np.isin(rows.labels, self.missing))
        weights = None
        if self.duals and history.search and history.kinds[-1] == "column":
            weights = self._shares(history.search.duals).clip(0)
        return ClassMarks(rows, self.theme, np.flatnonzero(is_visible), weights)

    def regions(self) -> Panel:
        title = "With grades" if self._is_figure_2 else "Decision boundaries"
        panel = self._decisions(title, self.record.model)
        extras = self._near_circles() + self._best_boundary()
        if self.bend:
            extras.append(self._mesh(self._grid.points))
        notes = [panel.note]
        if self.missing and self.record.scene.settings.radius:
            notes.append("Points inside a dashed circle count as near.")
        if self.revealed and self._is_figure_2:
            notes.append("The dotted lines are the best possible boundary.")
        return replace(panel, traces=panel.traces + extras, note=" ".join(filter(None, notes)))

    def ungraded(self) -> Panel:
        if self.record.ungraded is None:
            raise DataError("Only a step from Missing class has a fit without grades.")
        return self._decisions("Without grades", self.record.ungraded)

    def confidence(self) -> Panel:
        names, margins = self.record.scene.rows.class_names, self._grid_margins
        chosen = self.missing if self.of is None else [self.of]
        values = margins[:, chosen or slice(None)].max(axis=1)
        whose, colour = "a missing class" if chosen else "the predicted class", SIGNS[1]
        if len(chosen) == 1:
            whose, colour = names[chosen[0]], self.marks.colours[chosen[0]]
        # Far from the rows a margin grows without end, and would leave all else pale.
        reach = float(np.quantile(values[values > TIE], 0.8)) if values.max() > TIE else 0.0
        step = next((one for one in (0.25, 0.5, 1, 2, 5, 10, 20) if 5 * one >= reach), 50)
        low, high = -4 * step if chosen else step, 4 * step
        shades = [(0, 0), (0.499, 0.14), (0.501, 0.28), (1, 0.6)] if chosen else [(0, 0), (1, 0.5)]
        # Opaque, because Plotly paints each band of a contour over the one before.
        scale = [[place, tint(colour, share, self.theme.paper)] for place, share in shades]
        field = self._bands(values, low, high, step, scale, "margin")
        note = "The margin is its score less the best other. It is not a probability."
        layers = [field, *self.marks.regions(self._grid, margins, fill=0)]
        layers += self._near_circles() + self._best_boundary()
        return self._of_inputs(f"Confidence in {whose}", layers, self._row_margins, note)

    def coordinate(self) -> Panel:
        values = self._embedded_grid[:, self.axis]
        layers = [self._signed(values, f"f{self.axis + 1}")]
        return self._of_inputs(f"Coordinate {self.axis + 1} of f", layers, self._row_margins)

    def task(self) -> Panel:
        if (search := self.record.history.search) is None:
            raise DataError("No weak learner was sought at this step.")
        targets, traces = self._shares(search.targets), []
        for sign, colour, symbol in zip((-1, 1), SIGNS, ("circle", "cross"), strict=True):
            own = sign * targets > 1e-3
            marker = {"color": colour, "symbol": symbol, "size": 4 + 9 * abs(targets[own]) ** 0.5}
            traces.append(scatter(self._plane.positions[own], "markers", marker=marker))
        others = scatter(self._plane.positions, "markers", marker={"color": NEUTRAL, "size": 3})
        note = "It had to tell crosses from dots, above all the large ones."
        panel = self._of_inputs("The weak learner's task", [], None, note)
        answers = self._signed(self._on_grid(search.answers), "answer")
        return replace(panel, traces=[answers, others, *traces])

    def rival(self) -> Panel:
        if (rival := self.record.history.rival) is None:
            raise DataError("No classic method was on show at this step.")
        wins = self._on_grid(rival.winners)[:, None] == range(len(self.marks.names))
        margins = (2 * wins - 1) * self._on_grid(rival.leads)[:, None]
        layers, notes = self.marks.regions(self._grid, margins), []
        shade = translucent(NEUTRAL, 0.25)
        for kind, values in rival.doubts.items():
            dash, meaning = _DOUBTS[kind]
            line = {"color": self.theme.text, "width": 1.8, "dash": dash}
            if area := self._grid.area(self._on_grid(values), shade, line=line):
                layers += area
                notes.append(meaning)
        return self._of_inputs(_RIVALS[rival.name], layers, None, " ".join(notes))

    def code(self) -> Panel:
        model, marks = self.record.model, self.marks
        project, length = project_code(model.code), model.code.shape[1]
        words, places = project(model.code), project(model.embed(self.record.scene.rows.X))
        centres = marks.means(places)
        near = without_strays(places[marks.drawn]) if marks.drawn.size else words
        # Dot scores only ask which way the words point, and a fitted f reaches far past them.
        room = 0.7 * np.abs(near).max() / (np.abs(words).max() or np.inf)
        stretch = max(int(room), 1) if model.distance.value == "dot" else 1
        ends = np.vstack([stretch * words, near])
        half = 0.58 * np.ptp(ends, axis=0).max() or 1.0
        middle = (ends.min(axis=0) + ends.max(axis=0)) / 2
        notes, layers = [project.note() or "The large markers are the code words."], []
        if stretch > 1:
            notes.append(f"The words are drawn {stretch} times as long as they are.")
        if length == 1:
            places[:, 1] = half * np.random.default_rng(0).uniform(-0.5, 0.5, len(places))
            notes.append("The points are spread upwards only to show them all.")
        if length <= 2:
            grid = Grid.over([middle - 1.6 * half, middle + 1.6 * half], _CODE_GRID)
            margins = class_margins(model.scores_at(grid.points[:, :length]))
            faint = {"color": translucent(self.theme.text, 0.45), "width": 0.8, "dash": "4px,3px"}
            layers = marks.regions(grid, margins, fill=0.13)
            layers.append(grid.level(margins.max(axis=1), 1, **faint))
            notes.append("The dashed lines are at margin 1.")
        if self.bend and length > 1:
            layers.append(self._mesh(project(self._embedded_grid)))
        if len(trail := np.array(self.record.history.trail)) > 1:
            layers += [
                strokes([stretch * project(trail[:, c])], color=translucent(colour, 0.7), width=1.5)
                | {"legendgroup": f"class {c}"}
                for c, colour in enumerate(marks.colours)
            ]
        layers += marks.points(places, self._row_margins)
        layers += marks.centres(centres, are_named=False) + marks.words(stretch * words)
        titles = {1: ("f", ""), 2: ("f₁", "f₂")}.get(length, ("projection 1", "projection 2"))
        focus = np.array([middle - half, middle + half])
        notes.append(_far_out(places[marks.drawn], focus))
        return Panel("Code space", layers, titles, focus, note=" ".join(notes))

    def learners(self) -> Panel:
        """Each picture is one unit wide, with its push and its weight to the right."""
        model, (across, up) = self.record.model.merged(), self._plane.shape
        places = [(batch, j) for batch in model.batches for j in range(len(batch))]
        heaviest = np.argsort(-model.alpha, kind="stable")[: np.count_nonzero(model.alpha)]
        project, tall, traces = project_code(self.record.model.code), up / across, []
        for row, place in enumerate(heaviest[:_THUMBNAILS]):
            (batch, j), top = places[place], -row * (tall + 0.12)
            learner = batch.take(np.array([j]))
            values = dense(learner.values(self._plane.grid())).reshape(up, across)[::3, ::3]
            full = float(np.abs(values).max()) or 1.0
            grid = Grid.over([(0, top - tall), (1, top)], values.shape[::-1])
            look = {"zmin": -full, "zmax": full, "colorscale": self._signs, "zsmooth": "best"}
            push = 0.2 * project(model.weights[place]) / np.linalg.norm(model.weights[place])
            middle = np.array([1.3, top - tall / 2])
            tip, side = middle + push, 0.3 * push[::-1] * [1, -1]
            arrow = [middle - push, tip], [tip - 0.5 * push + side, tip, tip - 0.5 * push - side]
            traces += [
                grid.field("heatmap", values, **look),
                strokes(arrow, color=self.theme.text, width=1.5),
                _text(middle + np.array([0.27, 0]), f"{model.alpha[place]:.2f}"),
            ]
        bottom = -min(len(heaviest), _THUMBNAILS) * (tall + 0.12)
        if (n_more := len(heaviest) - _THUMBNAILS) > 0 or not traces:
            traces.append(_text([0, bottom - 0.1], f"and {n_more} more" if traces else "none yet"))
        focus = np.array([[0, bottom - 0.3], [2.3, 0]])
        return Panel("Embedding f", traces, focus=focus, is_column=True)

    def cost(self) -> Panel:
        history = self.record.history
        traces = [one.to_plotly_json() for one in cost_traces(history.costs, history.kinds)]
        ends = max(min(history.costs), TIE), max(*history.costs, TIE)
        ticks = [float(f"{cost:.2g}") for cost in np.geomspace(*ends, 3)]
        log_ticks = ticks if needs_log_scale(history.costs) else []
        return Panel("The cost at each step", traces, ("step", "J"), log_ticks=log_ticks)

    @property
    def _is_figure_2(self) -> bool:
        return self.record.scene.settings.data == MISSING_CLASS

    @property
    def _signs(self) -> list[str]:
        shades = (SIGNS[0], 0.6), (NEUTRAL, 0.08), (SIGNS[1], 0.6)
        return [tint(*shade, self.theme.paper) for shade in shades]

    @cached_property
    def _plane(self) -> InputPlane:
        return scene_plane(self.record.scene)

    @cached_property
    def _grid(self) -> Grid:
        return Grid.over(self._plane.box, self._plane.shape)

    @cached_property
    def _embedded_grid(self) -> Floats:
        return self.record.model.embed(self._plane.grid())

    @cached_property
    def _grid_margins(self) -> Floats:
        return class_margins(self.record.model.scores_at(self._embedded_grid))

    @cached_property
    def _row_margins(self) -> Floats:
        return class_margins(self.record.model.scores(self.record.scene.rows.X))

    @cached_property
    def _centres(self) -> Floats:
        """Figure 2's are known, even for a class with no points."""
        if self._is_figure_2:
            return np.reshape(self.record.scene.settings.centres, (-1, 2))
        return self.marks.means(self._plane.positions)

    def _on_grid(self, values: Sequence[float]) -> Floats:
        if len(values) != np.prod(self._plane.shape):
            raise DataError("This step cannot be drawn. Its history does not match its scene.")
        return np.array(values)

    def _shares(self, of_training_rows: Sequence[float]) -> Floats:
        held_out = self.record.scene.rows.held_out
        shares = np.zeros(len(held_out))
        shares[~held_out] = of_training_rows
        return shares / (np.abs(shares).max() or 1)

    def _decisions(self, title: str, model: Model) -> Panel:
        rows = self.record.scene.rows
        margins = class_margins(model.scores(self._plane.grid()))
        absent = [rows.class_names[c] for c in np.flatnonzero(margins.max(axis=0) <= TIE)]
        note = f"There is no region for {listed(absent, 4)}." if absent else ""
        if len(absent) == rows.n_classes:
            note = "The model does not prefer any class yet."
        regions = self.marks.regions(self._grid, margins)
        return self._of_inputs(title, regions, class_margins(model.scores(rows.X)), note)

    def _of_inputs(
        self, title: str, layers: list[Trace], margins: Floats | None, note: str = ""
    ) -> Panel:
        plane, marks = self._plane, self.marks
        traces = layers + marks.points(plane.positions, margins) + marks.centres(self._centres)
        caveat = f"{plane.note} {_far_out(plane.positions[marks.drawn], plane.box)}".strip()
        return Panel(title, traces, plane.titles, plane.focus, plane.units, note, caveat)

    def _bands(
        self, values: Floats, low: float, high: float, step: float, scale: Any, meaning: str
    ) -> Trace:
        return self._grid.field(
            "contour",
            values,
            contours={"start": low, "end": high, "size": step},
            colorscale=scale,
            line={"width": 0},
            colorbar={"thickness": 10, "outlinewidth": 0, "tickfont": {"size": 11}},
            hovertemplate=f"{meaning} %{{z:.2f}}<extra></extra>",
            name=meaning,
        )

    def _signed(self, values: Floats, meaning: str) -> Trace:
        step = float(f"{np.abs(values).max() / 5:.1g}") or 1.0
        return self._bands(values, -4 * step, 4 * step, step, self._signs, meaning)

    def _mesh(self, places: Floats) -> Trace:
        """Every tenth line of the grid, whose points lie at these places."""
        lattice = places.reshape(*self._plane.shape[::-1], 2)
        paths = [*lattice[::10], *lattice.swapaxes(0, 1)[::10]]
        return strokes(paths, color=translucent(self.theme.text, 0.25), width=0.8)

    def _near_circles(self) -> list[Trace]:
        turn = np.linspace(0, 2 * np.pi, 97)
        circle = self.record.scene.settings.radius * np.c_[np.cos(turn), np.sin(turn)]
        return [
            strokes([self._centres[c] + circle], color=self.marks.colours[c], dash="6px,4px")
            | {"legendgroup": f"class {c}"}
            for c in self.missing
        ]

    def _best_boundary(self) -> list[Trace]:
        """With equal noise in every class, the best regions are those of the nearest centre."""
        if not (self.revealed and self._is_figure_2):
            return []
        along, edges = np.ptp(self._plane.box) * np.linspace(-1, 1, 2001)[:, None], []
        for a, b in combinations(self._centres, 2):
            if gap := np.linalg.norm(a - b):
                line = (a + b) / 2 + along * (a - b)[::-1] * [1, -1] / gap
                nearest = cdist(line, self._centres).min(axis=1)
                if len(edge := line[np.linalg.norm(line - a, axis=1) < nearest + 1e-9]):
                    edges.append(edge[[0, -1]])
        return [strokes(edges, color=self.theme.text, width=1.5, dash="2px,3px")]


def _far_out(places: Floats, corners: Floats) -> str:
    count = np.count_nonzero(np.any((places < corners[0]) | (places > corners[1]), axis=1))
    return f"Of the points, {count} {'lies' if count == 1 else 'lie'} far out." if count else ""


def _text(place: Any, text: str) -> Trace:
    return scatter(place, "text", text=[text], textposition="middle right", hoverinfo="skip")
