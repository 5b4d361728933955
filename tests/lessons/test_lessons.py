"""Every claim of a lesson, checked on its scene, and on other draws of the same scene."""

import ast
import re
from itertools import combinations
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial import ConvexHull, procrustes
from scipy.spatial.distance import cdist, pdist
from scipy.stats import pearsonr

import polycode
from polycode.app.shell.page import PAGES
from polycode.lessons import (
    code,
    embedding,
    failures,
    margin,
    missing,
    random_codes,
    relations,
    short_codes,
    words,
)
from polycode.lessons.course import COURSE, solved_course
from polycode.plot.palette import class_style
from polycode.scenes.link import read_link
from polycode.solver.steps import StopReason
from polycode.stage.playground import Playground
from tests import oracle
from tests.app.visitor import Cursor

each_draw = pytest.mark.parametrize("seed", range(3))


def follow(exercise, cursor):
    cursor.follow(exercise.session.answer)


def done(kind, seed):
    """The exercise after “Show me”. It must not have counted as done before."""
    exercise, cursor = kind(seed), Cursor()
    follow(exercise, cursor)
    assert not exercise.finding()
    exercise.demonstrate()
    follow(exercise, cursor)
    assert exercise.finding()
    return exercise


def test_the_unheard_vowel_needs_the_right_place():
    exercise = missing.UnheardVowel()
    assert (exercise.finding(), exercise.advice()) == ("", "")
    assert exercise.session.result.recall.missing < 0.25
    exercise.demonstrate()
    result = exercise.session.result
    predicted = result.model.predict(result.fit.X)
    truth = result.task.test.y.iloc[result.task.tested].to_numpy()
    recall = np.mean(predicted[truth == "hood"] == "hood")
    assert recall > 0.5
    assert result.recall.seen < result.seen_recall_alone
    says(exercise, "More than half", f"now wins {100 * recall:.1f}%")


def says(exercise, answer, *phrases):
    assert exercise.choices[exercise.right_choice] == answer
    assert [phrase for phrase in phrases if phrase not in exercise.finding()] == []


def rows_of(exercise, held_out=False):
    rows = exercise.playground.scene.rows
    return rows.X[rows.held_out == held_out], rows.labels[rows.held_out == held_out]


def margins(model, X, y):
    S = oracle.scores(model.embed(X), model.code, model.distance)
    return np.array([s[c] - np.delete(s, c).max() for s, c in zip(S, y, strict=True)])


def error(model, X, y):
    return np.mean(margins(model, X, y) <= 1e-5)


def centres(exercise):
    X, y = rows_of(exercise)
    return np.array([X[y == c].mean(axis=0) for c in np.unique(y)])


def ring_order(points):
    """The classes around the convex hull, from class 0, whichever way round."""
    order = ConvexHull(points).vertices.tolist()
    order = order[order.index(0) :] + order[: order.index(0)]
    return min(order, [0, *order[:0:-1]])


def best_embedding(exercise, H, model):
    y = rows_of(exercise)[1]
    return oracle.embedding_optimum(
        H, oracle.multiclass_tuples(y, len(model.code)), 1.0, model.code
    )


def after_flipping(kind, bits):
    exercise = kind()
    assert not exercise.finding()
    for bit in bits:
        exercise.transmission.toggle(bit)
    book = exercise.transmission.code
    differ = (book != book[0] * np.where(np.isin(range(book.shape[1]), bits), -1, 1)).sum(axis=1)
    return exercise, np.flatnonzero(differ == differ.min()).tolist()


@pytest.mark.parametrize("bit", range(8))
def test_any_one_slip_ties_one_against_the_rest(bit):
    exercise, nearest = after_flipping(words.OneAgainstTheRest, [bit])
    assert nearest[0] == 0 < nearest[1]
    assert {*8 * pdist(exercise.transmission.code, "hamming")} == {2}
    says(exercise, "A ties with another class", f"{len(nearest)} words are", "only 2 bits")


def test_the_shorter_code_survives_any_one_slip_and_no_two():
    for bit in range(7):
        exercise, nearest = after_flipping(words.CorrectingErrors, [bit])
        assert (nearest, exercise.finding()) == ([0], "")
    for bits in combinations(range(7), 2):
        exercise, nearest = after_flipping(words.CorrectingErrors, bits)
        assert len(nearest) > 1
        says(exercise, "One", "took 2 wrong bits", "$d = 4$ bits", "up to 1 wrong bit ")
    book = exercise.transmission.code
    assert (book.shape, book.sum(axis=0).tolist()) == ((8, 7), [0] * 7)


@each_draw
def test_the_band_widens_as_words_near_each_other(seed):
    exercise = done(margin.Band, seed)
    before, after = exercise.opening.step.model, exercise.step.model
    X, y = rows_of(exercise)
    np.testing.assert_array_equal(before.embed(X), after.embed(X))
    widths = []
    for model in (before, after):
        a, b = cp.Variable(2), cp.Variable(2)
        lead = model.code[0] - model.code[1]
        widths.append(
            cp.Problem(cp.Minimize(cp.norm(a - b)), [lead @ a >= 1, lead @ b <= -1]).solve()
        )
    assert widths[1] > 2 * widths[0]
    short = [np.sum(margins(model, X, y) < 1 - 1e-5) for model in (before, after)]
    says(
        exercise,
        "It gets wider",
        f"from {widths[0]:.2f} to {widths[1]:.2f} wide",
        f"Before, {short[0]} ",
        f"now {short[1]} do",
    )


def test_a_small_drag_or_one_away_from_b_is_not_the_task():
    for word in ([0.8, 0.1], [2, -1]):
        exercise = margin.Band()
        exercise.playground.visit(None, None)
        exercise.playground.move_words([word, *exercise.step.model.code[1:]], "")
        assert (exercise.finding(), exercise.advice()[:11]) == ("", "A and B are")


def test_only_squared_distances_have_a_convex_difference():
    """The chords on the page are checked in the browser tests."""
    t, other = np.array([[-1, -0.6], [1, 0.7]])
    a, b = np.random.default_rng(0).uniform(-3, 3, (2, 500, 2))

    def above_chord(metric):
        def g(f):
            return np.subtract(*cdist([t, other], f, metric))

        return g((a + b) / 2) - (g(a) + g(b)) / 2

    assert np.abs(above_chord("sqeuclidean")).max() < 1e-12
    assert (
        min(above_chord(metric).max() for metric in ("euclidean", "cityblock", "chebyshev")) > 0.5
    )
    kind = margin.Quadratic
    assert (kind.choices[kind.right_choice], {*kind().scene()["feedback"]}) == (
        "For neither",
        {"l1", "l2", "linf"},
    )


@each_draw
def test_only_rows_at_or_short_of_the_margin_have_weight(seed):
    exercise = done(embedding.WhichPointsMatter, seed)
    node, (X, y) = exercise.playground.node, rows_of(exercise)
    weights = node.step.duals.gamma.reshape(len(X), -1).sum(axis=1)
    before = margins(node.parent.step.model, X, y)
    assert node.column == 8
    assert before[weights > 1e-5].max() < 1 + 1e-5
    assert 0 < np.sum(weights > 1e-5) < len(X) / 2
    column = node.step.column
    edge = column.hypothesis.values(X)[:, 0] @ node.step.duals.pull @ column.direction
    assert edge == pytest.approx(column.edge)
    says(
        exercise,
        "Points with a margin of 1 or less",
        f"only {np.sum(weights > 1e-5)} of the {len(X)} ",
        "was 1.00",
    )


@each_draw
def test_the_embedding_step_stops_at_its_optimum_and_not_at_its_least_error(seed):
    exercise = done(embedding.Stopping, seed)
    (X, y), path = rows_of(exercise), exercise.playground.node.path()
    model = exercise.step.model
    errors = [error(node.step.model, X, y) for node in path]
    enough = next(node.column for node, e in zip(path, errors, strict=True) if e <= errors[-1])
    assert enough < path[-1].column - 3
    short = np.sum(margins(model, X, y) < 1 - 1e-5)
    assert short > 0
    bound = float(re.search(r"below (\d+\.\d+)", exercise.finding())[1])
    least, J = (
        best_embedding(exercise, oracle.all_bumps(X, 0.4), model),
        oracle.objective(model, X, y, 1),
    )
    assert bound - 0.005 <= least <= J < 1.002 * least
    says(
        exercise,
        "When no weak learner has an edge above 1",
        f"{errors[-1]:.1%} after {enough} weak",
        f"left {short} point",
        "edge was 1.00",
        "tolerance of 0.1%",
        f"costs {J:.2f}",
    )


@each_draw
def test_the_middle_class_gets_the_middle_word(seed):
    exercise = done(code.MovingWords, seed)
    path, (X, y) = exercise.playground.node.path(), rows_of(exercise)
    start, end = path[0].step.model.code, exercise.step.model.code
    np.testing.assert_allclose(np.linalg.norm(start, axis=1), 1)
    assert ring_order(end) == ring_order(centres(exercise)) == [0, 1, 2, 3]
    assert procrustes(centres(exercise), end)[2] < procrustes(centres(exercise), start)[2] / 2
    share, fixed, learned, unlike, like, _ = map(
        float, re.findall(r"\d+\.?\d*(?<!\.)", exercise.finding())
    )
    assert share < 30
    assert learned < fixed / 1.5
    assert like > unlike + 0.2
    says(
        exercise,
        "Amid the other words",
        f"to {oracle.objective(exercise.step.model, X, y, 1):.1f}. Here",
    )


@each_draw
def test_learning_a_short_code_more_than_halves_the_error(seed):
    exercise = done(short_codes.Short, seed)
    fixed, learned = exercise.opening.step.model, exercise.step.model
    np.testing.assert_allclose(np.linalg.norm(fixed.code, axis=1), 1)
    assert fixed.code.shape == (12, 2)
    before, after = (error(model, *rows_of(exercise, True)) for model in (fixed, learned))
    assert after < before / 2
    # An affine image of the grid of classes explains nearly all of the words' layout.
    grid = np.c_[centres(exercise), np.ones(12)]
    assert np.linalg.lstsq(grid, learned.code)[1].sum() < 0.1 * 12 * learned.code.var(axis=0).sum()
    says(exercise, "It falls by more than half", f"from {before:.1%} to {after:.1%}")


@each_draw
def test_learning_a_long_code_lowers_j_but_hardly_the_error(seed):
    exercise = done(short_codes.Long, seed)
    fixed, learned = exercise.opening.step.model, exercise.step.model
    assert np.ptp(pdist(fixed.code)) < 1e-9
    assert np.linalg.matrix_rank(fixed.code - fixed.code[0]) == 11
    before, after = (error(model, *rows_of(exercise, True)) for model in (fixed, learned))
    assert abs(after - before) < 0.02
    J = [oracle.objective(model, *rows_of(exercise), 3) for model in (fixed, learned)]
    assert J[1] < 0.95 * J[0]
    says(
        exercise,
        "It hardly changes",
        f"{after:.1%}. With",
        f"{J[0]:.0f} to {J[1]:.0f}",
    )


@each_draw
def test_grades_win_a_region_for_a_class_with_no_rows(seed):
    exercise = done(missing.NoExamples, seed)
    (X, y), (tested, truth) = rows_of(exercise), rows_of(exercise, True)
    own = tested[truth == 0], truth[truth == 0]
    before, after = (1 - error(step.model, *own) for step in (exercise.opening.step, exercise.step))
    assert 0 not in y
    assert before == 0 < 0.7 < after
    assert ring_order(exercise.step.model.code) == [0, 1, 3, 2]
    near = np.sum(np.linalg.norm(X - [1, 2], axis=1) < 1)
    says(
        exercise,
        "Most of them",
        f"wins {after:.1%} ",
        "against 0.0%",
        f"Of the {len(X)} training points, {near} put",
    )


def test_the_text_follows_the_radius_and_only_about_1_counts():
    exercise, cursor = missing.NoExamples(), Cursor()
    for radius, advice in [(0.7, "Widen"), (2.0, "Narrow"), (1.1, ""), (1.0, ""), (0.7, "Widen")]:
        exercise.session.change_settings({"radius": radius})
        follow(exercise, cursor)
        X, y = rows_of(exercise, True)
        recall = 1 - error(exercise.step.model, X[y == 0], y[y == 0])
        feedback = exercise.feedback()
        said, unsaid = ("advice", "finding") if advice else ("finding", "advice")
        assert f"wins {recall:.1%} of" in feedback[said]
        assert (advice in feedback[said], feedback[unsaid]) == (True, "")


def test_the_text_follows_each_later_drag():
    exercise = done(margin.Band, 0)
    _, *others = exercise.opening.step.model.code
    for gap in (0.3, 1.5, 0.5):
        exercise.playground.move_words([others[0] + [gap, 0], *others], "")
        assert f"{gap:.2f} apart" in (exercise.finding() or exercise.advice())


def test_bits_that_are_flipped_after_the_tie_are_not_counted():
    states = words.CorrectingErrors().scene()["states"]
    found = {state.bit_count() for state, one in enumerate(states) if one["feedback"]["finding"]}
    assert found == {2}


def test_the_stalled_run_opens_at_its_stall(bad_start):
    exercise = failures.Jointly(bad_start.playground.scene.settings.seed)
    follow(exercise, Cursor())
    assert exercise.step.reason is StopReason.STALLED


def test_show_me_need_not_wait_for_the_stage():
    exercise = margin.Band()
    exercise.demonstrate()
    X, _ = rows_of(exercise)
    assert exercise.opening.step.model.embed(X).any()
    np.testing.assert_array_equal(
        exercise.step.model.embed(X), exercise.opening.step.model.embed(X)
    )


@pytest.fixture(scope="module", params=range(3))
def bad_start(request):
    """While it is held, the next exercise shares its run."""
    return done(failures.BadStart, request.param)


def test_a_bad_start_stalls_where_neither_half_can_gain(bad_start):
    exercise = bad_start
    model, (X, y) = exercise.step.model, rows_of(exercise)
    assert ring_order(centres(exercise)) == [0, 1, 2, 3]
    assert ring_order(exercise.opening.step.model.code) == [0, 2, 1, 3]
    totals = [node.step.objective.total for node in exercise.playground.node.path()]
    assert np.diff(totals).max() < 1e-6
    J = oracle.objective(model, X, y, 1)
    assert best_embedding(exercise, oracle.all_features(X), model) > 0.995 * J
    T = cp.Variable(model.code.shape)
    slack = oracle.problem_nine(model.embed(X) @ T.T, np.eye(4)[y], 1, 1, np.ones(len(y)))
    assert (
        cp.Problem(cp.Minimize(cp.sum_squares(T) + slack)).solve() + model.alpha.sum() > 0.995 * J
    )
    assert error(model, X, y) > 0.4
    says(exercise, "No, they get stuck", f"cost of {J:.1f}", f"{error(model, X, y):.1%} of")


def test_joint_descent_leaves_the_stall_but_gains_little_from_a_good_start(bad_start):
    exercise = done(failures.Jointly, bad_start.playground.scene.settings.seed)
    models, (X, y) = (exercise.opening.step.model, exercise.step.model), rows_of(exercise)
    before, after = (oracle.objective(model, X, y, 1) for model in models)
    assert after < before / 2
    assert ring_order(models[1].code) == [0, 1, 2, 3]
    wrong = [error(model, X, y) for model in models]
    says(
        exercise,
        "By more than half",
        f"{before:.1f} to {after:.1f}",
        f"{wrong[0]:.1%} to {wrong[1]:.1%}",
    )

    good = Playground(exercise.playground.scene.changed({"code": "data"}))
    good.branch.advance(np.inf)
    good.node = stalled = good.branch.tip
    good.refine()
    good.branch.advance(np.inf)
    assert good.branch.tip.step.objective.total > 0.9 * stalled.step.objective.total


@each_draw
def test_the_star_collapses_and_joint_descent_escapes(seed):
    exercise = done(failures.Collapse, seed)
    start, (X, y) = exercise.opening.step.model, rows_of(exercise)
    assert (ring_order(centres(exercise)), ring_order(start.code)) == (
        [0, 1, 2, 3, 4],
        [0, 2, 4, 1, 3],
    )
    nothing = np.sum(start.code**2) + len(X)
    assert best_embedding(exercise, oracle.all_features(X), start) == pytest.approx(nothing)
    assert np.abs(exercise.collapse().model.embed(X)).max() < 1e-6
    J, wrong = oracle.objective(exercise.step.model, X, y, 1), error(exercise.step.model, X, y)
    assert wrong < 0.15
    says(
        exercise, "Nothing at all", f"cost is {nothing:.1f}", f"cost of {J:.1f}", f"{wrong:.1%} of"
    )


@pytest.mark.slow
def test_a_flexible_f_keeps_a_random_start():
    draws = [done(relations.RandomStart, seed) for seed in range(7)]
    kept, found = np.transpose(
        [
            [
                pearsonr(pdist(draw.step.model.code), pdist(one)).statistic
                for one in (draw.opening.step.model.code, draw.chart())
            ]
            for draw in draws
        ]
    )
    # The lesson shows the first. In others, rounding decides where a word that shrinks ends up.
    assert kept[0] > 0.6
    assert np.median(kept) > 0.5 > 0.45 > found.max()
    assert all(error(draw.step.model, *rows_of(draw)) < 0.25 for draw in draws)
    seen, new = (error(draws[0].step.model, *rows_of(draws[0], held)) for held in (False, True))
    says(draws[0], "Mostly where they started", f"gets {seen:.1%} of", f"error is {new:.1%}")
    says(draws[0], "Mostly where they started", f"of {kept[0]:.2f}", f"only {found[0]:z.2f}")


@each_draw
@pytest.mark.slow
def test_the_map_finds_the_vowel_chart(seed):
    exercise = done(relations.VowelChart, seed)
    words, names = exercise.step.model.code, exercise.playground.scene.rows.class_names
    assert procrustes(words, exercise.chart())[2] < 0.25
    rim = [names.index(name) for name in ("heed", "head", "had", "hud", "hoard", "who'd")]
    turns = np.diff(np.unwrap(np.arctan2(*(words[rim] - words.mean(axis=0)).T)))
    assert abs(np.sign(turns).sum()) == 5
    says(
        exercise,
        "Most of its shape",
        f"to {pearsonr(pdist(words), pdist(exercise.chart())).statistic:.2f}",
    )


def test_a_vowel_has_one_name_and_one_colour_in_the_whole_course():
    heard = missing.UnheardVowel().answer(None)["chart"]["classes"]
    rows = relations.RandomStart().playground.scene.rows
    colours = [class_style(style)["colour"] for style in rows.styles]
    assert dict(zip(rows.class_names, colours, strict=True)) == {
        one["name"]: one["colour"] for one in heard
    }


def test_random_words_on_a_circle_come_as_close_as_the_exact_law_says():
    exercise = random_codes.RandomWords()
    case = exercise.answer([12, 2])
    # The least of k gaps on a circle exceeds a share s of it with probability (1 - k s)^(k - 1).
    exact = 1 - np.clip(1 - 12 * np.array(case["degrees"]) / 360, 0, 1) ** 11
    np.testing.assert_allclose(case["simulated"], exact, atol=0.04)
    assert np.all(case["bound"] >= exact - 0.005)
    assert case["typical"] == pytest.approx(30 * (1 - 0.5 ** (1 / 11)), rel=0.1)
    assert (case["promised"], case["packed"]) == pytest.approx([0.5 * 180 / 66, 30])
    assert exercise.choices[exercise.right_choice] == f"About {case['typical']:.0f}°"
    assert f"typically {case['typical']:.1f}°" in case["feedback"]["finding"]
    long = exercise.answer([12, 16])
    assert (long["typical"] > 45, long["feedback"]["finding"]) == (True, "")


def test_every_server_finds_the_same_packing():
    first = random_codes.RandomWords().answer([16, 5])
    random_codes._case.cache_clear()
    assert random_codes.RandomWords().answer([16, 5]) == first


def test_every_lesson_s_link_is_read_whole():
    kinds = [slide.picture for slide in COURSE.slides if slide.picture is not missing.NoExamples]
    links = [kind.link for kind in kinds if hasattr(kind, "link")]
    for link in links:
        settings = dict(pair.split("=") for pair in link.split("&"))
        scene, complaints = read_link(settings)
        assert complaints == []
        assert all(hasattr(scene.settings, name) for name in settings.keys() - {"words"})


@pytest.mark.slow
def test_a_solved_course_leaves_its_readers_nothing_to_solve(monkeypatch):
    held = solved_course()
    monkeypatch.setattr("polycode.stage.shared_runs.plan", pytest.fail)
    for kind in (type(one) for one in held if hasattr(one, "link")):
        done(kind, 0)


def test_the_map_covers_the_paper_and_names_what_exists():
    glossary, paper_map = (reference.text for reference in COURSE.references)
    rows = re.findall(
        r"^\| \*\*(.*?)\*\* \| .* \| (.*) \| `(.*)` in (.*) \|$", paper_map, re.MULTILINE
    )
    assert len(rows) == paper_map.count("\n| **")
    wanted = {*(f"({n})" for n in range(1, 10)), "Lemma 1", "Figure 1", "Figure 2"}
    assert wanted <= {part for part, *_ in rows}
    for _, in_app, name, file in rows:
        tree = ast.parse((Path(polycode.__file__).parent / file).read_text(encoding="utf-8"))
        defined = [getattr(node, "targets", [node])[0] for node in tree.body]
        assert name in {getattr(node, "name", getattr(node, "id", None)) for node in defined}
        assert all(
            place.startswith(("Lesson", "In the library", *PAGES)) for place in in_app.split("; ")
        )
    assert {*re.findall(r"lesson&nbsp;(\d+)", glossary)} == {*"123456789"}
