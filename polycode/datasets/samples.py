"""The bundled real data sets. `sample_data/README.md` gives their sources."""

from __future__ import annotations

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from polycode.datasets.bundle import BUNDLE
from polycode.datasets.labelled_rows import HELD_OUT_EVERY, LabelledRows
from polycode.datasets.vowel_chart import VOWEL_CHART
from polycode.splitting.splitter import Splitter

# Those that the Playground offers.
SAMPLES = {
    "glass": "These fragments of glass, which the paper also uses, come in six types that overlap.",
    "iris": "Of Fisher's three species of iris, one stands apart and two touch.",
    "wine": "These wines come from three kinds of grape, which their chemistry tells apart.",
    "vowel": "Fifteen speakers say eleven English vowels, some of whose names differ only by case.",
    "digits": "Each point is a handwritten digit of 8 × 8 pixels.",
}
BUNDLED = SAMPLES | {
    "vehicle": "These are silhouettes of four vehicles. The two cars are hard to tell apart.",
    "segment": "These patches of outdoor photographs show sky, grass, a path or four other things.",
    "letter": "These are the 26 capital letters, in 20 fonts, each distorted in many ways.",
    "soybean": "These plants have nineteen diseases. Every feature is text, and there are gaps.",
    "zoo": "These animals are of seven types, some very rare. Each has a name.",
    "penguins": "These penguins are of three species. The table has numbers, text and gaps.",
}

# The worked example of Your data is the vowels again, each called by a word that has it.
EXAMPLE = "vowels"
TABLES = {EXAMPLE: "Fifteen speakers say eleven English vowels."} | BUNDLED


def sample_content(name: str) -> bytes:
    """Of any of the `TABLES`."""
    if name != EXAMPLE:
        return sample_path(name).read_bytes()
    lines = (line.rpartition(",") for line in sample_path("vowel").read_text("utf-8").splitlines())
    words = {name: word for name, (word, *_) in VOWEL_CHART.items()}
    return "".join(f"{cells},{words.get(name, name)}\n" for cells, _, name in lines).encode()


def sample_path(name: str) -> Path:
    return BUNDLE / "sample_data" / f"{name}.csv"


def load_sample(name: str, seed: int = 0) -> LabelledRows:
    """One of the sets that have only numbers and no gaps. `seed` chooses the held-out rows."""
    # It needs pandas, for which the toys need not wait.
    from polycode.splitting.grouping import Grouping, Tie, checked_groups

    with sample_path(name).open(encoding="utf-8", newline="") as file:
        header, *records = csv.reader(file)
    class_names = list(dict.fromkeys(record[-1] for record in records))
    labels = np.array([class_names.index(record[-1]) for record in records])
    columns = dict(zip(header[:-1], np.array(records).T, strict=False))
    speakers = checked_groups(columns.pop("speaker", None), len(records))
    X = np.column_stack([*columns.values()]).astype(float)
    rows = LabelledRows.split(X, labels, [*columns], class_names, np.random.default_rng(seed))
    if (grouping := Grouping.of(X, labels, speakers)).groups is None:
        return rows
    if grouping.tie is Tie.COPIES:
        return replace(rows, held_out=rows.held_out[grouping.groups])
    folds = Splitter(HELD_OUT_EVERY, seed).folds(labels, grouping.groups)
    return replace(rows, held_out=folds == seed % HELD_OUT_EVERY)
