"""Every message between the server and the stage in the browser.

`make lint` writes these types to `web/core/messages.js`, and checks the browser's scripts against
them. Text that is called packed is a little-endian array in base64.
"""

from typing import Literal, NotRequired

# Before Python 3.12, only this one can be checked by pydantic.
from typing_extensions import TypedDict

Words = list[list[float]]
# How far the cursor should run by itself: to the next step of that kind, about as far as the user
# had come before ("resume"), or nowhere.
Until = Literal["", "embedding", "code", "stopped", "resume"]
RivalName = Literal["one-vs-rest", "one-vs-one", "softmax"]
ControlKind = Literal["switch", "list", "slider"]


class Edit(TypedDict):
    """A command applies at a step. With `solve`, f is then solved again."""

    branch: int | None
    node: int | None
    solve: bool


class PlainCommand(Edit):
    """A "mark" is a step to which Undo will come back."""

    type: Literal[
        "code step",
        "refine",
        "scramble",
        "add class",
        "mark",
        "undo",
        "redo",
        "save",
        "export",
        "link",
    ]


class ClassCommand(Edit):
    type: Literal["pin", "remove class"]
    label: int


class MoveCommand(Edit):
    type: Literal["move"]
    label: int
    words: Words


class Box(TypedDict):
    low: list[float]
    high: list[float]


class BrushCommand(Edit):
    type: Literal["paint", "erase"]
    label: int
    points: list[list[float]]
    radii: list[float]
    view: Box


class RenameCommand(Edit):
    type: Literal["rename"]
    label: int
    name: str


class OpenCommand(Edit):
    """A scene file, with one character for each byte."""

    type: Literal["open"]
    bytes: str


class FigureOptions(TypedDict):
    """The arguments of `polycode.plot.plot_step`."""

    panels: list[str]
    of: str | None
    coordinate: int
    size: list[int]
    dark: bool
    duals: bool
    bend: bool
    revealed: bool
    caption: str


class FigureCommand(Edit):
    """Draw the step on show, or send the file from which Python draws it."""

    type: Literal["figure", "save step"]
    options: NotRequired[FigureOptions]
    rival: NotRequired[RivalName]


class SettingsCommand(Edit):
    type: Literal["settings"]
    values: dict[str, object]


class LookMessage(TypedDict):
    """How the user has chosen to look at a step. `web/core/part.js` describes these."""

    show: str
    duals: bool
    bend: bool
    revealed: bool
    panel: str
    rival: NotRequired[RivalName]


class SlideCommand(Edit):
    """Add the step on show to the user's lesson."""

    type: Literal["slide"]
    look: LookMessage
    showsMaths: bool


Command = (
    PlainCommand
    | ClassCommand
    | MoveCommand
    | BrushCommand
    | RenameCommand
    | OpenCommand
    | FigureCommand
    | SettingsCommand
    | SlideCommand
)


class HeldWords(TypedDict):
    """The code as the hand has it now, in a drag that began at the `node`."""

    node: int
    words: Words


class Request(TypedDict):
    """What the user did, the newest step that the browser has, its cursor, and what it wants."""

    commands: list[Command]
    view: str | None
    have: int | None
    branch: int | None
    node: int | None
    # The user waits for the steps, or only for the embedding, or they are solved in advance.
    solve: bool | Literal["embedding", "ahead"]
    held: NotRequired[HeldWords]
    rival: NotRequired[RivalName]


class GotoEvent(TypedDict):
    """With a `pace`, the way is played and not jumped. It may end at a `column`."""

    type: Literal["goto"]
    branch: int
    node: int | None
    until: Until
    pace: NotRequired[str]
    column: NotRequired[int | None]


class NoticeEvent(TypedDict):
    type: Literal["message"]
    text: str


class LinkEvent(TypedDict):
    """The query that opens the step on show, or null if no link can."""

    type: Literal["link"]
    query: str | None
    note: str


class FileEvent(TypedDict):
    """A download, in base64."""

    type: Literal["file"]
    name: str
    content: str


class SelectEvent(TypedDict):
    type: Literal["select"]
    label: int


class FigureEvent(TypedDict):
    """Plotly's JSON, and the lines that make the same figure."""

    type: Literal["figure"]
    figure: str
    python: str


StageEvent = GotoEvent | NoticeEvent | LinkEvent | FileEvent | SelectEvent | FigureEvent


class FieldInfo(TypedDict):
    """On the grid, a field's values are whole multiples of its `unit`."""

    id: int
    unit: float
    name: str


class Fields(TypedDict):
    """`samples` is deflated. For each field it has float32 on the rows, then int16 on the grid."""

    fields: list[FieldInfo]
    samples: str


class Evidence(TypedDict):
    """The hypothesis that a search found. `duals` and `targets` are packed, one byte a row."""

    field: int
    direction: list[float]
    edge: float
    duals: str
    targets: str
    weighted: int


class Terms(TypedDict):
    """The heaviest of the `count` weak learners of a model whose fields are f's coordinates."""

    fields: list[int]
    weights: str
    count: int


class StepMessage(TypedDict):
    """f is the sum of the `fields`, each times its row of the packed `weights`."""

    id: int
    parent: int | None
    kind: str
    edit: str
    round: int
    column: int
    pins: list[int]
    reason: str | None
    objective: list[float]
    code: Words
    fields: list[int]
    weights: str
    sentence: str
    evidence: NotRequired[Evidence]
    terms: NotRequired[Terms]
    # The least J for these words, where that is proven, and the smoothing of a joint pass.
    bound: float | None
    smoothing: float | None


class HeldStep(Fields):
    """f for the held words. Until it `isSettled`, asking again would improve it."""

    step: StepMessage
    isSettled: bool


class RivalMessage(TypedDict):
    """A classic method's answers: `predicted` on the rows, and the other arrays on the grid."""

    name: RivalName
    learner: str
    predicted: str
    winners: str
    leads: str
    doubts: dict[str, str]
    silent: list[int]


class BranchMessage(TypedDict):
    """A branch that is `done` will get no more steps, whether or not its solver has stopped."""

    id: int
    label: str
    tip: int
    done: bool
    error: str


class ClassStyle(TypedDict):
    name: str
    colour: str
    marker: str


class ModelMessage(Fields):
    """A model that is no step of the run."""

    code: Words
    weights: str


class PreferenceArrays(TypedDict):
    """Packed, with an item for each preference. `cost` has one for each group of them."""

    row: str
    better: str
    worse: str
    group: str
    margin: str
    cost: str


class ToyMessage(TypedDict):
    """Figure 2's generator. A centre's coordinates stay within the `range`."""

    centres: list[list[float]]
    missing: list[int]
    radius: float
    range: list[float]


class SetupMessage(TypedDict):
    """What is fixed for a run. `labels`, `heldOut`, `costs` and `positions` are packed."""

    classes: list[ClassStyle]
    labels: str
    heldOut: str
    costs: str
    positions: str
    box: Box
    focus: Box
    units: list[float]
    grid: list[int]
    titles: list[str]
    note: str
    length: int
    distance: str
    norm: str
    penalty: float
    tolerance: float
    caption: str
    codeAxes: list[list[float]] | None
    paintable: bool
    canLearn: bool
    learnCode: bool
    rescales: bool
    follows: bool
    learner: str
    grades: NotRequired[list[list[float | None]]]
    preferences: NotRequired[PreferenceArrays]
    toy: NotRequired[ToyMessage]
    ungraded: NotRequired[ModelMessage]
    bayes: NotRequired[dict[str, float | None]]


class Cursor(TypedDict):
    branch: int
    node: int


class ModeMessage(TypedDict):
    """What a lesson, a presentation or a notebook asks. `hidden` names parts by `data-part`."""

    hidden: list[str]
    isLesson: bool
    presenting: bool
    resolves: bool
    showsMaths: bool
    inNotebook: bool
    look: LookMessage | None


class ChoiceMessage(TypedDict):
    value: str | float | bool
    title: str


class ControlMessage(TypedDict):
    """A setting, for a host that has no Streamlit to draw it. `chosen` is a place in `choices`."""

    name: str
    label: str
    help: str
    kind: ControlKind
    choices: list[ChoiceMessage]
    chosen: int


class Reply(Fields):
    """Whatever the browser lacks. A browser that has nothing of this view also gets the `setup`."""

    layout: str
    view: str
    setup: NotRequired[SetupMessage]
    cursor: Cursor
    nodes: list[StepMessage]
    branches: list[BranchMessage]
    events: list[StageEvent]
    canUndo: bool
    canRedo: bool
    held: NotRequired[HeldStep]
    rivals: NotRequired[list[RivalMessage]]
    # The share that is done of the rival that was asked for.
    rivalProgress: NotRequired[float]


class RecordedRun(TypedDict):
    """A run that was solved beforehand. It opens at the reply's cursor.

    Later steps are held back until they are asked for, and so is the `refined` branch.
    """

    reply: Reply
    refined: int | None
