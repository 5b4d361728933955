import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from polycode import design_code, read_dataset
from polycode.data.errors import DataError
from polycode.datasets.brush import erased
from polycode.datasets.samples import load_sample
from polycode.datasets.toys import CANVAS, TOYS, make_toy
from polycode.plot.palette import class_style
from polycode.plot.planes import canvas_after, canvas_of, input_plane, plane_through
from polycode.plot.projection import project_code
from polycode.scenes.from_table import scene_of_data
from polycode.scenes.link import read_link, write_link
from polycode.scenes.scene import Scene
from polycode.scenes.scene_file import MAX_SCENE_BYTES, read_scene, write_scene
from polycode.scenes.settings import SceneSettings
from polycode.solver.alternation import alternate
from polycode.solver.model import margins

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION_1 = (FIXTURES / "scene-v1.json").read_text(encoding="utf-8")
VERSION_2 = (FIXTURES / "scene-v2.json").read_text(encoding="utf-8")


def preset(data, **options):
    return Scene.preset(SceneSettings(data).suggested().changed(options))


def solved(scene):
    model = list(alternate(scene.problem(), scene.start(), scene.solver_settings()))[-1].model
    return model, margins(model.scores(scene.rows.X), scene.rows.labels) <= 1e-5


@pytest.mark.parametrize(
    ("name", "shape", "counts"),
    [
        ("glass", (214, 9), [70, 76, 17, 13, 9, 29]),
        ("iris", (150, 4), [50] * 3),
        ("wine", (178, 13), [59, 71, 48]),
    ],
)
def test_bundled_sets(name, shape, counts):
    rows = load_sample(name)
    assert rows.X.shape == shape
    assert np.bincount(rows.labels).tolist() == counts
    assert np.bincount(rows.labels, rows.held_out) / counts == pytest.approx(0.25, abs=0.1)


def test_the_test_points_of_real_data_are_other_speakers_and_no_copies():
    for seed in range(4):
        held_out = load_sample("vowel", seed).held_out.reshape(15, 66)
        assert (held_out == held_out[:, :1]).all()
        rows = load_sample("iris", seed)
        assert not {*map(tuple, rows.X[rows.held_out])} & {*map(tuple, rows.X[~rows.held_out])}


@pytest.mark.parametrize("name", [name for name in TOYS if name != "blank"])
@pytest.mark.parametrize("n_classes", [2, 26])
def test_toys_stay_on_the_canvas(name, n_classes):
    rows = make_toy(name, 300, n_classes, noise=1.0, seed=0)
    assert np.all(np.abs(rows.X) <= CANVAS)
    assert len(rows.X) == 300
    assert set(rows.labels) == set(range(n_classes))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_each_preset_teaches_what_it_says(seed):
    scene = preset("neighbours", seed=seed)
    centres = [scene.rows.X[scene.rows.labels == label].mean(axis=0) for label in range(5)]
    assert np.corrcoef(pdist(centres), pdist(scene.start().code))[0, 1] < 0.5
    assert np.corrcoef(pdist(centres), pdist(solved(scene)[0].code))[0, 1] > 0.9

    for data, failing in [("rings", {"learner": "linear"}), ("stripes", {"distance": "dot"})]:
        assert solved(preset(data, seed=seed))[1].mean() < 0.1
        assert solved(preset(data, seed=seed, **failing))[1].mean() > 0.4
    held_out = preset("xor", seed=seed).rows.held_out
    errors = [
        solved(preset("xor", seed=seed, learner=name))[1][held_out].mean()
        for name in ("rbf", "stumps")
    ]
    assert errors[0] < 0.1 < errors[1]
    rare = preset("rare", seed=seed).rows.labels == 4
    assert solved(preset("rare", seed=seed))[1][rare].mean() > 0.5
    assert solved(preset("rare", seed=seed, C=10.0))[1][rare].mean() < 0.25


def test_no_two_of_26_classes_look_alike():
    assert len({tuple(class_style(number).values()) for number in range(26)}) == 26


def test_the_principal_plane_says_how_much_it_keeps():
    rows = load_sample("iris")
    plane = plane_through(rows.X, rows.feature_names)
    assert "96%" in plane.note
    residual = (rows.X - plane.origin - plane.positions @ plane.axes) / rows.X.std(axis=0)
    assert np.mean(residual**2) == pytest.approx(0.042, abs=0.001)
    low, high = plane.box
    assert np.all((low < plane.positions) & (plane.positions < high))


def test_a_slice_holds_the_other_features_at_their_medians():
    rows = load_sample("iris")
    grid = input_plane(rows, (3, 1)).grid()
    assert np.all(grid[:, [0, 2]] == np.median(rows.X[:, [0, 2]], axis=0))
    assert grid[0, 3] < grid[1, 3]


def test_a_long_simplex_is_projected_to_a_regular_polygon():
    code = design_code("simplex", 7)
    axes = project_code(code).axes
    np.testing.assert_allclose(axes @ axes.T, np.eye(2), atol=1e-12)
    assert len(np.unique(pdist(code @ axes.T).round(9))) == 3


def test_a_link_round_trip():
    scene = preset("stripes", distance="dot", noise=0.15, learn_code=False, norm="inf", seed=4)
    scene = scene.with_words([[-1], [0.1], [1 / 3], [2], [1e-7]]).with_pins([1, 3])
    back, complaints = read_link(write_link(scene))
    assert (write_scene(back), complaints) == (write_scene(scene), [])
    assert write_link(read_link({})[0]) == {"data": "neighbours"}


@pytest.mark.parametrize(
    "link",
    [
        {"rows": "1e9"},
        {"C": "nan"},
        {"data": "../x"},
        {"seed": "true"},
        {"words": "1_x"},
        {"pins": "9"},
    ],
)
def test_a_bad_parameter_is_ignored_with_a_complaint(link):
    scene, complaints = read_link(link | {"noise": "0.2"})
    assert len(complaints) == 1
    assert write_link(scene) == {"data": "neighbours", "noise": "0.2"}


def test_version_1_opens_whole():
    scene = read_scene(VERSION_1.encode())
    assert scene.rows.class_names == ("Ærø", "NA", "<b>")
    assert scene.rows.styles == (0, 2, 5)
    assert scene.rows.X[3].tolist() == [-1.25, 0.5]
    assert scene.rows.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert scene.rows.held_out.tolist() == [False] * 5 + [True]
    assert (scene.words.tolist(), scene.pins) == ([[1, 0], [-0.5, 0.75], [0, -2]], (1,))
    stored = json.loads(VERSION_1)["settings"]
    assert {name: getattr(scene.settings, name) for name in stored} == stored


def test_version_2_opens_with_its_grades_its_canvas_and_its_model():
    scene = read_scene(VERSION_2.encode())
    assert np.array_equal(scene.rows.grades[:2], [[2, 1, 0], [1, np.nan, 0]], equal_nan=True)
    assert scene.rows.canvas.tolist() == [[0, -5], [200, 5]]
    assert (scene.settings.rho, scene.pins, scene.rows.feature_names) == (0.25, (2,), ("kg", "°C"))
    assert scene.start().scores(scene.rows.X).argmax(axis=1).tolist() == [0, 0, 1, 1, 2, 2]
    assert scene.start().scores(np.array([[100.0, 0.0]]))[0] == pytest.approx(
        [-0.3645833, 0.4322917, -0.0677083], abs=1e-6
    )


def test_a_long_code_travels_whole_in_a_link_or_the_link_names_what_it_lacks():
    rng = np.random.default_rng(0)
    scene = (
        preset("twelve", length=11).with_words(rng.normal(size=(12, 11)).round(6)).with_pins([3])
    )
    back, _ = read_link(write_link(scene))
    assert (back.words.tolist(), back.pins) == (scene.words.tolist(), (3,))
    huge = preset("blobs", classes=26, length=25).with_words(rng.normal(size=(26, 25)))
    links = [write_link(huge.with_pins(pins)) for pins in ([], [1])]
    assert all("edited" in link and not link.keys() & {"words", "pins"} for link in links)
    assert links[0]["edited"] != links[1]["edited"]


def test_placed_words_and_pins_stay_with_their_classes():
    words = [[2, 0], [0, 3], [-1, 0], [0, -4]]
    scene = preset("blobs").with_words(words).with_pins([1, 3])
    more = scene.with_rows(scene.rows.with_new_class())
    assert (more.words[:4].tolist(), more.pins) == (words, (1, 3))
    assert pdist(more.words).min() > 1
    fewer = more.with_rows(more.rows.without_class(1))
    assert (fewer.words[:3].tolist(), fewer.pins) == ([words[0], *words[2:]], (2,))


@pytest.mark.parametrize("data", ["labels", "rankings"])
def test_toys_with_grades_are_learned_on_the_stage(data):
    scene = preset(data)
    assert np.all(scene.rows.grades[range(len(scene.rows.X)), scene.rows.labels] > 0)
    assert np.mean(np.count_nonzero(scene.rows.grades, axis=1) > 1) > 0.3
    rows = scene.rows.keeping(scene.rows.held_out)
    scores = solved(scene)[0].scores(rows.X)
    should_lead = rows.grades[:, :, None] > rows.grades[:, None]
    assert np.mean((scores[:, :, None] > scores[:, None])[should_lead]) > 0.9


def test_a_table_becomes_a_scene_whose_numbered_classes_are_in_order():
    lines = [f"{150 + n * n % 17},{n % 7 / 100},{(1, 2, 10, 11)[n % 4]}" for n in range(40)]
    scene = scene_of_data(read_dataset("\n".join(["height,share,class", *lines]).encode()))
    assert scene.rows.class_names == ("1", "2", "10", "11")
    assert scene.rows.can_be_painted
    assert scene.rows.X[5].tolist() == [158, 0.05]


@pytest.mark.parametrize("data", ["blank", "glass", "twelve", "labels", "rankings"])
def test_a_file_round_trip(data):
    scene = preset(data)
    back = read_scene(write_scene(scene).encode())
    assert write_scene(back) == write_scene(scene)
    np.testing.assert_array_equal(back.start().code, scene.start().code)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_by_an_editor_reads_the_same(encoding):
    saved = VERSION_1.replace("\n", "\r\n").encode(encoding)
    assert write_scene(read_scene(saved)) == write_scene(read_scene(VERSION_1.encode()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer polycode"),
        ({"format": "other"}, "not a polycode scene"),
        ({"labels": [0, 1]}, "6 rows but 2 labels"),
        ({"labels": [0, 0, 1, 1, 2, 3]}, "from 0 to 2"),
        (
            {"rows": [[0, 0], [1, float("nan")]]},
            "“rows”, item 2: the value should be a finite number",
        ),
        ({"words": [[1, 0]]}, "3 words of 2 numbers"),
        ({"classes": ["a", "a", "b"]}, "already a class"),
        ({"settings": {"C": 0}}, "“C” must be"),
        ({"settings": {"rows": 300.5}}, "“rows” must be a whole number"),
        ({"settings": {"C": 1}}, "“data” is missing"),
    ],
)
def test_a_damaged_file_names_the_cause(change, message):
    with pytest.raises(DataError, match=message):
        read_scene(json.dumps(json.loads(VERSION_1) | change).encode())


@pytest.mark.parametrize("text", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_any_damage_gives_a_scene_or_a_data_error(text):
    content, rng = json.loads(text), np.random.default_rng(0)
    junk = [None, True, -1, 10**400, 0.5, "x", [], {}, [[]], [None], [[1, "a"]], {"a": []}]
    files = [json.dumps(content | {key: value}).encode() for key in content for value in junk]
    files += [
        json.dumps(content | {"settings": content["settings"] | {key: value}}).encode()
        for key in content["settings"]
        for value in junk
    ]
    files += [rng.bytes(size) for size in range(60)] + [b"[" * 10**5, b" " * (MAX_SCENE_BYTES + 1)]
    refused = 0
    for raw in files:
        try:
            read_scene(raw).start()
        except DataError:
            refused += 1
    assert refused > 0.9 * len(files)


@pytest.mark.parametrize("link", [{"data": "blobs"}, {"data": "iris"}])
def test_a_link_carries_the_names_of_the_classes(link):
    scene = read_link(link)[0]
    names = ("a_b", "100%5F", "猫 & <i>", "D")[: scene.rows.n_classes]
    written = write_link(scene.with_names(names))
    assert read_link(written)[0].rows.class_names == names
    assert write_link(read_link(written)[0]) == written
    assert scene.with_names(names).changed({"seed": 1}).rows.class_names == names
    for bad in ("a_b", "a_a_a_a", "a__b"):
        opened, complaints = read_link(link | {"names": bad})
        assert (opened.rows.class_names, len(complaints)) == (scene.rows.class_names, 1)


def test_a_stray_row_does_not_squeeze_the_picture_and_is_erased_on_the_frame():
    rows = read_link({"data": "blobs"})[0].rows
    slipped = rows.with_rows(np.array([[1650.0, 0.5]]), 0)
    low, high = focus = input_plane(slipped).focus
    assert np.array_equal(focus, input_plane(rows).focus)
    assert np.array_equal(erased(slipped, [[high[0], 0.5]], [0.01, 0.01], low, high).X, rows.X)


def test_the_picture_holds_still_through_erasing_unless_what_went_had_squeezed_it():
    rows = read_link({"data": "blobs"})[0].rows
    for kept in (rows.labels > 0, rows.labels == 0):
        assert np.array_equal(canvas_after(rows, rows.keeping(kept)), canvas_of(rows))
    slipped = rows.with_rows(np.full((30, 2), [165.0, 0.5]), 0)
    assert canvas_of(slipped)[1, 0] > 165
    assert np.array_equal(canvas_after(slipped, rows), canvas_of(rows))


def test_many_rows_of_many_features_are_drawn_on_fishers_plane():
    rows = read_link({"data": "wine"})[0].rows
    plane, kept = input_plane(rows), ~rows.held_out
    theirs = LinearDiscriminantAnalysis().fit(rows.X[kept], rows.labels[kept]).transform(rows.X)
    for ours, axis in zip(plane.positions.T, theirs.T, strict=True):
        assert abs(np.corrcoef(ours, axis)[0, 1]) > 0.99
    on_plane = plane.origin + plane.positions @ plane.axes
    both = rows.with_rows(on_plane, 0)
    both = replace(both, held_out=np.r_[rows.held_out, np.ones(len(on_plane), dtype=bool)])
    np.testing.assert_allclose(input_plane(both).positions[len(kept) :], plane.positions, atol=1e-9)
    assert "principal" in input_plane(rows.keeping(np.arange(len(kept)) % 3 == 0)).titles[0]
