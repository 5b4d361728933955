"""Tables and columns of polars and pyarrow, in the types that pandas lacks."""

import polars as pl
import pyarrow as pa
import pytest

from polycode import PolycodeClassifier, TableEncoder

VALUES = [3, 1, 2, 40]


@pytest.mark.parametrize(
    "wrap", [lambda table: table.to_batches()[0], pa.Table.to_reader], ids=["batch", "reader"]
)
def test_record_batches_keep_their_names(wrap):
    encoder = TableEncoder().fit(wrap(pa.table({"a": VALUES, "b": [*"uvuv"]})))
    assert encoder.transform(wrap(pa.table({"b": ["v"], "a": [7]}))).tolist() == [[7, 0, 1]]


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
@pytest.mark.parametrize("factor", [1, 2**100])
def test_the_widest_whole_numbers_are_features_and_labels(dtype, factor):
    values = [factor * value for value in VALUES]
    table = pl.DataFrame({"a": pl.Series([*values, None], dtype=dtype)})
    assert TableEncoder().fit_transform(table)[:, 0].tolist() == [*values, 2.5 * factor]
    labels = pl.Series([7, 7, 7, 9], dtype=dtype)
    model = PolycodeClassifier(10, learner="linear").fit(table[:4].lazy(), labels)
    assert model.predict(table[:4]).tolist() == [7, 7, 7, 9]


@pytest.mark.parametrize(
    "table",
    [
        pl.DataFrame({"odd": pl.Series([[1, 2]] * 4, dtype=pl.List(pl.Int128))}),
        pl.DataFrame({"odd": [{"part": 1}] * 4}),
        pa.table({"odd": [[1.5]] * 4}),
    ],
)
def test_a_column_that_cannot_be_used_is_named(table):
    for estimator in (TableEncoder(), PolycodeClassifier()):
        with pytest.raises(ValueError, match="The column 'odd'"):
            estimator.fit(table, [0, 0, 1, 1])
