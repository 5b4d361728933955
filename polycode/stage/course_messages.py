"""The messages about a lesson, in the app and on an exported website.

Text that is called HTML comes from `lessons/markdown.py`, and so is safe to show.
"""

from typing import Literal

from typing_extensions import TypedDict

from polycode.stage.map_messages import MapMessage, UnseenMessage
from polycode.stage.messages import (
    ClassStyle,
    ControlMessage,
    ModeMessage,
    RecordedRun,
    Reply,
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


class Decoding(TypedDict):
    tone: Literal["right", "tie", "wrong"]
    text: str


class BoardRow(TypedDict):
    name: str
    colour: str
    word: list[float]


class BoardMessage(TypedDict):
    """A word that was `sent`, and the words that it is compared with. Long ones are left out."""

    sent: list[float]
    flipped: list[int]
    decoding: Decoding
    rows: list[BoardRow]


class BitState(TypedDict):
    decoding: Decoding
    feedback: Feedback


class BitsScene(TypedDict):
    """A state's place has a binary 1 for each flipped bit."""

    kind: Literal["bits"]
    board: BoardMessage
    states: list[BitState]
    demonstration: int


class LemmaScene(TypedDict):
    """Each distance that fails has a finding, in which the browser fills in `{excess}`."""

    kind: Literal["lemma"]
    feedback: dict[str, Feedback]
    demonstration: str


class PairScene(TypedDict):
    """Two pictures that follow the `controls`. The `demonstration` has a choice for each."""

    controls: list[ControlMessage]
    demonstration: list[int]


class TurningScene(PairScene):
    """The controls give the angle, and whether the points turn too.

    A turn of `least` degrees does the task. The browser fills in its own measurements.
    """

    kind: Literal["turning"]
    classes: list[ClassStyle]
    words: Words
    points: list[list[float]]
    labels: list[int]
    distance: str
    least: int
    feedback: Feedback


class ChanceCase(TypedDict):
    """The chance that two random words lie within each of the `degrees`, and its `bound`.

    Those reach a half at the angles `typical` and `promised`.
    """

    degrees: list[float]
    simulated: list[float]
    bound: list[float]
    typical: float
    promised: float
    packed: float
    feedback: Feedback


class ChanceScene(PairScene):
    """The `controls` choose k, l, and which of them varies. `cases` are named "k l"."""

    kind: Literal["chance"]
    cases: dict[str, ChanceCase]


class PointGroup(TypedDict):
    style: ClassStyle
    xy: list[float]


class Bar(TypedDict):
    name: str
    value: float
    text: str
    colour: str


class NetworkFrame(TypedDict):
    """Points in a plane, which the `words` and their `bias` part into `regions`, and some bars."""

    groups: list[PointGroup]
    regions: list[ClassStyle]
    words: Words
    bias: list[float]
    drawsWords: bool
    axes: list[str]
    bars: list[Bar]
    captions: list[str]
    feedback: Feedback


class NetworkScene(PairScene):
    """It has a frame for each choice of its one control. No bar is higher than `top`."""

    kind: Literal["network"]
    headings: list[str]
    top: float
    frames: list[NetworkFrame]


class LessonRun(RecordedRun):
    """`feedback` is for the steps that have any, by their ids."""

    feedback: dict[str, Feedback]


class BandMessage(TypedDict):
    """The task of dragging two words together. The browser fills in its own measurements."""

    feedback: Feedback
    demonstration: Words


class StageScene(TypedDict):
    """`runs` names a part of the website for each choice of the `control`, or just one.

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


class LiveStageScene(TypedDict):
    kind: Literal["liveStage"]
    layout: str
    mode: ModeMessage
    control: ControlMessage | None


class LiveStageReply(TypedDict):
    reply: Reply
    feedback: Feedback
    control: ControlMessage | None


class LiveMapScene(TypedDict):
    kind: Literal["liveMap"]


class LiveMapReply(TypedDict):
    chart: UnseenMessage
    feedback: Feedback


SceneMessage = (
    BitsScene
    | LemmaScene
    | TurningScene
    | ChanceScene
    | NetworkScene
    | MapScene
    | UnseenScene
    | StageScene
    | LiveStageScene
    | LiveMapScene
)


class SlideMessage(TypedDict):
    """Progress is kept under its `key`. If it `plays`, going forward first plays its run.

    `scene` changes whenever the picture must be opened anew. On a website it names a part.
    """

    id: str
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


class LessonMessage(TypedDict):
    """`lead` is HTML."""

    id: str
    title: str
    lead: str
    slides: list[SlideMessage]
    references: list[ReferenceMessage]


class Attempt(TypedDict):
    """What lasts of a reader's work on a slide. The `explanation` is an exercise's, in HTML."""

    prediction: int | None
    isDone: bool
    explanation: str


class NewsRequest(TypedDict):
    """`version` is that of the lesson which the browser has."""

    type: Literal["news"]
    version: str


class LessonNews(TypedDict):
    """The browser goes to the `place` once for each `move`."""

    version: str
    lesson: LessonMessage | None
    move: str
    place: int
    attempts: dict[str, Attempt]


class TurnRequest(TypedDict):
    """The reader has turned to the page with that `link`, since the server's last `move`."""

    type: Literal["turn"]
    link: str
    move: str


class KeepRequest(TypedDict):
    """The `changes` are to an `Attempt`."""

    type: Literal["keep"]
    key: str
    changes: dict[str, object]


class SceneRequest(TypedDict):
    """Each `attempt` at a slide has a picture of its own. `content` is for that picture."""

    type: Literal["open", "ask", "demonstrate", "leave"]
    slide: str
    attempt: str
    content: object


class OpenedScene(TypedDict):
    """If it `isResumed`, the server has kept the picture as the reader left it."""

    scene: SceneMessage
    isResumed: bool
    fullPage: str


LessonRequest = NewsRequest | TurnRequest | KeepRequest | SceneRequest
