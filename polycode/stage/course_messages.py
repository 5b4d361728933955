"""What the browser is told of a slide, or of a course that has no server.

Text that is called HTML comes from `lessons/markdown.py`, and so is safe to show.
"""

from typing import Literal

from typing_extensions import TypedDict

from polycode.stage.messages import (
    ClassStyle,
    ControlMessage,
    MapMessage,
    ModeMessage,
    RecordedRun,
    UnseenMessage,
    Words,
)


class QuestionMessage(TypedDict):
    """In HTML. A poll has no right `answer`."""

    text: str
    choices: list[str]
    answer: int | None


class CardMessage(TypedDict):
    """The words beside a scene. `caption` and `title` are plain text, and the rest is HTML.

    An exercise has a `task`, and its scene gives the explanation. A slide brings its own.
    """

    caption: str
    title: str
    notes: str
    question: QuestionMessage | None
    task: str
    explanation: str
    formula: str


class Feedback(TypedDict):
    """What an exercise says of one state of its scene, in HTML. Either part can be empty."""

    finding: str
    advice: str


class BitState(TypedDict):
    tone: Literal["right", "tie", "wrong"]
    decoded: str
    verdict: Feedback


class BitsScene(TypedDict):
    """The first word is sent. A state's place has a binary 1 for each flipped bit."""

    kind: Literal["bits"]
    words: Words
    classes: list[ClassStyle]
    caption: str
    states: list[BitState]
    demonstration: int


class LemmaScene(TypedDict):
    """Each distance that fails has a finding, in which the browser fills in `{excess}`."""

    kind: Literal["lemma"]
    findings: dict[str, str]
    demonstration: str


class Judgements(TypedDict):
    """By their ids, the steps that have a verdict, and those that hide other parts than usual."""

    verdicts: dict[str, Feedback]
    hidden: dict[str, list[str]]


class JudgedRun(RecordedRun, Judgements):
    """A run of an exported course."""


class BandMessage(TypedDict):
    """The task of dragging two words together. The browser fills in its own measurements."""

    verdict: Feedback
    demonstration: Words


class StageScene(TypedDict):
    """`runs` names a part of the course for each choice of the `control`, or just one.

    A demonstration takes the `choice`, if there is one. Otherwise it plays, up to any `column`.
    """

    kind: Literal["stage"]
    mode: ModeMessage
    control: ControlMessage | None
    runs: list[str]
    choice: int | None
    pace: str
    column: int | None
    band: BandMessage | None


class MapScene(TypedDict):
    kind: Literal["map"]
    chart: MapMessage
    chosen: list[int]


class SolvedPlace(TypedDict):
    """The map with the new word `at` one place.

    `rows` is packed. It has three int16 for each row: its place in thousandths, and its winner.
    """

    at: list[float]
    rows: str
    headline: str


class UnseenScene(TypedDict):
    """It opens at the first place. An exercise has a verdict for each, and shows the second."""

    kind: Literal["unseen"]
    chart: UnseenMessage
    places: list[SolvedPlace]
    verdicts: list[Feedback]


SceneMessage = BitsScene | LemmaScene | StageScene | MapScene | UnseenScene


class PageMessage(TypedDict):
    """Progress is kept under its `key`. `link` is its address, and `scene` names a part.

    If a slide `plays`, going forward first plays its run.
    """

    key: str
    link: str
    tab: str
    card: CardMessage
    scene: str
    plays: bool


class ReferenceMessage(TypedDict):
    link: str
    tab: str
    html: str


class CourseMessage(TypedDict):
    id: str
    title: str
    lead: str
    pages: list[PageMessage]
    references: list[ReferenceMessage]


class SlideState(TypedDict):
    """A slide's card in the app. The browser sends back the place of a choice."""

    card: CardMessage
    prediction: int | None
    isRevealed: bool
    presenting: bool
