"""The messages of the maps of the classes, which are checked and packed as the stage's are."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from polycode.stage.messages import ClassStyle


class MapClass(ClassStyle):
    """`count` of its rows were held out, and `right` of those got one of their own classes.

    `support` is for it and the class that is `nearest` on the map. A second model got
    `secondRight` of them right.
    """

    word: list[float]
    count: int
    right: int
    nearest: int
    support: float
    traits: list[str]
    usual: list[str]
    secondRight: NotRequired[int]


class MapFamily(TypedDict):
    name: str
    colour: str
    members: list[int]


class MapChange(TypedDict):
    """A second model's `counts`, and the mistakes that it mends and makes.

    The change is `clear` if chance would hardly give it.
    """

    counts: list[float]
    mended: int
    made: int
    clear: bool
    inseparable: bool


class MapLink(TypedDict):
    """Two confused classes. `counts` are the first's rows taken for the second, and back.

    On the map of a code it is two near words, with the `angle` between them in degrees.
    """

    classes: list[int]
    counts: list[float]
    support: float
    torn: bool
    inseparable: NotRequired[bool]
    change: NotRequired[MapChange]
    angle: NotRequired[float]


class MapNeighbour(TypedDict):
    """A training row. Only images have their `cells`."""

    name: str
    own: list[int]
    cells: list[float | str | None]


class MapRow(TypedDict):
    """`miss` is how far its own class's score lies below the top. `tipped` are columns.

    `doubt` is how likely its label is to be wrong. `chances` has a class and its probability, for
    the likeliest classes and for its own. A second model answered `second`, which is `secondAt`.
    """

    name: str
    ids: list[float | str | None]
    cells: list[float | str | None]
    at: list[float]
    drawn: bool
    own: list[int]
    predicted: int
    rival: int
    miss: float
    tipped: list[int]
    shares: list[float]
    nearest: list[MapNeighbour]
    doubt: NotRequired[float]
    chances: NotRequired[list[list[float]]]
    second: NotRequired[int]
    secondAt: NotRequired[list[float]]


class MapRest(TypedDict):
    """More rows, with a list for each key of `MapRow`. Their cells are those of these `columns`."""

    columns: list[int]
    name: list[str]
    ids: list[list[float | str | None]]
    cells: list[list[float | str | None]]
    at: list[list[float]]
    own: list[list[int]]
    predicted: list[int]
    doubt: list[float]
    chances: NotRequired[list[list[list[float]]]]
    second: NotRequired[list[int]]
    secondAt: NotRequired[list[list[float]]]


class MapMessage(TypedDict):
    """The map of the classes. `order` is that of the confusion matrix, and `side` an image's.

    A map with no `source` is of a model that polycode fitted. `models` names two that are compared.
    Lesson files hold this message without its `rest`, so a new key must not be required.
    """

    id: str
    classes: list[MapClass]
    links: list[MapLink]
    order: list[int]
    rows: list[MapRow]
    idColumns: list[str]
    columns: list[str]
    side: int
    graded: NotRequired[bool]
    holds: float
    trust: list[str]
    caption: str
    source: NotRequired[Literal["labels", "probabilities", "code"]]
    families: NotRequired[list[MapFamily]]
    rest: NotRequired[MapRest]
    models: NotRequired[list[str]]


class MapRequest(TypedDict):
    """For the map itself, or to keep it as a slide with these classes `chosen`."""

    type: Literal["chart", "slide"]
    chosen: NotRequired[list[int]]


class UnseenRow(TypedDict):
    """It `isStray` if it is like no class. If the user is `asked` about it, it has a number."""

    at: list[float]
    own: list[int]
    predicted: int
    isStray: NotRequired[bool]
    asked: NotRequired[int]


class UnseenClass(ClassStyle):
    word: list[float]
    count: int
    isUnseen: bool


class UnseenMessage(TypedDict):
    """A map on which the word of the class `target`, which has no rows, can be dragged.

    With a `target` of -1 there is none. `start` is where that word was before it learned from the
    rows. `fit` changes when the other words do. Lesson files hold this message, with an empty
    `answers`.
    """

    fit: str
    answers: NotRequired[str]
    classes: list[UnseenClass]
    rows: list[UnseenRow]
    target: int
    start: NotRequired[list[float]]
    caption: str


class WordDrop(TypedDict):
    fit: str
    at: list[float]
