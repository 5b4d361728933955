import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from polycode import CodeMap
from polycode.cli.main import main
from polycode.datasets.network import LETTER_NETWORK
from tests.data.writing import safetensors


def test_a_layer_is_mapped_with_its_names_and_bias(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, names = np.random.default_rng(0), [*"abcdefgh"]
    words = np.repeat(rng.standard_normal((4, 30)), 2, axis=0) + 0.1 * rng.standard_normal((8, 30))
    tensors = {"fc.weight": words, "fc.bias": np.arange(8), "side": words[:5].T, "b5": np.ones(5)}
    (tmp_path / "net.safetensors").write_bytes(safetensors(tensors))
    (tmp_path / "names.txt").write_text("\n".join(names))
    np.savetxt("words.csv", words, delimiter=",")

    def mapped(*arguments):
        main(["map", *arguments, "--json"])
        return json.loads(capsys.readouterr().out)

    found = mapped("net.safetensors", "--names", "names.txt")
    assert [*found["words"]] == names
    assert (found["code"]["tensor"], found["code"]["bias"]) == ("fc.weight", [*range(8)])
    assert "".join(others[0] for others in found["code"]["nearest"].values()) == "badcfehg"
    assert "8 words of length 30" in (tmp_path / "map.html").read_text("utf-8")
    other = mapped("net.safetensors", "--tensor", "side", "--bias", "b5")
    assert (len(other["words"]), other["code"]["length"]) == (5, 30)
    assert len(mapped("words.csv", "--code")["words"]) == 8
    with pytest.raises(SystemExit, match="“head” is not in this file"):
        mapped("net.safetensors", "--tensor", "head")


def test_the_map_of_a_small_layer_keeps_each_word_near_its_nearest():
    code = np.load(LETTER_NETWORK)["output.weight"]
    nearest = squareform(pdist(code - code.mean(axis=0), "cosine")).argsort(axis=1)[:, 1:2]
    beside = squareform(pdist(CodeMap.from_code(code).words_)).argsort(axis=1)[:, 1:4]
    assert np.mean((beside == nearest).any(axis=1)) > 0.8
