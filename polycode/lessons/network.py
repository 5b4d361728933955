"""Lesson 9: the last layer of a neural network is a code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import ClassVar

import numpy as np
import scipy

from polycode.arrays import Floats, Ints
from polycode.codes.shape import CodeShape
from polycode.datasets.network import Network, training
from polycode.datasets.samples import load_sample
from polycode.evaluation.reports.claims import Claims
from polycode.lessons.activity import feedback_of
from polycode.lessons.exercise import Chapter, Exercise, choice, percent, price_of, slider
from polycode.plot.palette import NEUTRAL
from polycode.stage.course_messages import Bar, Feedback, NetworkFrame, NetworkScene
from polycode.stage.messages import ClassStyle, ControlMessage
from polycode.stage.wire import styled

THREE, HIDDEN = (3, 5, 8), 9
STEPS = (0, 3, 10, 20, 30, 50, 100, 200, 400, 1000)
PERCENTAGES = (10, 20, 50, 100, 200, 500)
DESCRIPTIONS = ((), (1, 2), (0, 6), (4, 7), (5, 8), (3, 5), (3, 8))
DECAY = 0.01
_STYLES = [styled(str(digit), digit) for digit in range(10)]


@dataclass(frozen=True, eq=False)
class DigitRun:
    """A network at some steps of its training on the `digits`, whose words are in that order."""

    digits: tuple[int, ...]
    networks: dict[int, Network]
    X: Floats
    y: Ints
    X_test: Floats
    y_test: Ints


@cache
def digit_run(digits: tuple[int, ...], length: int, steps: tuple[int, ...], seed: int) -> DigitRun:
    """`y` holds the digits themselves. The test rows are of all ten."""
    rows = load_sample("digits")
    X, y = (rows.X - rows.X.mean(axis=0)) / 16, np.array(rows.class_names, dtype=int)[rows.labels]
    used = np.isin(y, digits) & ~rows.held_out
    places = np.searchsorted(digits, y[used])
    sizes = {"width": 32, "length": length, "n_steps": steps[-1], "batch": 128}
    run = training(X[used], places, decay=DECAY, seed=seed, **sizes)
    networks = {step: network for step, network in enumerate(run) if step in steps}
    return DigitRun(digits, networks, X[used], y[used], X[rows.held_out], y[rows.held_out])


def _bar(name: str, value: float, text: str, colour: str = NEUTRAL) -> Bar:
    return {"name": name, "value": float(value), "text": text, "colour": colour}


class NetworkExercise(Exercise):
    """On a plane and some bars, which have a frame for each choice of one control."""

    full_page = "Code geometry"
    headings: ClassVar[tuple[str, str]]
    control: ClassVar[ControlMessage]
    # The highest bar that there is room for.
    top: ClassVar[float] = 1.0

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @property
    def run(self) -> DigitRun:
        return digit_run(THREE, 2, STEPS, self.seed)

    def frames(self) -> Iterator[NetworkFrame]:
        raise NotImplementedError

    def scene(self) -> NetworkScene:
        frames = [*self.frames()]
        return {
            "kind": "network",
            "controls": [self.control],
            "demonstration": [[bool(one["feedback"]["finding"]) for one in frames].index(True)],
            "headings": [*self.headings],
            "top": self.top,
            "frames": frames,
        }

    def _plane(
        self, network: Network, scale: float, bars: list[Bar], about: str, feedback: Feedback
    ) -> NetworkFrame:
        """The embedding of the training points, with the last layer multiplied by `scale`."""
        run, styles = self.run, [_STYLES[digit] for digit in THREE]
        embedded, words = network.embed(run.X), scale * network.words
        wrong = np.mean(np.array(THREE)[network.scores(run.X).argmax(axis=1)] != run.y)
        return {
            "groups": [
                {"style": style, "xy": embedded[run.y == digit].round(3).ravel().tolist()}
                for digit, style in zip(THREE, styles, strict=True)
            ],
            "regions": styles,
            "words": words.tolist(),
            "bias": (scale * network.bias).tolist(),
            "drawsWords": True,
            "axes": ["f₁", "f₂"],
            "bars": bars,
            "captions": [f"Of these training points, {percent(wrong)} are wrong.", about],
            "feedback": feedback,
        }


class Softmax(NetworkExercise):
    title = "Softmax scores code words"
    setting = (
        "This small neural network reads the handwritten digits 3, 5 and 8. All its layers but the "
        "last make an embedding $f$, here of two numbers. The last layer has a row of weights for "
        "each class, drawn as an arrow. **Softmax** turns its outputs into probabilities."
    )
    question = "Shrink the whole last layer to a tenth. What happens to the predicted classes?"
    choices = ("None of them changes", "A few of them change", "They become guesses")
    right_choice = 0
    task = "Set the **Size of the last layer** to 10%."
    formula = r"p(c \mid x) \propto \exp\big(t_c \cdot f(x) + b_c\big)"
    headings = ("The last layer's rows", "How sure the network is")
    _HELP = "Every weight and bias of the last layer is multiplied by this."
    control = slider("Size of the last layer", _HELP, PERCENTAGES, 100, "%")

    def frames(self) -> Iterator[NetworkFrame]:
        run, network = self.run, self.run.networks[STEPS[-1]]
        scores = network.scores(run.X)
        usual = scipy.special.softmax(scores, axis=1).max(axis=1).mean()
        for percentage in PERCENTAGES:
            chances = scipy.special.softmax(scores * percentage / 100, axis=1)
            sure, changed = chances.max(axis=1), np.sum(chances.argmax(1) != scores.argmax(1))
            means = {digit: sure[run.y == digit].mean() for digit in THREE}
            bars = [_bar(str(d), m, f"{m:.0%}", _STYLES[d]["colour"]) for d, m in means.items()]
            finding = (
                f"Of the {len(sure)} predictions, {changed} changed, though the top probability "
                f"went from {usual:.0%} to {sure.mean():.0%} on average. Softmax only says how "
                "sure the network is. The class is the one whose row has the top dot score with "
                "$f(x)$, with a **bias** added. So those rows are code words, and every such "
                "network is this paper's model: it learns $f$ and its code together."
            )
            advice = "The arrows have changed in length. Watch the regions, and go on to 10%."
            is_done, is_usual = percentage == 10, percentage == 100
            feedback = feedback_of(finding) if is_done else feedback_of("", advice * (not is_usual))
            about = "Each bar is the mean top probability for the points of a digit."
            yield self._plane(network, percentage / 100, bars, about, feedback)


class NeuralCollapse(NetworkExercise):
    title = "Training spreads the words"
    setting = (
        "Here is the same network before any training, with random words. Training lowers the log "
        "loss, and also keeps the weights small, as the paper's penalty on the code does. Nothing "
        "tells it where to put the words."
    )
    question = "Train it on, long after every point is right. Where do the three words end up?"
    choices = ("Wherever they happen to be", "At equal angles", "All pointing the same way")
    right_choice = 1
    task = f"Move the **Steps of training** on to {STEPS[-1]}."
    formula = r"\cos \angle(t_c, t_d) \to -\frac{1}{k - 1}"
    headings = ("The points and the words", "The angles between the words")
    top = 180.0
    control = slider("Steps of training", "Each step moves every weight a little.", STEPS, 0)

    def frames(self) -> Iterator[NetworkFrame]:
        shapes = {step: CodeShape(network.words) for step, network in self.run.networks.items()}
        for step, network in self.run.networks.items():
            pairs = {f"{THREE[a]} and {THREE[b]}": shapes[step].angles[a, b] for a, b in _PAIRS}
            bars = [_bar(name, angle, f"{angle:.0f}°") for name, angle in pairs.items()]
            feedback = feedback_of(
                "", f"The angles are now {_angles(shapes[step])}. Go on." * bool(step)
            )
            if step == STEPS[-1]:
                feedback = feedback_of(self._finding(shapes[0], shapes[step]))
            about = "They are seen from the words' mean. In a simplex, each would be 120°."
            yield self._plane(network, 1, bars, about, feedback)

    def _finding(self, first: CodeShape, last: CodeShape) -> str:
        before, after = (self._tightness(self.run.networks[step]) for step in (0, STEPS[-1]))
        return (
            f"The angles went from {_angles(first)} to {_angles(last)}, which is all but a "
            "simplex. The points gathered too: their mean cosine with their own word rose from "
            f"{before:z.2f} to {after:.2f}. The log loss always wants wider margins, and the "
            "penalty wants short words, and equal angles give the most margin for the length. "
            "This is called **neural collapse**. It needs a flexible $f$ and classes of like size. "
            "Large networks often stop well short of it, and their words still show which classes "
            "are alike."
        )

    def _tightness(self, network: Network) -> float:
        embedded, words = network.embed(self.run.X), network.words - network.words.mean(axis=0)
        cosines = 1 - scipy.spatial.distance.cdist(
            embedded - embedded.mean(axis=0), words, "cosine"
        )
        return float(cosines[self.run.y[:, None] == THREE].mean())


_PAIRS = tuple(combinations(range(len(THREE)), 2))


def _angles(shape: CodeShape) -> str:
    return "{:.0f}°, {:.0f}° and {:.0f}°".format(*(shape.angles[pair] for pair in _PAIRS))


def _told(like: Sequence[int]) -> str:
    return " and ".join(f"{'an' if digit == 8 else 'a'} {digit}" for digit in like) or "nothing"


class Described(NetworkExercise):
    title = "A word from a description"
    setting = (
        "This network has learned the digits 0 to 8, and has never seen a 9. A class needs only a "
        "word, though, and no new layers. If a 9 is **like** two other digits, let its word point "
        "between theirs, and be as long as words usually are. All these points were held out."
    )
    question = "With a good description, how many of the 9s will it recognise?"
    choices = ("None, without examples", "About a tenth, as by chance", "About half")
    right_choice = 2
    task = "Under **A 9 is like**, try several descriptions, and then “a 3 and an 8”."
    formula = r"t_9 \propto t_3 + t_8"
    headings = ("The 9's score and the best other", "Each digit's recall")
    _HELP = "The new word points between the words of these two digits."
    control = choice("A 9 is like", _HELP, dict(enumerate(map(_told, DESCRIPTIONS))), 0)

    @property
    def run(self) -> DigitRun:
        return digit_run(tuple(range(HIDDEN)), 16, (400,), self.seed)

    def frames(self) -> Iterator[NetworkFrame]:
        run, (network,) = self.run, self.run.networks.values()
        scores, y, is_hidden = network.scores(run.X_test), run.y_test, run.y_test == HIDDEN
        others: ClassStyle = {"name": "another digit", "colour": NEUTRAL, "marker": "circle"}
        alone = np.mean((scores.argmax(axis=1) == y)[~is_hidden])
        for like in DESCRIPTIONS:
            word = network.words[[*like]].sum(axis=0)
            word *= np.linalg.norm(network.words, axis=1).mean() / (np.linalg.norm(word) or 1)
            new = network.embed(run.X_test) @ word + network.bias.mean()
            answers = np.c_[scores, new].argmax(axis=1)
            is_right = answers == y
            found, rest = is_right[is_hidden].mean(), is_right[~is_hidden].mean()
            recalls = {digit: is_right[y == digit].mean() for digit in range(HIDDEN + 1)}
            bars = [_bar(str(digit), one, f"{100 * one:.0f}") for digit, one in recalls.items()]
            bars[HIDDEN]["colour"] = _STYLES[HIDDEN]["colour"]
            claims = Claims.of(str(HIDDEN), answers.astype(str), y.astype(str), np.arange(len(y)))
            finding = (
                f"It recognises {percent(found)} of the 9s, with no example and no training. "
                f"{price_of(claims)} Of the other digits, {percent(rest)} are right, against "
                f"{percent(alone)} before. The strokes that a 9 shares with a 3 and an 8 send "
                "$f(x)$ between their words. This was the best of the descriptions on offer. "
                "**Zero-shot** models such as CLIP do this at scale: a second network turns any "
                "description into a word."
            )
            advice = (
                f"With {_told(like)}, it recognises {percent(found)} of the 9s. "
                f"{price_of(claims)} Try another."
            )
            is_done, places = like == DESCRIPTIONS[-1], np.c_[scores.max(axis=1), new].round(3)
            yield {
                "groups": [
                    {"style": others, "xy": places[~is_hidden].ravel().tolist()},
                    {"style": _STYLES[HIDDEN], "xy": places[is_hidden].ravel().tolist()},
                ],
                "regions": [others, _STYLES[HIDDEN]],
                "words": np.eye(2).tolist(),
                "bias": [0.0, 0.0],
                "drawsWords": False,
                "axes": ["best other score", "score of 9"],
                "bars": bars,
                "captions": [
                    "The coloured points are the 9s. A point above the line is taken for a 9.",
                    "Each bar is the percentage of a digit's held-out points that are right.",
                ],
                "feedback": feedback_of(finding * is_done, advice * (bool(like) and not is_done)),
            }


CHAPTER = Chapter("Networks", "Your network has a code", (Softmax, NeuralCollapse, Described))
