import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from polycode import ClassRelations, DataError, read_relations
from polycode.relations.evidence import Verdict, best_settings, verdict
from polycode.relations.matching import matched_prior
from polycode.relations.prior import CodePrior, KernelSettings
from tests.relations.problems import described_blobs

ANIMALS = pd.DataFrame(
    {
        "legs": [4, 4, 4, 2, 2, 0],
        "mass": [500.5, 350, 200, 2.5, 1.5, np.nan],
        "coat": ["plain", "striped", "striped", "feathers", "feathers", None],
        "flies": [False, False, False, False, True, False],
    },
    index=["horse", "zebra", "tiger", "hen", "duck", "eel"],
)
SEEN = ["eel", "hen", "horse", "tiger"]
PARENTS = {"horse": "hoofed", "zebra": "hoofed", "hoofed": "mammal", "tiger": "mammal"}
PARENTS |= {"hen": "bird", "duck": "bird", "eel": "fish"}
POINTS = np.array([[0, 0], [0, 1], [0, 4], [6, 0], [7, 0], [3, 9]])
DISTANCES = pd.DataFrame(cdist(POINTS, POINTS), ANIMALS.index, ANIMALS.index)


def mixtures(relations, seen=SEEN):
    prior = matched_prior(relations, seen)[0]
    return pd.DataFrame(prior.mixtures(KernelSettings()), prior.unseen, seen).sort_index()


@pytest.mark.parametrize(
    "relations",
    [
        ClassRelations.from_attributes(ANIMALS),
        ClassRelations.from_distances(DISTANCES),
        ClassRelations.from_distances(DISTANCES.where(np.tri(6, dtype=bool))),
        ClassRelations.from_similarity(np.exp(-DISTANCES / 4)),
        ClassRelations.from_similarity(1 * ((DISTANCES > 0) & (DISTANCES < 2))),
        ClassRelations.from_hierarchy(PARENTS),
        ClassRelations.from_hierarchy({"hoofed": ["horse", "zebra"], "bird": ["hen", "duck"]}),
        ClassRelations.from_likes({"zebra": {"horse": 3, "tiger": 1}, "duck": "hen"}),
        ClassRelations.from_hierarchy(PARENTS) + ClassRelations.from_attributes(ANIMALS),
    ],
    ids=repr,
)
def test_every_kind_puts_an_unseen_class_by_its_relatives(relations):
    found = mixtures(relations)
    assert found.sum(axis=1).tolist() == pytest.approx([1, 1])
    assert found.loc["duck"].idxmax() == "hen"
    assert found.loc["zebra", ["horse", "tiger"]].sum() > 0.6
    covariance = CodePrior(relations, SEEN).covariance(KernelSettings())
    assert np.linalg.eigvalsh(covariance)[0] >= 0.2 - 1e-9


def test_an_unseen_word_is_a_gaussian_process_s_mean():
    table = described_blobs(0)[2]
    seen, words = table.iloc[2:], np.random.default_rng(0).standard_normal((10, 3))
    Z = ((table - seen.mean()) / seen.std(ddof=0)).to_numpy()
    squares = cdist(Z[2:], Z[2:], "sqeuclidean")
    variance = 0.8 / (1 - np.exp(-squares / (2 * squares.mean())).mean())
    kernel = variance * RBF(squares.mean() ** 0.5) + ConstantKernel(1e5)
    oracle = GaussianProcessRegressor(kernel, alpha=0.2, optimizer=None).fit(Z[2:], words)
    found = mixtures(ClassRelations.from_attributes(table), list(seen.index))
    np.testing.assert_allclose(found.to_numpy() @ words, oracle.predict(Z[:2]), atol=2e-3)


def test_order_units_and_further_unseen_classes_change_nothing():
    expected = mixtures(ClassRelations.from_attributes(ANIMALS))
    other = ANIMALS.iloc[::-1, ::-1].assign(mass=1e200 * ANIMALS["mass"], note=[*"uvwxyz"])
    more = ClassRelations.from_attributes({"whale": {"legs": 0, "mass": 1e205}})
    found = mixtures(ClassRelations.from_attributes(other) + more, SEEN[::-1])
    pd.testing.assert_frame_equal(found.loc[expected.index, SEEN], expected)


def test_a_class_may_go_undescribed():
    covariance = CodePrior(ClassRelations.from_attributes(ANIMALS), [*SEEN, "newt"]).covariance(
        KernelSettings()
    )
    assert covariance[-1].tolist() == [0, 0, 0, 0, 1]


def test_a_class_may_share_the_name_of_its_group():
    parents = PARENTS | {"hen": "Duck", "duck": "Duck", "mammal": "mammal"}
    assert mixtures(ClassRelations.from_hierarchy(parents)).index.tolist() == ["duck", "zebra"]


def test_levels_and_paths_are_the_same_hierarchy():
    levels = pd.DataFrame(
        {"order": ["other", "other", "cat", "fowl", "swimmer", "other"], "class": [*"mmmbbf"]},
        index=ANIMALS.index,
    )
    paths = levels["class"] + " > " + levels["order"]
    by_levels, by_paths = (mixtures(ClassRelations.from_hierarchy(t)) for t in (levels, paths))
    pd.testing.assert_frame_equal(by_levels, by_paths)
    assert by_levels.loc["zebra", "eel"] < by_levels.loc["zebra", "tiger"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: ClassRelations.from_attributes(ANIMALS.rename({"horse": "Horse "})),
            "Horse.*horse",
        ),
        (
            lambda: ClassRelations.from_attributes(ANIMALS.rename({"zebra": "hen"})),
            "one row for “hen”",
        ),
        (lambda: ClassRelations.from_attributes(ANIMALS.reset_index()), "none of the data's"),
        (lambda: ClassRelations.from_attributes(ANIMALS.to_numpy()), "by class name"),
        (lambda: ClassRelations.from_attributes(ANIMALS.replace(200, "2o0")), "“mass” has “2o0”"),
        (
            lambda: ClassRelations.from_attributes(ANIMALS.reindex([*SEEN, "yak"])),
            "Nothing relates “yak”",
        ),
        (
            lambda: ClassRelations.from_hierarchy(PARENTS | {"mammal": "zebra"}),
            "cycle.*hoofed.*mammal.*zebra",
        ),
        (
            lambda: ClassRelations.from_hierarchy(PARENTS | {"goose": "bird"}),
            "“duck” and “goose”.*told apart",
        ),
        (lambda: ClassRelations.from_hierarchy(PARENTS | {"oak": "tree"}), "Nothing relates “oak”"),
        (
            lambda: ClassRelations.from_likes({"zebra": ["horse", "tigger"]}),
            "“tigger”.*mean “tiger”",
        ),
        (
            lambda: ClassRelations.from_likes({"a": "b", "b": "a", "duck": "hen"}),
            "relates “a” and “b”",
        ),
        (lambda: ClassRelations.from_likes({"zebra": "zebra"}), "not like itself"),
        (lambda: ClassRelations.from_distances(np.exp(-DISTANCES)), "similarities?"),
        (lambda: ANIMALS, "must be a ClassRelations"),
    ],
)
def test_what_cannot_be_meant_is_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        matched_prior(make(), SEEN)


def test_distances_given_as_similarities_are_doubted():
    with pytest.warns(UserWarning, match="use from_distances"):
        ClassRelations.from_similarity(DISTANCES)


def test_doubts_name_both_classes():
    slip = ClassRelations.from_attributes(ANIMALS.rename({"tiger": "tigger"}))
    assert "“tigger”, and the data have “tiger”" in matched_prior(slip, SEEN)[1][0]
    twin = ClassRelations.from_attributes(ANIMALS.loc[[*SEEN, "hen"]].set_axis([*SEEN, "cock"]))
    assert "“cock” has no rows and is described just as “hen”" in matched_prior(twin, SEEN)[1][0]
    cases = ClassRelations.from_attributes(ANIMALS.rename({"duck": "hEn"}))
    assert matched_prior(cases, SEEN)[1] == []


def test_the_verdict_holds_its_level_and_a_useless_attribute_loses_weight():
    table, rng = described_blobs(0)[2], np.random.default_rng(0)
    centres = ((table - table.mean()) / table.std()).to_numpy()
    gram = centres @ centres.T

    def prior(frame):
        return CodePrior(ClassRelations.from_attributes(frame), list(table.index))

    noisy = prior(table.assign(noise=rng.standard_normal(12)))
    assert verdict(noisy, gram) is Verdict.PREDICTS
    assert list(best_settings(noisy, gram).weights) == ["noise"]
    random = [pd.DataFrame(rng.standard_normal((12, 3)), table.index) for _ in range(60)]
    assert sum(verdict(prior(frame), gram) is Verdict.PREDICTS for frame in random) <= 8


def workbook(frame):
    frame.to_excel(file := io.BytesIO())
    return file.getvalue()


PAIRS = DISTANCES.stack().rename("distance").rename_axis(["from", "to"]).reset_index()
NAMED = ANIMALS.rename_axis("class")
LIKES = {"zebra": ["horse", "tiger"], "duck": ["hen"]}
FILES = {
    "attributes": (
        ClassRelations.from_attributes(ANIMALS),
        ANIMALS.to_csv().encode(),
        NAMED.to_csv(sep=";", decimal=",", na_rep="NA", lineterminator="\r\n").encode("utf-8-sig"),
        NAMED.reset_index().to_csv(sep="\t").encode("utf-16"),
        NAMED.reset_index().iloc[:, ::-1].to_csv(index=False).encode(),
        ANIMALS.to_csv(header=False).encode(),
        NAMED.to_csv().replace("False", "no").replace("True", "Yes").encode(),
        workbook(ANIMALS),
        NAMED.to_csv().replace("striped", "Striped.", 1).encode(),
    ),
    "distances": (
        ClassRelations.from_distances(DISTANCES),
        DISTANCES.to_csv().encode(),
        DISTANCES.to_csv(index_label=False, sep=" ").encode(),
        DISTANCES.where(np.tri(6, dtype=bool)).to_csv().encode(),
        PAIRS[PAIRS["from"] < PAIRS["to"]].to_csv(index=False).encode(),
    ),
    "similarities": (
        ClassRelations.from_similarity(np.exp(-DISTANCES)),
        np.exp(-DISTANCES).iloc[::-1].to_csv().encode(),
        np.exp(-DISTANCES).rename(columns=str.upper).assign(note="guessed").to_csv().encode(),
        np.exp(-DISTANCES).assign(who=ANIMALS.index).to_csv(index=False).encode(),
        np.exp(-DISTANCES).to_csv().replace("1.0,", ",", 1).encode(),
    ),
    "hierarchy": (
        ClassRelations.from_hierarchy(PARENTS),
        pd.Series(PARENTS, name="parent").rename_axis("child").to_csv().encode(),
        pd.Series(PARENTS).to_csv(header=False).encode(),
        pd.Series(PARENTS | {"zebra": "Hoofed", "duck": "bird."}, name="group").to_csv().encode(),
        pd.DataFrame({"parent": PARENTS.values(), "child": PARENTS.keys()})
        .to_csv(index=False)
        .encode(),
    ),
    "likes": (
        ClassRelations.from_likes(LIKES),
        b"# from memory\nzebra is like horse and tiger.\r\n\nduck is like hen\n",
        b'class,like\nzebra,"horse, tiger"\nduck,hen\nhen,\n',
        b"class,is like\nzebra,horse\nzebra,tiger\nduck,hen\n",
        b"class,like 1,like 2\nzebra,horse,tiger\nduck,hen,\n",
    ),
}


@pytest.mark.parametrize(
    ("kind", "number"), [(kind, n) for kind, own in FILES.items() for n in range(1, len(own))]
)
def test_files_as_people_save_them(kind, number):
    found = read_relations(FILES[kind][number], classes=SEEN)
    assert [table.kind for table in found.descriptions] == [kind]
    pd.testing.assert_frame_equal(mixtures(found), mixtures(FILES[kind][0]), atol=1e-6)


def test_numbers_as_class_names():
    square = DISTANCES.set_axis(range(6)).set_axis(range(6), axis=1).to_csv().encode()
    found = read_relations(square, classes=[0, 2, 3, 5])
    assert (found.descriptions[0].kind, found.classes) == ("distances", [*"012345"])
    assert read_relations(b"digit,a,b\n0,1,1\n1,0,1\n2,1,0\n").classes == [*"012"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((1 * ((DISTANCES > 0) & (DISTANCES < 2))).to_csv().encode(), "alike or far apart"),
        (b"zebra is like horse\nduck resembles hen\n", "Line 2"),
        (b"zebra is not like hen\nzebra is like horse\n", "Line 1"),
        (b"class\nhen\nduck\n", "only one column"),
        (b"child,parent\na,b\nb,a\n", "cycle"),
        (b"", "empty"),
    ],
)
def test_a_file_that_is_unclear_says_why(content, message):
    with pytest.raises(DataError, match=message):
        read_relations(content)
