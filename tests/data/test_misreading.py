"""Files that invite a wrong reading."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.pipeline import make_pipeline

from polycode import DataError, PolycodeClassifier, load_model
from polycode.data.code_file import read_code
from polycode.storage.model_file import model_bytes
from tests.data.test_reading import read
from tests.data.writing import ods, rewritten, shown_as, workbook, xls

ARFF = "@relation r\n@attribute a real\n@attribute b TYPE\n@attribute kind {oak,elm,ash}\n@data"
KINDS = ["oak", "elm", "ash"]


def rows_of(seed=0, n_rows=30):
    rng = np.random.default_rng(seed)
    return [
        [round(1.1 + n % 3 + rng.random() / 2, 3), round(40 + 9 * rng.random(), 2), KINDS[n % 3]]
        for n in range(n_rows)
    ]


def csv(rows, header="a,b,kind", separator=","):
    lines = [separator.join(map(str, row)) for row in rows]
    return "\n".join([header, *lines] if header else lines) + "\n"


def fitted(data):
    """After a trip through a model file, which must keep all that a second file needs."""
    model = make_pipeline(data.encoder(), PolycodeClassifier(learner="linear", early_stopping=True))
    return load_model(model_bytes(model.fit(data.X, data.y)))


def told(data):
    return " ".join(data.warnings)


@pytest.mark.parametrize("seed", range(9))
def test_rankings_with_ties_are_found_and_ratings_are_not(seed):
    rng = np.random.default_rng(seed)
    marks, X = rng.integers(1, 4, (80, 3 + seed % 2)), rng.random((80, 2)).round(3)
    names = ["a", "b", *"PQRS"[: marks.shape[1]]]
    ranks = rankdata(marks, ["dense", "min", "average"][seed % 3], axis=1)
    ranked = read(pd.DataFrame(np.c_[X, ranks], columns=names).to_csv(index=False))
    assert (ranked.task, ranked.label_columns) == ("ranks", names[2:])
    assert read(pd.DataFrame(np.c_[X, marks], columns=names).to_csv(index=False)).task == "classes"


@pytest.mark.parametrize("seed", range(8))
def test_a_pixel_that_is_seldom_lit_is_not_the_label(seed):
    rng = np.random.default_rng(seed)
    lit = rng.random((100, 64)) < np.r_[0, 0.02, 0.05, [0.4] * 57, 0.05, 0.02, 0.01, 0]
    lit[7, -2] = True
    pixels = lit * rng.integers(1, [2, 256][seed % 2], lit.shape)
    table = np.c_[rng.integers(0, 10, 100), pixels[:, : 64 - seed // 4]]
    assert read(csv(table, "")).label_columns == ["column 1"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [("# of stems",) * 2, ("% protein",) * 2, ("% of total",) * 2, ("# width", "width")],
)
def test_a_sign_before_the_first_name(typed, name):
    assert list(read(csv(rows_of(), f"{typed},b,kind")).X) == [name, "b"]


@pytest.mark.parametrize("place", range(3))
def test_a_quoted_cell_may_hold_lines_with_separators(place):
    note = '"First line\nsecond, third, fourth, fifth\nlast,b,c,d"'
    names = ["a", "b"]
    names.insert(place, "site")
    text = csv(
        [[*row[:place], note, *row[place:]] for row in rows_of()], ",".join([*names, "kind"])
    )
    assert read(text).X["site"].tolist() == [note.strip('"')] * 30


def test_a_cell_that_looks_like_rows_is_refused_until_the_separator_is_set():
    text = csv(rows_of()).replace(",elm", ',"elm', 1).replace(",ash", ',ash"', 1)
    with pytest.raises(DataError, match=r"quote on line 3.*set the separator"):
        read(text)
    assert "line 3 holds what looks like rows" in told(read(text, separator=","))


@pytest.mark.parametrize("separator", [",", ", ", " ", "  ", "\t\t", "]"])
def test_a_quoted_cell_keeps_its_spaces_and_its_rows_keep_their_lines(separator):
    note = 'one,  "two"\t]\n\n three'
    cell = '"' + note.replace('"', '""') + '"'
    rows = [[a, cell, kind, f"r{n}"] for n, (a, _, kind) in enumerate(rows_of())]
    text = csv(rows, separator.join(["a", "site", "kind", "id"]), separator)
    data = read(text, separator=separator.replace(", ", ","))
    assert data.X["site"].tolist() == [note] * 30
    assert data.ids["line"].tolist() == [*range(2, 92, 3)]


def test_uneven_spaces_around_quoted_cells():
    data = read("a site kind\n" + '1.5  "x  y" oak\n 2.5\t"p q" elm \n' * 4)
    assert data.X.to_numpy().tolist() == [[1.5, "x  y"], [2.5, "p q"]] * 4


def test_doubled_tabs_late_in_a_file_whose_cells_hold_spaces():
    rows = [[a, b, f"{kind} tree"] for a, b, kind in rows_of(n_rows=1500)]
    text = csv(rows, "a\tb\tkind", "\t") + "2.5\t\t41\t\telm tree\n"
    assert read(text).X.iloc[-1].tolist() == [2.5, 41]


def test_dates_are_left_out_with_a_word_and_can_be_used_as_times():
    head = ARFF.replace("TYPE", "date yyyyMMdd")
    days = [(a, day, kind) for day, (a, _, kind) in enumerate(rows_of(), start=1)]
    arff = csv([(a, f"197001{day:02}", kind) for a, day, kind in days], head)
    assert "holds dates" in told(read(arff))
    for text in [
        arff,
        *(
            csv([(a, form.format(day), kind) for a, day, kind in days])
            for form in ("1970-01-{:02}", "{}/1/1970", "1/{}/1970", "{} Jan 1970")
        ),
    ]:
        assert read(text, roles={"b": "numeric"}).X["b"].tolist() == [86400 * n for n in range(30)]
    first = read(csv([(a, f"{day}/1/1970", k) for a, day, k in days]), roles={"b": "numeric"})
    assert read("a,b\n2,3/1/1970\n3,4/1/1970\n", like=first).X["b"].tolist() == [
        2 * 86400,
        3 * 86400,
    ]
    with pytest.raises(DataError, match="with the day or with the month"):
        read(
            csv([(a, f"{day % 9 + 1}/1/1970", k) for a, day, k in days]),
            "kind",
            roles={"b": "numeric"},
        )


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_merged_cell_holds_for_its_range(kind):
    rows = sorted(rows_of(), key=lambda row: row[2])
    cells = [
        ["a", "b", "kind"],
        *([a, b, None if n % 10 else k] for n, (a, b, k) in enumerate(rows)),
    ]
    merged = [(2, top, top + 9) for top in (1, 11, 21)]

    def merge(sheet):
        for _, top, bottom in merged:
            sheet.merge_cells(f"C{top + 1}:C{bottom + 1}")

    raw = (
        workbook(merge, Data=cells)
        if kind == "xlsx"
        else {"xls": xls, "ods": ods}[kind](cells, merged)
    )
    assert read(raw).y.tolist() == [row[2] for row in rows]


def test_an_xlsx_workbook_in_its_rarer_forms():
    cells = [["a", "b", "kind"], *rows_of()]
    usual, plain = workbook(Data=cells), read(csv(rows_of()))
    strict = {
        b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
        b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
    }
    for changes in [
        strict,
        {rb'<c r="\w+"': b"<c", rb'<row r="\d+"': b"<row"},
        {rb'dimension ref="[\w:]+"': b'dimension ref="A1"'},
        {rb">oak<": b">oak_x000D_<"},
    ]:
        data = read(rewritten(usual, changes))
        assert (data.X.equals(plain.X), data.y.equals(plain.y)) == (True, True), changes


def test_a_far_cell_is_past_a_limit_and_a_far_style_is_nothing():
    cells = [["a", "b", "kind"], *rows_of()]
    with pytest.raises(DataError, match="reaches to row 1,048,576 and column 16,384"):
        read(workbook(lambda sheet: sheet.cell(2**20, 2**14, "x"), Data=cells))
    styled = workbook(lambda sheet: setattr(sheet["XFD99999"], "number_format", "0%"), Data=cells)
    assert len(read(styled).X) == 30


def test_a_workbooks_durations_are_seconds_and_an_impossible_date_is_no_damage():
    hours = [10.5 + n * 7 % 40 for n in range(30)]
    rows = [[a, hour / 24, kind] for (a, _, kind), hour in zip(rows_of(), hours, strict=True)]
    cells = [["a", "b", "kind"], *rows]
    for raw in (workbook(shown_as("[h]:mm"), Data=cells), xls(cells, formats={1: "[h]:mm"})):
        assert read(raw).X["b"].tolist() == [3600 * hour for hour in hours]
    for n, row in enumerate(rows):
        row[1] = 20240131 if n == 5 else 45000 + n
    for raw in (workbook(shown_as("d/m/yy"), Data=cells), xls(cells, formats={1: "d/m/yy"})):
        assert (read(raw).X.shape, "“20240131” on row 7" in told(read(raw))) == ((30, 1), True)


@pytest.mark.parametrize(
    "words",
    [
        ["[1, -1]", "[-1, 1]", "[0.5, 1e-3]"],
        ["+-+-", "-++-", "++--"],
        ["0110", "1010", "1101"],
        ["+0-", "0+-", "-0+"],
        ["1 -1", "-1 1", "1 1"],
    ],
)
@pytest.mark.parametrize("joint", [" ", ": ", " = ", "\t"])
def test_a_code_with_names_reads_as_it_does_without_them(words, joint):
    names = (
        ["cat", "dog", "e"] if joint == " " or words[0] == "1 -1" else ["big cat", "class 2", "é"]
    )
    code = read_code(
        "\n".join(name + joint + word for name, word in zip(names, words, strict=True)).encode()
    )
    assert code.names == tuple(names)
    np.testing.assert_array_equal(code.words, read_code("\n".join(words).encode()).words)


@pytest.mark.parametrize("unit", ["s", "us", "ns"])
def test_parquet_gives_durations_in_seconds_and_its_index_is_no_label(unit):
    table = pd.DataFrame(rows_of(), columns=["a", "b", "tree"], index=[*"uvw"] * 10)
    table["b"] = pd.to_timedelta(range(7, 217, 7), unit="s").as_unit(unit)
    data = read(table.rename_axis("site").to_parquet())
    assert (data.label_columns, data.X["b"].tolist()) == (["tree"], [*range(7, 217, 7)])


def counts_of_words(seed, width, rates):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 3, 150)
    topics = rng.choice([1, 6], (3, width), p=[0.9, 0.1])
    return rng.poisson(rates * topics[y] * rng.exponential(1, (150, 1))), y


@pytest.mark.parametrize("width", [12, 60, 150])
@pytest.mark.parametrize("classes", [[1, 2, 3], [0, 1, 2], [0, 1, 1], [-1, 1, 1]])
@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.slow
def test_the_label_is_found_among_counts_that_are_mostly_0(width, classes, is_first):
    for seed, rates in enumerate([0.01, 0.04, 0.1, 1 / np.arange(1, width + 1) ** 1.5]):
        counts, y = counts_of_words(seed, width, rates)
        labels = np.array(classes)[y]
        table = np.c_[labels, counts[:, ::-1]] if is_first else np.c_[counts, labels]
        data = read(csv(table, ",".join(f"V{n}" for n in range(width + 1))))
        assert data.label_columns == [f"V{0 if is_first else width}"], seed


BITS, SIGNS = [[0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]], [[1, -1, 1], [-1, 1, 1], [1, 1, -1]]


@pytest.mark.parametrize(
    ("text", "names", "words"),
    [
        ("class,code\n1,0011\n2,0101\n3,0110", "123", BITS),
        ("0 0011\n1 0101\n2 0110", "012", BITS),
        ('digit;word\r\n7;"0011"\r\n4;"0101"\r\n9;"0110"\r\n', "749", BITS),
        ("1: 1 -1 1\n2: -1 1 1\n3: 1 1 -1", "123", SIGNS),
        ("1 [1, -1, 1]\n2 [-1, 1, 1]\n3 [1, 1, -1]", "123", SIGNS),
        ("digit,a,b,c\n0,1,-1,1\n1,-1,1,1\n2,1,1,-1", "012", SIGNS),
        ('"","V1","V2","V3"\n"1",1,-1,1\n"2",-1,1,1\n"3",1,1,-1', "123", SIGNS),
        (pd.DataFrame(SIGNS).to_csv(), "012", SIGNS),
        (pd.DataFrame(SIGNS).to_csv(sep="\t"), "012", SIGNS),
        (pd.DataFrame(SIGNS, [*"xyz"]).to_csv(sep=";"), "xyz", SIGNS),
        (pd.DataFrame(SIGNS, [5, 7, 9], [*"abc"]).to_csv(), "579", SIGNS),
        (pd.DataFrame(SIGNS).to_csv(index=False), "ABC", SIGNS),
        (pd.DataFrame(BITS).to_string(), "012", BITS),
        ("0,1\n0.87,-0.5\n-0.87,-0.5", "ABC", [[0, 1], [0.87, -0.5], [-0.87, -0.5]]),
        ("0 1 2\n1 2 0\n2 0 1", "ABC", [[0, 1, 2], [1, 2, 0], [2, 0, 1]]),
        ("1,10\n2,11", "AB", [[1, 10], [2, 11]]),
    ],
)
def test_a_code_with_numbered_rows_or_columns(text, names, words):
    code = read_code(text.encode())
    assert (code.names, code.words.tolist()) == (tuple(names), words)


@pytest.mark.parametrize("form", ["xlsx", "xls", "pandas", "clock"])
def test_durations_are_a_feature_even_in_the_place_of_an_identifier(form):
    hours = [10 + n * 7 % 100 for n in range(30)]
    rows = [[hour / 24, b, kind] for (_, b, kind), hour in zip(rows_of(), hours, strict=True)]

    def as_durations(sheet):
        for cell in sheet["A"]:
            cell.number_format = "[h]:mm"

    written = {"pandas": lambda hour: pd.Timedelta(hours=hour), "clock": "{}:00:00".format}
    if form in written:
        raw = csv([[written[form](round(24 * a)), *rest] for a, *rest in rows], "")
    else:
        raw = xls(rows, formats={0: "[h]:mm"}) if form == "xls" else workbook(as_durations, A=rows)
    data = read(raw)
    assert (data.X["column 1"].tolist(), data.warnings) == ([3600 * hour for hour in hours], [])


def test_an_odd_cell_among_dates_is_named():
    rows = [[a, f"2024-01-{n + 1:02}", kind] for n, (a, _, kind) in enumerate(rows_of())]
    rows[2][1] = "NA"
    assert "but has" not in told(read(csv(rows))) + told(read(csv(rows), roles={"b": "numeric"}))
    rows[4][1] = "2024-02-30"
    assert "“2024-02-30” on line 6" in told(read(csv(rows), roles={"b": "numeric"}))
    rows[3][1] = "soon"
    assert "“b” holds dates, but has “soon” on line 5." in told(read(csv(rows)))


@pytest.mark.parametrize(("far", "advice"), [(4500, "typing slip"), (-999, "code for a gap")])
def test_a_far_value_is_pointed_out_and_stops_nothing(far, advice):
    rows = rows_of()
    assert "far from" not in told(read(csv(rows)))
    rows[7][1] = far
    data = read(csv(rows))
    assert f"“b” has “{far}” on line 9, far from the rest" in told(data)
    assert (advice in told(data), data.needs_choices, data.X["b"][7]) == (True, False, far)


def test_a_workbook_is_called_damaged_only_if_it_is():
    cells = [["a", "b", "kind"], *rows_of()]
    whole = workbook(Data=cells)
    with pytest.raises(DataError, match="is damaged"):
        read(rewritten(whole, {b"</sheetData>": b"</sheetDat"}))
    cells[5][1] = 1e12
    for raw, cause in [
        (workbook(shown_as("[h]:mm"), Data=cells), "in a form that cannot be read"),
        (rewritten(whole, {rb"<sheet [^>]*>": b""}), "no sheet of cells"),
        (xls(cells).replace("Workbook".encode("utf-16-le"), b"D\0" * 8), "no workbook"),
        (b"PARE\x15\0\1PARE", "encrypted Parquet"),
    ]:
        with pytest.raises(DataError, match=cause):
            read(raw)


def test_a_code_page_is_guessed_however_late_its_letters_come():
    late = [[1.5, 2.5, name] for name in ["обыкновенная берёза", "старая сосна", "дуб"] * 9]
    assert "старая сосна" in read(csv(rows_of(n_rows=2000) + late).encode("cp1251")).class_counts
