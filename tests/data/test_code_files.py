import io
import json
import pickle
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from polycode import CodeMap, DataError
from polycode.data.code_file import CodeFile, read_code
from polycode.data.name_list import names_in_order
from tests.data.writing import npy, npz, safetensors

RNG = np.random.default_rng(0)
W, B = RNG.integers(-64, 64, (5, 8)) / 16, np.arange(5) / 4
NAMES = ["ant", "bee", "cat", "dog", "eel"]


def zeros(**shapes):
    return {name.replace("__", "."): np.zeros(shape, "f4") for name, shape in shapes.items()}


@pytest.mark.parametrize(
    "content",
    [
        *(npy(W.astype(kind)) for kind in ("f2", "f4", ">f8")),
        npy(np.asfortranarray(W)),
        npy(W[:, :, None, None]),
        npz(anything=W),
        *(safetensors({"w": W}, kind) for kind in ("F16", "BF16", "F32", "F64")),
        pd.DataFrame(W).to_csv().encode(),
    ],
    ids=lambda content: str(len(content)),
)
def test_every_format_gives_the_same_words(content, tmp_path):
    (path := tmp_path / "no ending").write_bytes(content)
    for source in (content, path, str(path), io.BytesIO(content)):
        np.testing.assert_array_equal(read_code(source).words, W)


@pytest.mark.parametrize(
    ("layer", "bias", "others"),
    [
        ("fc.weight", "fc.bias", zeros(conv1__weight=(8, 3, 7, 7), layer4__se__fc__weight=(4, 8))),
        (
            "head.weight",
            "head.bias",
            zeros(pos_embed=(1, 9, 8), blocks__1__mlp__fc2__weight=(8, 9)),
        ),
        ("classifier.weight", "classifier.bias", zeros(pre_classifier__weight=(8, 8))),
        ("classifier.6.weight", "classifier.6.bias", zeros(classifier__3__weight=(8, 9))),
        ("classifier.out_proj.weight", "classifier.out_proj.bias", zeros(classifier__dense=(8, 8))),
        ("10.weight", "10.bias", {"2.weight": np.zeros((8, 9)), "2.bias": np.zeros(8)}),
        ("fc3.weight", "fc3.bias", zeros(fc1__weight=(9, 20), fc2__weight=(8, 9))),
        ("W", "b", zeros(X=(40, 8), embeddings=(40, 8))),
        ("coef_", "intercept_", {}),
    ],
)
def test_the_last_layer_is_found_with_its_bias(layer, bias, others):
    found = CodeFile(safetensors(others | {layer: W, bias: B})).open()
    assert found.tensor == layer
    np.testing.assert_array_equal(np.c_[found.code.words, found.code.bias], np.c_[W, B])


def test_a_layer_on_its_side_is_turned_for_a_reason():
    for content, choices in [
        (npz(**{"dense/kernel:0": W.T}), {}),
        (npz(W.T, B), {}),
        (npz(w=W.T, classes=NAMES), {}),
        (npy(W.T), {"names": NAMES}),
        (npy(W.T), {"bias": npy(B)}),
        (npy(W.T), {"on_side": True}),
        (pd.DataFrame(W.T).to_csv().encode(), {"names": NAMES}),
    ]:
        np.testing.assert_array_equal(read_code(content, **choices).words, W)
    unsure = CodeFile(npy(W.T)).open()
    assert unsure.code.words.shape == (8, 5)
    assert "could be each column" in unsure.notes[0]


def test_what_is_given_overrules_what_is_found():
    file = CodeFile(npz(**{"fc.weight": W, "fc.bias": B, "other": W[:3], "shift": -B}))
    assert file.open(names=NAMES[:3]).tensor == file.open(tensor="other").tensor == "other"
    bare = file.open(tensor="fc", bias=False)
    assert (bare.code.bias, bare.notes) == (None, ())
    for bias in ("shift", -B, b"bias\n0\n-0.25\n-.5\n-0.75\n-1", npy(-B[None])):
        np.testing.assert_array_equal(file.open(bias=bias).code.bias, -B)
    table = pd.DataFrame(W, NAMES).add_prefix("t").assign(bias=B)
    code = read_code(table.to_csv(index_label="class").encode())
    assert (code.names, code.bias.tolist(), code.words.shape) == ((*NAMES,), B.tolist(), (5, 8))


@pytest.mark.parametrize(
    "content",
    [
        b"ant\nbee\ncat",
        b"2 cat\n0 ant\n1 bee",
        b"n09 ant\nn02 bee\nn05 cat",
        b'["ant", "bee", "cat"]',
        b'{"size": 3, "id2label": {"2": "cat", "0": "ant", "1": "bee"}}',
        b'{"0": ["n1", "ant"], "1": ["n2", "bee"], "2": ["n3", "cat"]}',
        b'{"cat": 2, "ant": 0, "bee": 1}',
        npy(np.array(NAMES[:3])),
        npy(np.array(NAMES[:3], "S")),
    ],
    ids=range(9),
)
def test_names_are_read_as_they_are_published(content):
    assert names_in_order(content) == NAMES[:3]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A file was unpickled.",)


def torch_file():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("model/data.pkl", pickle.dumps(Trap()))
    return file.getvalue()


def header_only(*shape):
    header = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (pickle.dumps(Trap()), {}, "is a pickle"),
        (torch_file(), {}, "is a pickle"),
        (npy(np.array(Trap())), {}, "pickled objects"),
        (npz(w=np.full((2, 2), Trap())), {}, "pickled objects"),
        (npy(W), {"names": npy(np.array([Trap()] * 5))}, "pickled objects"),
        (header_only(50_000, 4096), {}, "2 to 2,000 words .* 50,000 of length 4,096"),
        (header_only(2048, 1000), {}, "on its side"),
        (header_only(10, 10**9), {}, "length 1 to 16,384"),
        (npy(W)[:-8], {}, "cut short"),
        (safetensors({"w": W})[:-8], {}, "cut short"),
        (safetensors({"w": W}).replace(b'"F32"', b'"F8_"'), {}, "of the type “F8_”"),
        (npy(W + 0j), {}, "of the type"),
        (npy(B), {}, r"this file has \(5,\)"),
        (npy(np.where(np.eye(5, 8, -3), np.nan, W)), {}, "the word of “3” has nan"),
        (npy(W), {"names": NAMES[:4]}, "4 names, but the code has 5 words"),
        (npy(W), {"bias": b"1 2 3"}, "3 numbers in the bias"),
        (npy(W), {"bias": b"one two"}, "list of numbers"),
        (npz(w=W), {"tensor": "v"}, "“v” is not in this file. The tables in it are “w”"),
        (b"1 2\n3 4", {"tensor": "v"}, "this file is text"),
    ],
    ids=range(19),
)
def test_a_bad_file_is_refused_with_its_cause(content, choices, message):
    with pytest.raises(DataError, match=message):
        read_code(content, **choices)


def test_a_damaged_file_is_read_or_refused():
    rng, n_refused = np.random.default_rng(0), 0
    for whole in 150 * [npy(W), npz(w=W, b=B, classes=NAMES), safetensors({"w": W, "b": B})]:
        content = bytearray(whole)
        content[rng.integers(min(len(whole), 200))] = rng.choice([*b'0-9,"[(\0\xff'])
        try:
            read_code(bytes(content))
        except DataError:
            n_refused += 1
    assert 100 < n_refused < 450


def test_the_other_tensors_are_never_loaded(tmp_path):
    size, content = 4 * 10**9, W.astype("<f4").tobytes()
    header = {
        "embed.weight": {"dtype": "F32", "shape": [10**6, 1000], "data_offsets": [0, size]},
        "fc.weight": {"dtype": "F32", "shape": [5, 8], "data_offsets": [size, size + len(content)]},
    }
    text = json.dumps(header).encode()
    with (path := tmp_path / "large.safetensors").open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        # The gap takes no room on the disk.
        file.seek(size, io.SEEK_CUR)
        file.write(content)
    packed = npz(embed=np.zeros((2000, 2000), "f4"), fc=W, unsafe=np.array([Trap()]))
    tracemalloc.start()
    codes = [read_code(path), read_code(packed)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6
    assert all(np.array_equal(code.words, W) for code in codes)


def test_a_map_from_a_file_is_the_map_of_its_layer(tmp_path):
    (path := tmp_path / "net.npz").write_bytes(npz(first=W[:3], kernel=W.T))
    (names := tmp_path / "names.txt").write_text("\n".join(NAMES))
    chart = CodeMap.from_code(path, names)
    np.testing.assert_array_equal(chart.words_, CodeMap.from_code(W).words_)
    np.testing.assert_array_equal(chart.words_, CodeMap.from_code(W.T, on_side=True).words_)
    assert chart.classes_.tolist() == NAMES
    assert CodeMap.from_code(str(path), tensor="first").classes_.tolist() == [0, 1, 2]
    assert CodeMap.from_code(path, [5, 6, 7, 8, 9]).classes_.tolist() == [5, 6, 7, 8, 9]
