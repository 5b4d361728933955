"""The words that the app uses."""

from __future__ import annotations

# Each with the lesson that shows it.
TERMS = {
    "Alternation": (
        "The paper's solver: an embedding step and a code step in turn. Each is a half-step, and "
        "the two make a round.",
        4,
    ),
    "Cell": (
        "The part of code space in which one word wins: a cone with dot scores, or a Voronoi "
        "cell with Euclidean ones.",
        2,
    ),
    "Code book, T": ("The k code words, one to a row.", 1),
    "Code length, l": ("How many numbers a word has, and so the dimension of code space.", 5),
    "Code space": ("Where the code words lie, and where f carries the rows.", 2),
    "Code step": ("Moving the words to lower J, with f fixed. It is a quadratic program.", 4),
    "Code word, t": (
        "The point that stands for a class in code space. The paper also calls it a class centre.",
        1,
    ),
    "Collapse": ("The best f for the words is 0 or constant, so that nothing is learned.", 7),
    "Column": (
        "One term α u h(x) of f, and one variable of the embedding step's linear program.",
        3,
    ),
    "Column generation": (
        "Solving a linear program with very many variables by adding only those that would lower "
        "its value.",
        3,
    ),
    "Convex": (
        "Of a function: never above the straight line between two of its points, so that every "
        "local minimum is the least.",
        2,
    ),
    "Direction, u": (
        "The way in which a column pushes rows in code space. Its length is 1.",
        3,
    ),
    "Dual weight, γ": (
        "How much J would fall, per unit, if a row were asked for a little less margin. It is 0 "
        "for rows that are safely right.",
        3,
    ),
    "Edge": (
        "What a column would save in slack, per unit of its weight α. It pays for itself above 1.",
        3,
    ),
    "Embedding, f": (
        "The learned map from input space to code space: a weighted sum of columns.",
        2,
    ),
    "Embedding step": ("Finding the best f, with the words fixed. It is a linear program.", 3),
    "Grade": ("How relevant a class is to a row. 0 is irrelevant, and higher is better.", 6),
    "Hamming distance": ("The number of places in which two binary words differ.", 1),
    "Held-out rows": (
        "Rows that are never used for fitting, so that their error says how a model does on new "
        "data. They are drawn hollow.",
        5,
    ),
    "Hypothesis, h": (
        "A simple function of x with one output, such as a threshold, a bump or a small tree.",
        3,
    ),
    "Joint descent": (
        "Our second solver. It rounds off the slack's kinks, and moves the words and f together.",
        7,
    ),
    "Margin": (
        "A row's own score less the best other score. Above 0 the row is right, and from 1 it "
        "pays nothing.",
        2,
    ),
    "Objective, J": (
        "What the solver lowers: Σα + Σ‖t‖² + C Σξ, the size of f, the size of the words, and "
        "the slack.",
        3,
    ),
    "Penalty, C": ("The price of one unit of slack. A large C fits the training rows closely.", 3),
    "Preference": (
        "A demand that, for one row, one class outscore another by some margin. Labels, grades "
        "and rankings all become preferences.",
        6,
    ),
    "Pull, M": (
        "The way in which a row would like its f(x) to move: towards its own word and away from "
        "its rivals', times its dual weights.",
        3,
    ),
    "Recall": ("The share of a class's test rows that it wins.", 6),
    "Row": ("One example: a line of the data table, and a dot in the pictures.", 2),
    "Score": (
        "How well f(x) matches a word: t · f, or minus their squared distance. The top score wins.",
        2,
    ),
    "Simplex": (
        "k words of length k − 1, all equally far apart: a triangle, a tetrahedron, and so on.",
        5,
    ),
    "Slack, ξ": ("How far a row falls short of the margin that is asked of it.", 2),
    "Stall": ("Neither half-step can lower J, although moving both at once may.", 7),
    "Weak learner": (
        "Any two-class learner that takes weighted rows. It supplies the next hypothesis.",
        3,
    ),
}
