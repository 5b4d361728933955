"""Where each equation and figure of the paper is found, in the app and in the code."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class PaperPart:
    """`code` is a file of the package and a name in it."""

    part: str
    says: str
    app: str
    code: str


PAPER_PARTS = [
    PaperPart(
        "Section 2",
        "Output codes, decoded by Hamming distance",
        "Lesson 1; Code geometry, Correcting errors",
        "estimators/classic.py ClassicCodeClassifier",
    ),
    PaperPart(
        "(1)",
        r"Two classes: $y_i f(x_i) \ge 1 - \xi_i$, a code of length 1",
        "Playground, with 2 classes and code length 1",
        "solver/preferences.py multiclass_preferences",
    ),
    PaperPart(
        "(2)",
        r"The margin, $\min_{c \ne y} d(t_c, f) - d(t_y, f)$",
        "Lesson 2; Playground, Show the maths",
        "solver/model.py margins",
    ),
    PaperPart(
        "(3)",
        r"Least size plus $C \sum \xi$, with every margin $\ge 1 - \xi_i$",
        "Playground, the timeline",
        "solver/problem.py Problem",
    ),
    PaperPart(
        "Section 2.1",
        r"The $\nu$ form, which learns the margin",
        "Compare, Penalty",
        "solver/master.py Master",
    ),
    PaperPart(
        "Lemma 1",
        "Only quadratic distances keep the margin's constraint convex",
        "Lesson 2; Code geometry, Lemma 1",
        "solver/distances.py Mahalanobis",
    ),
    PaperPart(
        "(4)",
        r"Squared distances, whose differences are linear in $f$",
        "Playground, More, Score of a class",
        "solver/distances.py Distance",
    ),
    PaperPart(
        "Section 2.2",
        "Prior knowledge of the classes can enter through the code",
        "Lesson 6; Missing class, Real data",
        "relations/prior.py CodePrior",
    ),
    PaperPart(
        "Section 2.3",
        "Special cases: the identity code, and the code alone",
        "Compare, Methods",
        "estimators/code_only.py CodeOnlyClassifier",
    ),
    PaperPart(
        "Figure 1",
        "The words' layout can mirror how the classes relate, if $f$ is simple",
        "Lessons 4 and 8; Playground, with the data Neighbours",
        "datasets/toys.py TOYS",
    ),
    PaperPart(
        "Section 2.4",
        r"Alternating between $f$ and $T$; turning both changes nothing",
        "Lessons 4 and 7; Code geometry, Turning",
        "solver/alternation.py alternate",
    ),
    PaperPart(
        "(5)",
        r"The code step, $\min_T \sum \lVert t_c \rVert^2 + C \sum \xi_i$",
        "Lesson 4; Playground, Move the code words",
        "solver/code_step.py code_step",
    ),
    PaperPart(
        "Initialization",
        "Random words, their union bound, and packings",
        "Code geometry, Random codes",
        "codes/chance.py union_bound",
    ),
    PaperPart(
        "(6)",
        r"The embedding step, $\min_\alpha \sum \alpha_j + C \sum \xi_i$",
        "Lesson 3; Playground, Learn the embedding",
        "solver/embedding_step.py embedding_step",
    ),
    PaperPart(
        "(7)",
        "Its dual: no weak learner may have an edge above 1",
        "Lesson 3; Playground, Show the maths",
        "solver/master.py Master",
    ),
    PaperPart(
        "(8)",
        r"The best weak learner, $\max_{h, u} \sum_i h(x_i)\, M_i \cdot u$",
        "Lesson 3; Playground, View",
        "solver/pricing.py Pricer",
    ),
    PaperPart(
        "Section 4.1",
        "Glass and iris, against a tree and an SVM",
        "Compare, The paper's experiment",
        "evaluation/experiments/section_4_1.py CLAIMS",
    ),
    PaperPart(
        "(9)",
        "Relevant classes over irrelevant ones, and in order among themselves",
        "Lesson 6; Missing class, One point",
        "solver/graded.py graded_preferences",
    ),
    PaperPart(
        "Figure 2",
        "A class with no training points wins a region",
        "Lesson 6; Missing class",
        "datasets/missing.py MissingToy",
    ),
    PaperPart(
        "Section 4.2",
        "Ordinal regression: one dimension, and preferences between pairs of rows",
        "In the library only",
        "estimators/ordinal.py PolycodeOrdinalRegressor",
    ),
]


def paper_map_text() -> str:
    lines = [
        "G. Rätsch, A. J. Smola and S. Mika, “Adapting Codes and Embeddings for Polychotomies”, "
        "*Advances in Neural Information Processing Systems* 15 (NIPS 2002), pages 529–536. The "
        "formulas are in our notation.\n",
        "| In the paper | What it says | In the app | In `polycode/` |",
        "|---|---|---|---|",
    ]
    for entry in PAPER_PARTS:
        file, name = entry.code.split()
        lines.append(f"| **{entry.part}** | {entry.says} | {entry.app} | `{name}` in {file} |")
    return "\n".join(lines)
