"""Damaged files give a result or a DataError, and nothing else. Each seed is a fixed run."""

from contextlib import suppress

import numpy as np
import pytest

from polycode import DataError, read_relations
from polycode.data.code_file import read_code
from tests.data.test_reading import SAME_TABLE, read

pytestmark = pytest.mark.filterwarnings("ignore")

SAMPLES = [
    *(one if isinstance(one, bytes) else one.encode() for one in SAME_TABLE.values()),
    b"class,legs\nhen,2\ncat,4\n",
    b"@relation r\n@attribute d date 'yyyy-MM'\n@attribute c {a,b}\n@data\n2020-01,a\n?,b",
    b"when,x,kind\n1/13/2020,1,a\n2/3/20 10:11,2,b\n10:11:12,3,a\n",
    np.random.default_rng(0).bytes(200),
    b"",
]
CODES = [
    b"cat [1, -1]\ndog [-1, 1]\nhen [0.5, 1e-3]",
    b"cat: +-+\ndog: -++\nhen: ++-",
    b"[[1, -1, 0], [-1, 1, 0], [0, 1, 1]]",
    b"class,b1,b2\ncat,1,-1\ndog,-1,1\nhen,1,1\n",
    b"0110\n1010\n1101\n",
]
PIECES = [bytes([sign]) for sign in b"\n\r\0\"',;:{}[]%#@?-+.e019 \t\xff\xc3"]
PIECES += [b"1e999", b"9" * 30, b"nan", b""]


def damaged(samples, seed):
    """Every sample once, changed in a few places."""
    rng = np.random.default_rng(seed)
    for sample in samples:
        raw = bytearray(sample)
        for at in rng.integers(len(raw) + 1, size=rng.integers(1, 6)):
            piece = PIECES[rng.integers(len(PIECES))] * rng.choice([1, 1, 1, 3, 50])
            raw[at : at + rng.choice([0, 1, len(piece), 12, 30])] = piece
        yield bytes(raw)


def results(reader, samples, seed):
    found = []
    for raw in damaged(samples, seed):
        with suppress(DataError):
            found.append(reader(raw))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_table_is_refused_or_has_a_label_and_a_line_for_each_row(seed):
    tables = results(read, SAMPLES, seed)
    assert 0 < len(tables) < len(SAMPLES)
    assert all(len(data.X) == len(data.y) == len(data.ids) > 0 for data in tables)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["code", "relations", "second file", "chosen roles"])
def test_every_other_reader_refuses_or_reads_a_damaged_file(kind):
    first = read(SAME_TABLE["title"])
    reader = {
        "code": read_code,
        "relations": read_relations,
        "second file": lambda raw: read(raw, like=first),
        "chosen roles": lambda raw: read(raw, -1, roles={0: "numeric"}),
    }[kind]
    samples = SAMPLES + 40 * CODES if kind == "code" else 6 * SAMPLES
    assert 0 < len(results(reader, samples, seed=100)) < len(samples)
