"""From bytes to X and y: forms of files, guesses, and refusals."""

import bz2
import csv
import gzip
import io
import lzma
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polycode import DataError, read_dataset
from polycode.data.reading import delimited, limits
from polycode.datasets.samples import BUNDLED, sample_path
from tests.data.writing import deflate64, ods, parquet, workbook, xls, zipped

NAN = np.nan
ROWS = ["1.5,2.25,a", "1.25,-2.5,a", "4.5,0.25,b", "4.25,0.75,b", "1008.5,5.25,c", "8.25,5.5,c"]
BODY = "\n".join(ROWS) + "\n"
PLAIN = "width,height,kind\n" + BODY
X = [[1.5, 2.25], [1.25, -2.5], [4.5, 0.25], [4.25, 0.75], [1008.5, 5.25], [8.25, 5.5]]
ARFF = "% A comment\n@relation r\n@attribute width real\n@ATTRIBUTE 'height' NUMERIC % cm\n"
ARFF += "@attribute kind {a, 'b',\n c, unused}\n@data\n"


def read(text, *arguments, **settings):
    return read_dataset(text if isinstance(text, bytes) else text.encode(), *arguments, **settings)


def each_line(change, text=PLAIN):
    return "".join(f"{change(number, line)}\n" for number, line in enumerate(text.splitlines()))


CELLS = [
    ["width", "height", "kind"],
    *([*row, kind] for row, kind in zip(X, "aabbcc", strict=True)),
]
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
SAME_TABLE = {
    "no header": BODY,
    "aligned by spaces": each_line(lambda _, line: "  " + line.replace(",", " \t ")),
    "space after the separator": each_line(lambda _, line: '"' + line.replace(",", '", "') + '"'),
    "quoted and aligned": each_line(lambda _, line: ' "' + line.replace(",", '"  \t"') + '" '),
    "separator at the end": each_line(lambda _, line: line + ","),
    "separator at the end of the data": each_line(lambda n, line: line + "," * bool(n)),
    "separator at the end of the header": each_line(lambda n, line: line + "," * (not n)),
    "R's row names": each_line(lambda n, line: f'"{n}",' * bool(n) + line),
    "pandas's index": each_line(lambda n, line: f"{n - 1 if n else ''},{line}"),
    "pandas's numbered columns": "0,1,2\n" + BODY,
    "numbers as names": "400,417,class\n" + BODY,
    "irregular tabs": PLAIN.replace(",", "\t").replace("4.5\t", "4.5\t\t"),
    "summary rows": PLAIN + "3.1,2.2,Mean\n1.5,0.7,SD\n",
    "NumPy's header": "# made today\n# width,height,kind\n" + BODY,
    "title": "Leaves, spring\n\n" + PLAIN,
    "title and no header": "Leaves, spring\n\n" + BODY,
    "padded title": "Leaves,,\nRows,6,\n,,\n" + PLAIN + ",,\n,,\n",
    "units": "width,height,kind\n(cm),(cm),\n" + BODY,
    "group names": "size,,type\n" + PLAIN,
    "total": PLAIN + "Total,11.5,\n",
    "footer": PLAIN + "\nSource: our survey\n",
    "comments": PLAIN.replace("4.5,", "# one, two, three\n#9,9,z\n% four\n4.5,"),
    "blank rows": PLAIN.replace("a\n", "a\n \n\n"),
    "joined files": PLAIN.replace("4.5,", "width,height,kind\n4.5,"),
    "Excel's separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas, no header": EUROPEAN.partition("\n")[2],
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands": PLAIN.replace("1008.5", '"1,008.5"'),
    "European thousands": EUROPEAN.replace("1008,5", "1.008,5"),
    "spaced thousands": EUROPEAN.replace("1008,5", "1\xa0008,5"),
    "accountants' minus": PLAIN.replace("-2.5", "(2.5)"),
    "typographic minus": PLAIN.replace("-2.5", "−2.5"),
    "Markdown": each_line(lambda n, s: f"| {s.replace(',', ' | ')} |" + "\n|--|--|--|" * (not n)),
    "fenced": f"```csv\n{PLAIN}```\n",
    "UTF-16 with no mark": PLAIN.encode("utf-16-be"),
    "UTF-32 with no mark": PLAIN.encode("utf-32-le"),
    "gzip": gzip.compress(PLAIN.encode(), mtime=0),
    "bzip2": bz2.compress(PLAIN.encode()),
    "xz": lzma.compress(PLAIN.encode()),
    "zip": zipped(
        Index="x" * 999, leaf_names="y" * 999, leaf_data_gz=gzip.compress(BODY.encode(), mtime=0)
    ),
    "ARFF": ARFF + BODY.replace(",b", ", 'b'"),
    "sparse ARFF": ARFF
    + "".join(f"{{0 {w}, 1 {h}{f', 2 {k}' * (k != 'a')}}}\n" for w, h, k in CELLS[1:]),
    "libsvm": "".join(f"{kind} qid:1 1:{w} 2:{h} # note\n" for w, h, kind in CELLS[1:]),
    "weighted ARFF": ARFF.replace("unused}", "unused} % was {1, 2}")
    + each_line(lambda n, line: f"{line}, {{1.0E-{n}}} % it's {n}", BODY),
    "Orange": "width\theight\tkind\nc\tcontinuous\ta b c\n\t\tclass\n" + BODY.replace(",", "\t"),
    "Orange's short form": "C#width,C#height,cD#kind\n" + BODY,
    "lined up with tabs": "leaf width\tleaf height\tkind\n"
    + each_line(lambda n, line: line.replace(",", "\t" * (1 + n % 3)), BODY),
    "Deflate64": deflate64(PLAIN.encode()),
    "Parquet": parquet(CELLS),
    "xls": xls(CELLS),
    "ods": ods(CELLS),
    "xlsx": workbook(
        About=[["Leaves"]], Data=[[None, "Leaves"], [], *([None, *row] for row in CELLS)]
    ),
}


@pytest.fixture(params=["regular", "irregular"])
def either_splitter(request, monkeypatch):
    """One odd line has a whole file split as rows of any lengths, which must change nothing."""
    if request.param == "irregular":
        monkeypatch.setattr(delimited, "regular_columns", lambda *_: [])


@pytest.mark.usefixtures("either_splitter")
def test_numbers_keep_their_spelling_and_late_slips_are_found():
    lines = [f"{i % 7}.5,0{i % 3}.50,{i * i % 11},{'ab'[i % 2]}" for i in range(90)]
    text = "\n".join(["x,dose,y1,class", *lines[:60], ",,,", *lines[60:]])
    assert sorted({*read(text, "dose").y}) == ["00.50", "01.50", "02.50"]
    data = read(text, roles={"dose": "categorical"})
    assert data.X["dose"].tolist() == [f"0{i % 3}.50" for i in range(90)]
    assert "“oops” on line 93" in " ".join(read(f"{text}\n1.5,oops,3,a").warnings)
    assert len(read(f"{text}\nTotal,135,400,").X) == 90


@pytest.mark.usefixtures("either_splitter")
@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_in_every_form(form):
    data = read(SAME_TABLE[form])
    assert (data.X.to_numpy().tolist(), data.y.tolist()) == (X, [*"aabbcc"])


@pytest.mark.usefixtures("either_splitter")
@pytest.mark.parametrize("seed", range(150))
def test_random_tables_in_random_forms_read_back(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    n_rows, separator = rng.integers(8, 40), pick(",", ";", "\t", "|", " ")
    encoding = pick("utf-8", "utf-8-sig", "utf-16", "cp1252")
    names = ["NA", "None", "hid", "hId", "grün", "a b", 'say "x"', "1,5 kg", "=1+1", "a;b", "x|y"]
    y = rng.permutation(np.resize(rng.choice(names, rng.integers(2, 5), replace=False), n_rows))
    numbers = (
        rng.standard_normal((n_rows, rng.integers(1, 6))) * 10.0 ** rng.integers(-2, 5)
    ).round(4)
    numbers[1:, 1:][rng.random(numbers[1:, 1:].shape) < 0.1] = NAN
    decimal, gap = pick(".", ","), pick("?", "NA", *[""] * (separator != " "))
    rows = [
        [gap if np.isnan(v) else f"{v:.4f}".replace(".", decimal) for v in row] for row in numbers
    ]
    header, label_first, numbered = (
        [f"x{j}" for j in range(numbers.shape[1])],
        *(rng.random(2) < 0.5),
    )
    for number, (row, label) in enumerate(zip([header, *rows], ["what", *y], strict=True)):
        row.insert(0 if label_first else len(row), label)
        row[:0] = [number or "no."] * int(numbered)

    text = io.StringIO()
    ending = pick("\n", "\r\n", "\r")
    text.write(pick("", "Survey\n\n", "# made by hand\n").replace("\n", ending))
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=pick(0, 1))
    for row in [header] * pick(0, 1) + rows:
        writer.writerows([row] + [[]] * (rng.random() < 0.02))
    data = read(pick(bytes, gzip.compress)(text.getvalue().encode(encoding)))
    np.testing.assert_array_equal(data.X.to_numpy(), numbers)
    assert data.y.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("width,height,kind\n", "only a header"),
        (bytes(range(256)) * 9, "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "workbook is damaged"),
        ('[{"a": 1}]', "JSON"),
        (PLAIN.replace("4.5,", "4.5,7,7,"), "line 4 has 5 fields"),
        (PLAIN.replace("1.5,2.25", "1.5"), "line 2 has 2 fields"),
        (BODY.replace("1.5,2.25", "1.5,7,2.25"), "line 1 has 4 fields"),
        (PLAIN + "8.75", "line 8 has 1 field "),
        (PLAIN.replace("0.25,b", '0.25,"b'), "quote on line 4"),
        (PLAIN.replace("0.25,b", '0.25,"b\n\n# note'), "quote on line 4 is never closed"),
        (PLAIN.replace(",a", ',"a\n\nb"').replace("8.25,", "\n8,2,5,"), "line 12 has 5 fields"),
        (PLAIN.replace("4.5,", "See below\n4.5,"), "line 4 has 1 field "),
        (PLAIN.replace("b\n", "a\n").replace("c\n", "a\n"), "only one class, “a”"),
        (each_line(lambda n, _: f"{n / 7},{n / 3}", "\n" * 40), "continuous"),
        ("a\nb\na\n", "Only one column"),
        (ARFF + "1,2,a\n1,2,z\n", "Line 9 has “z”"),
        (ARFF + "1,2,a\n{7 1}\n", "Line 9 has the entry"),
        ("1 1:2 2:3\n2 2:1 1:5\n", "indices on line 2"),
        ("1 1:2 2:3\n" * 9 + "2 1:x\n", "Line 10"),
        ("1 1:2 999999999:3\n2 1:5\n", "index past the limit"),
        ("1," * 30_000, "limit of 20,000 columns"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "damaged"),
        (deflate64(PLAIN.encode(), method=98), "packed with PPMd"),
        (parquet(CELLS)[:-20], "Parquet file is damaged"),
        (
            workbook(Data=[[*CELLS[0][:2], "class"], *([*row, "=A2>2"] for row in X)]),
            "no result for 6 formulas, from row 2",
        ),
        (Path("tests/fixtures/classifier-v1.polycode").read_bytes(), "polycode model, not a table"),
        (Path("tests/fixtures/scene-v1.json").read_bytes(), "polycode scene, not a table"),
        (zipped(README="words"), "no file of data"),
        (workbook(Data=CELLS)[:-40], "damaged"),
        ("x,class\n" + "".join(f"0.5,c{n // 2}\n" for n in range(4100)), "limit of 2,000"),
        ("x,label:a,label:b\n0.5,1,0\n0.7,-1,1\n", "negative.*line 3"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(DataError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("limit", "value", "text"),
    [
        ("MAX_BYTES", 10**6, gzip.compress(bytes(2 * 10**6))),
        ("MAX_BYTES", 10**6, zipped(a_csv=bytes(2 * 10**6))),
        ("MAX_ROWS", 5, PLAIN),
        ("MAX_ROWS", 5, SAME_TABLE["aligned by spaces"]),
        ("MAX_CELLS", 17, SAME_TABLE["sparse ARFF"]),
        ("MAX_CELLS", 17, SAME_TABLE["xlsx"]),
        ("MAX_EXTENT", 17, SAME_TABLE["ods"]),
    ],
    ids=["gzip", "zip", "csv", "spaces", "arff", "xlsx", "ods"],
)
def test_every_format_keeps_to_the_limits(monkeypatch, limit, value, text):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(DataError, match="limit"):
        read(text)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("grün", "cp1252"),
        ("żółty błąd", "cp1250"),
        ("зелёный цвет", "cp1251"),
        ("東京都", "cp932"),
    ],
)
def test_windows_encodings_are_recognised_and_flagged(name, encoding):
    data = read(PLAIN.replace(",a", f",{name}").encode(encoding))
    assert data.y[0] == name
    assert "not UTF-8" in data.warnings[0]


@pytest.mark.parametrize(
    ("name", "encoding"), [("みどりの色", "cp932"), ("grün", "mac-roman"), ("綠色", "cp950")]
)
def test_an_encoding_that_cannot_be_guessed_is_flagged_and_can_be_set(name, encoding):
    raw = PLAIN.replace(",a", f",{name}").encode(encoding)
    assert "set the encoding" in read(raw).warnings[0]
    assert (read(raw, encoding=encoding).y[0], read(raw, encoding=encoding).warnings) == (name, [])


@pytest.mark.parametrize("n_rows", [60, 60_000])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_late_accents_and_late_proof_of_the_decimal_mark_count_at_any_size(n_rows, encoding):
    early, late = "7;1.234;1.500;plain\n" * (n_rows // 2), "8;2,25;1.500;plain\n" * (n_rows // 2)
    data = read(f"a;b;c;class\n{early}{late}9;1;2;grün und schön\n".encode(encoding))
    assert (data.X["c"].iloc[0], data.y.iloc[-1]) == (1500, "grün und schön")
    assert ("not UTF-8" in data.warnings[0]) == (encoding != "utf-8")


@pytest.mark.parametrize("early", ["", "\f\n", "# \x1b[0m\n"])
def test_utf8_is_known_by_an_accent_after_200_kb_whatever_comes_before(early):
    data = read(f"{PLAIN}{early}{BODY * 4000}1.5,2.5,café\n2.5,1.5,café\n")
    assert (data.y.iloc[-1], "not UTF-8" in " ".join(data.warnings)) == ("café", False)


def test_class_names_stay_as_typed_and_lookalikes_can_be_merged():
    names = ["01", "1", "NA", "hid", "hId", "hid", "A+", "A-", "e\u0301", "é", "?", ""]
    text = "x,kind\n" + "".join(f"{n}.5,{name}\n" for n, name in enumerate(names))
    data = read(text)
    assert data.y.tolist() == [*names[:8], "é", "é"]
    assert sorted(data.lookalikes) == [("01", "1"), ("hid", "hId")]
    assert "2 rows with no label, from line 12" in " ".join(data.warnings)
    changed = read(text, merge={"hId": "hid"}, no_label=["NA"]).class_counts
    assert (changed["hid"], changed["?"], "NA" in changed) == (3, 1, False)


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


RNG = np.random.default_rng(0)
SIZE, CODES = RNG.standard_normal(60).round(3), RNG.integers(1, 4, 60)
FLAGS, PLACES = RNG.integers(0, 2, (3, 60)), RNG.random((3, 60)).argsort(axis=0) + 1
TIED = np.c_[[1, 1, 3], PLACES[:, 1:]]
ONE_HOT = np.eye(3, dtype=int)[CODES - 1].T


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("n", np.arange(60), "identifier"),
        ("n", RNG.permutation(60) + 1, "identifier"),
        ("", np.cumsum(CODES), "identifier"),
        ("", RNG.integers(10**5, 10**7, 60), "identifier"),
        ("patient_id", RNG.integers(99, 999, 60), "identifier"),
        ("name", [f"s{min(n, 58)}" for n in range(60)], "identifier"),
        ("", RNG.choice(900, 60, replace=False), "identifier"),
        ("", np.resize(np.arange(30), 60), "identifier"),
        ("patientid", RNG.choice(10**6, 60, replace=False), "identifier"),
        ("subject_id", np.repeat(np.arange(15), 4), "group"),
        ("NO", RNG.integers(1, 90, 60), "numeric"),
        ("visit_date", 20240100 + CODES, "ignored"),
        ("income", RNG.integers(10**4, 10**5, 60), "numeric"),
        ("acid", SIZE, "numeric"),
        ("depth", ["ca. 7", "#DIV/0!", *SIZE[2:]], "numeric"),
        ("doors", np.resize(["2", "3", "4", "5more"], 60), "categorical"),
        ("seen", pd.date_range("2024-01-01", periods=60), "ignored"),
        ("void", [""] * 60, "ignored"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_roles_follow_from_the_content(name, values, role):
    data = read(table(**{name: values}, size=SIZE, grade=CODES))
    assert (data.columns[name or "column 1"].role, data.label_columns) == (role, ["grade"])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (PLAIN.replace("4.5,", "ca. 4.5,"), "“ca. 4.5” on line 4"),
        (PLAIN.replace("4.5,", "inf,"), "“inf” on line 4"),
        ('n,kind\n"1,200",a\n"2,500",b\n7,a\n9,b\n', "fraction or thousands"),
        (
            table(a=np.array([*"xyz"])[CODES - 1], b=SIZE, c=np.resize([*"uv"], 60)),
            "“a” could also",
        ),
        (table(a=SIZE, code=CODES * 10 + SIZE / 9, label=CODES), "leak: “code”"),
        (table(x=SIZE, a=FLAGS[0], b=FLAGS[1]), "several labels, choose them"),
        (table(x=SIZE, Class=np.resize([*"xyz"], 60), end=np.resize([*"uv"], 60)), "“end” could"),
        (table(share=["77%", *SIZE[1:]], label=CODES), "% sign"),
        (zipped(red_csv=PLAIN, white_csv=BODY), "also holds “white.csv”"),
        (workbook(One=CELLS, Two=CELLS), "You can choose “Two”"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_doubts_are_spoken(text, warning):
    assert warning in " ".join(read(text).warnings)


def test_a_clean_file_raises_no_doubt_and_every_guess_can_be_overruled():
    assert read(PLAIN).warnings == []
    text = table(n=np.arange(60), size=SIZE, code=CODES, kind=np.resize([*"ab"], 60))
    data = read(text, "CODE", roles={"n": "numeric", -1: "ignored"})
    assert (list(data.X), data.y.name) == (["n", "size"], "code")
    assert read(text, roles={"code": "categorical"}).X["code"].dtype == "category"
    assert len(read(BODY, header=True).X) == 5
    assert read(PLAIN, header=False).y[0] == "kind"
    assert read(PLAIN.replace(",", "~"), separator="~").X.shape == (6, 2)
    assert read('n,kind\n"1,200",a\n"2,500",b\n7,a\n9,b\n', decimal=",").X["n"][0] == 1.2
    assert read(PLAIN.replace(",a", ",α").encode("cp1253"), encoding="cp1253").y[0] == "α"
    assert len(read(workbook(One=CELLS, Two=CELLS[:5]), sheet="Two").X) == 4
    assert len(read(zipped(a_csv=PLAIN, b_csv=BODY + BODY), member="a.csv").X) == 6
    with pytest.raises(DataError, match="no column called “knd”"):
        read(text, "knd")


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"grade1": CODES, "grade2": PLACES[0], "x": SIZE, "done": FLAGS[0]}, "done"),
        ({"x": SIZE, "status": FLAGS[0], "z": SIZE[::-1]}, "status"),
        (
            {
                "a": CODES,
                "b": np.arange(60) * 4 % 97,
                "c": FLAGS[0] * 0,
                "d": FLAGS[0] * 0,
                "e": FLAGS[0] * 0,
            },
            "a",
        ),
        ({"a": np.resize([*"xy"], 60), "b": SIZE, "c": ["?", *np.resize([*"uv"], 59)]}, "a"),
    ],
)
def test_the_label_is_found_where_it_is_not_last(columns, label):
    assert read(table(**columns)).label_columns == [label]


def test_a_first_row_of_numbers_is_a_header_only_if_they_count_evenly():
    body = "".join(f"{n}.5,{n % 3}.25,{n % 4},{'ab'[n % 2]}\n" for n in range(9))
    assert list(read("400.0,402.0,404.0,cultivar\n" + body).X) == ["400.0", "402.0", "404.0"]
    assert len(read("5.1,<0.1,3,rare\n" + body).X) == 10


def test_a_table_of_only_text_finds_its_header_or_the_lack_of_one():
    body = "".join(f"{a},{b},{c}\n" for a in ("low", "high") for b in ("x", "y") for c in "pq")
    assert (list(read("cost,kind,class\n" + body).X), len(read(body).X)) == (["cost", "kind"], 8)


def arff_of_flags(relation):
    head = "".join(f"@attribute {name} {{0,1}}\n" for name in "abc")
    return f"@relation '{relation}'\n{head}@data\n" + "".join(
        f"{a},{b},{c}\n" for a, b, c in FLAGS.T
    )


@pytest.mark.parametrize(
    ("text", "task", "grades"),
    [
        (table(x=SIZE, a=FLAGS[0], b=FLAGS[1], c=FLAGS[2]), "labels", FLAGS),
        (table(label_a=FLAGS[0] > 0, label_b=FLAGS[1] > 0, x=SIZE), "labels", FLAGS[:2]),
        (table(x=SIZE, a=PLACES[0], b=PLACES[1], c=PLACES[2]), "ranks", 4 - PLACES),
        (table(x=SIZE, **{"grade:a": CODES, "grade:b": FLAGS[0]}), "grades", [CODES, FLAGS[0]]),
        (table(a=TIED[0], b=TIED[1], c=TIED[2], x=SIZE), "ranks", 4 - TIED),
        (table(x=SIZE, a=PLACES[0] - 1, b=PLACES[1] - 1, c=PLACES[2] - 1), "ranks", 4 - PLACES),
        (
            table(x=FLAGS[0], y=FLAGS[1], a=ONE_HOT[0], b=ONE_HOT[1], c=ONE_HOT[2]).replace(
                "y", "z"
            ),
            "labels",
            ONE_HOT,
        ),
        (arff_of_flags("r: -C 2"), "labels", FLAGS[:2]),
        (
            zipped(r_arff=arff_of_flags("r"), r_xml='<label name="a"/><label name="c"/>'),
            "labels",
            FLAGS[::2],
        ),
        ("0,2 1:0.5\n1 1:0.7\n 1:0.9\n", "labels", [[1, 0, 0], [0, 1, 0], [1, 0, 0]]),
    ],
    ids=[
        "flags",
        "prefix",
        "ranks",
        "grades",
        "tie",
        "from 0",
        "one-hot",
        "MEKA",
        "Mulan",
        "libsvm",
    ],
)
def test_several_label_columns_become_a_rankers_grades(text, task, grades):
    data = read(text)
    assert data.task == task
    np.testing.assert_array_equal(data.y.T, grades)


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_read_as_pandas_reads_them_and_only_the_vowels_have_a_group(name):
    data, expected = (
        read_dataset(sample_path(name)),
        pd.read_csv(sample_path(name), dtype={"class": str}),
    )
    assert data.y.tolist() == expected.pop("class").tolist()
    expected = expected.drop(columns=["animal", "speaker"], errors="ignore")
    pd.testing.assert_frame_equal(data.X.astype(expected.dtypes), expected)
    groups = [column for column, guess in data.columns.items() if guess.role == "group"]
    assert groups == ["speaker"] * (name == "vowel")
