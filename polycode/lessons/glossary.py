"""The words that the app uses."""

from __future__ import annotations

# Each with the lesson that shows it.
TERMS = {
    "Alternation": (
        "This is the paper's solver. It learns the embedding and moves the code words in turn, "
        "and the two turns make a round.",
        4,
    ),
    "Cell": (
        "A word's cell is the part of code space in which it wins. With dot scores it is a cone, "
        "and with Euclidean ones it holds the places nearest to the word.",
        2,
    ),
    "Code book, $T$": (
        "This is the table of all $k$ code words, with one in each row.",
        1,
    ),
    "Code length, $l$": (
        "This is how many numbers a word has, and so how many dimensions code space has.",
        5,
    ),
    "Code space": (
        "The code words lie in this space, and the embedding carries the points into it.",
        2,
    ),
    "Code step": (
        "This turn moves the words to lower the cost, while $f$ stays fixed. It is a quadratic "
        "program.",
        4,
    ),
    "Code word, $t$": (
        "A code word is the place that stands for a class in code space. The paper also calls it "
        "a class centre.",
        1,
    ),
    "Collapse": (
        "The embedding collapses when the best $f$ for the words is 0 or constant, so that "
        "nothing is learned.",
        7,
    ),
    "Column generation": (
        "This solves a linear program with very many variables, or columns, by adding only those "
        "that would lower its value. Here a column is a weak learner with its direction.",
        3,
    ),
    "Convex": (
        "A function is convex if it never rises above the straight line between two of its "
        "points. It then has no false minima.",
        2,
    ),
    "Cost, $J$": (
        r"The solver lowers this objective. It adds the size of $f$, the size of the words, and "
        r"the slack: $\sum \alpha + \sum \lVert t \rVert^2 + C \sum \xi$.",
        3,
    ),
    "Direction, $u$": (
        "A weak learner pushes points this way in code space. The direction has length 1.",
        3,
    ),
    r"Dual weight, $\gamma$": (
        "This says how fast the cost would fall if a point were asked for a little less margin. "
        "It is 0 for points that are safely right.",
        3,
    ),
    "Edge": (
        r"A weak learner's edge is the slack that each unit of its weight $\alpha$ would save. "
        r"With an edge above 1, it pays for itself.",
        3,
    ),
    "Embedding, $f$": (
        "This learned map carries the data into code space. It is a weighted sum of weak learners.",
        2,
    ),
    "Embedding step": (
        "This turn finds the best $f$, while the words stay fixed. It is a linear program.",
        3,
    ),
    "Grade": (
        "A grade says how relevant a class is to a point. 0 means irrelevant, and higher is "
        "better.",
        6,
    ),
    "Hamming distance": (
        "This counts the places in which two binary words differ.",
        1,
    ),
    "Held-out points": (
        "These test points are never used for fitting, so their error says how a model does on "
        "new data. They are drawn hollow.",
        5,
    ),
    "Joint descent": (
        "This is our second solver. It rounds off the corners of the slack, and moves the words "
        "and $f$ together.",
        7,
    ),
    "Map of the classes": (
        "This is a picture in which similar classes have close words. It is laid out from the "
        "data, and need not be the code that a model predicts with.",
        8,
    ),
    "Margin": (
        "A point's margin is its own class's score less the best other score. Above 0 the point "
        "is right, and from 1 on it pays nothing.",
        2,
    ),
    "Penalty, $C$": (
        "This is the price of one unit of slack. A large penalty fits the training points closely.",
        3,
    ),
    "Point": (
        "A point is one example. In a table, it is a row.",
        2,
    ),
    "Preference": (
        "A preference asks that, for one point, one class outscore another by some margin. "
        "Labels, grades and rankings all become preferences.",
        6,
    ),
    "Pull, $M$": (
        "A point pulls $f(x)$ towards its own word and away from its rivals' words, as strongly "
        "as its dual weights say.",
        3,
    ),
    "Recall": (
        "A class's recall is the share of its test points that it wins.",
        6,
    ),
    "Score": (
        r"A score says how well $f(x)$ matches a word, and the top score wins. It is $t \cdot "
        r"f(x)$, or minus their squared distance.",
        2,
    ),
    "Simplex": (
        "In a simplex, all words are equally far apart, like the corners of a triangle or a "
        "tetrahedron. It needs length $k - 1$.",
        5,
    ),
    r"Slack, $\xi$": (
        "This is how far a point falls short of the margin that is asked of it.",
        2,
    ),
    "Stall": (
        "The alternation stalls when neither turn can lower the cost, although moving both at "
        "once may.",
        7,
    ),
    "Weak learner, $h$": (
        "This is a simple function with one output, such as a threshold, a bump or a small tree. "
        "The paper calls it a hypothesis. Any two-class learner that takes weighted points can "
        "find one.",
        3,
    ),
}


def glossary_text() -> str:
    return "\n\n".join(
        f"**{term}**  \n{meaning} *See\u00a0lesson\u00a0{lesson}.*"
        for term, (meaning, lesson) in TERMS.items()
    )
