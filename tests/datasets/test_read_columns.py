import csv
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lecture_code import datasets

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "Site,Dose (µg),Réponse\nKöln,0.5,1234.5\nBern,1.25,-20\nNîmes,2,3e-2\n"
EXPECTED = {"Dose (µg)": [0.5, 1.25, 2], "Réponse": [1234.5, -20, 0.03]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, names=tuple(EXPECTED), **options):
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        table = datasets.read_columns(file, names, **options)
        assert all(column.dtype == np.float64 for column in table.values())
        return {name: column.tolist() for name, column in table.items()}

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "old Mac encoding": CLEAN.replace("\n", "\r").encode("mac_roman"),
    "no last line end": CLEAN.strip(),
    "title": '"Trial 3" results; May, 2020\n\n' + CLEAN,
    "title that is a heading": "Réponse,,\n" + CLEAN,
    "separator hint": "sep=;\n" + GERMAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "another case": CLEAN.upper(),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "line break in a cell": CLEAN.replace("Bern", '"Bern,\nold town"'),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": GERMAN.replace("1234,5", "1.234,5"),
    "thousands spaces": GERMAN.replace("1234,5", "1\u202f234,5"),
    "Qualtrics": CLEAN.replace(
        "\n",
        "\nWhere?,How much?,Why?\n" + ",".join(['"{""ImportId"":""Q1""}"'] * 3) + "\n",
        1,
    ),
    "R's write.csv": '"",' + CLEAN.strip().replace("\n", '\n"1",'),
    "typeset minus": CLEAN.replace("-20", "−20"),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_a_table_gives_the_same_numbers(read, way):
    assert read(SAVED[way]) == EXPECTED
    assert read(SAVED[way], "Réponse") == {"Réponse": EXPECTED["Réponse"]}


@settings(max_examples=60)
@given(
    st.lists(st.tuples(*[st.floats(-1e300, 1e300)] * 2), max_size=8),
    st.text("abµ²€%#() ", max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_written_table_is_read_back_exactly(
    read, rows, unit, delimiter, mark, encoding, quoting
):
    rows, names, text = [*rows, (0.5, 0.5)], [f"{unit} y", "x"], io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(names)
    writer.writerows([repr(value).replace(".", mark) for value in row] for row in rows)
    table = read(text.getvalue().encode(encoding), names)
    assert list(zip(*table.values(), strict=True)) == rows


@given(st.text('xy,;\t\n\r"1.- e', max_size=30))
def test_any_text_gives_finite_numbers_or_a_message(read, text):
    try:
        assert np.isfinite(read("x,y\n" + text, "x")["x"]).all()
    except ValueError as error:
        assert "row" in str(error).lower()


def test_the_keys_are_the_names_as_given_and_in_their_order(read):
    assert list(read(CLEAN, [" RÉPONSE", "dose  (µg)"])) == [" RÉPONSE", "dose  (µg)"]


def test_case_tells_two_headings_apart(read):
    assert read("t,T\n1,2\n", ["T", "t"]) == {"T": [2], "t": [1]}


def test_true_and_yes_are_one_and_false_and_no_are_zero(read):
    assert read("x\nTRUE\nfalse\nYes\nNO\nY\n", "x") == {"x": [1, 0, 1, 0, 1]}


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=4),
    st.sampled_from(["{}", "{}%", "{} %", "${}", "£ {}", "{}€", "{}\u00a0€", "R$ {}"]),
    st.sampled_from([("-{}", "{}"), ("{}", "-{}"), ("({})", "{}"), ("{}", "({})")]),
    st.sampled_from([",.", ".,"]),
)
def test_formatted_amounts_keep_their_value(read, cents, unit, negative, marks):
    def written(amount):
        outer, inner = negative if amount < 0 else ("{}", "{}")
        figures = f"{abs(amount) / 100:,.2f}".translate(str.maketrans(",.", marks))
        return outer.format(unit.format(inner.format(figures)))

    content = "x;note\n" + "".join(f"{written(amount)};a\n" for amount in cents)
    assert read(content, "x") == {"x": [amount / 100 for amount in cents]}


def test_accounts_may_give_the_currency_in_the_first_row_only(read):
    assert read("x\n$5\n7\n(12.5)\n", "x") == {"x": [5, 7, -12.5]}


GAPS = st.sampled_from(
    ["", " ", "#NULL!", "NA", "n/a", "#N/A", "NaN", "None", "?", "-"]
)


@given(st.lists(st.tuples(*[GAPS | st.integers(-8, -1)] * 2), max_size=8))
def test_dropping_keeps_the_complete_rows_and_counts_the_others(read, rows):
    rows = [*rows, (-1, -2), (-3, "NA")]
    kept = [row for row in rows if all(isinstance(cell, int) for cell in row)]
    content = "x,y,other\n" + "".join(f"{x},{y},NA\n" for x, y in rows)
    with pytest.warns(match=f"Dropped {len(rows) - len(kept)} of {len(rows)} rows"):
        table = read(content, ["x", "y"], missing="drop")
    assert list(zip(*table.values(), strict=True)) == kept


def test_dropping_is_quiet_on_a_full_table_and_hides_no_other_fault(read):
    assert read(CLEAN, missing="drop") == EXPECTED
    with pytest.raises(ValueError, match="Row 3, column 'x' holds '1O'"):
        read("x\n1\n1O\n", "x", missing="drop")
    with pytest.raises(ValueError, match=r"Every row has a missing value .2 in 'y'"):
        read("x,y\n1,\n2,NA\n", ["x", "y"], missing="drop")


ROWS = "a,1,2\nb,2,5\nc,4,6\nd,8,9\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (ROWS + "Mean,3.75,5.5", "6 is labelled 'Mean', and is a summary"),
        (ROWS + "Average:,3.8,5.5", "6 is labelled 'Average:', and is a summary"),
        (ROWS + "Subtotal,15,22\ne,1,1", "6 is labelled 'Subtotal', and is a"),
        (2 * (ROWS + "Subtotal,15,22\n") + "e,1,1\nSubtotal,1,1", "6 is labelled"),
        (ROWS + "North total,15,22\ne,1,1", "6 is labelled 'North total', and is a"),
        ("All,15,22\n" + ROWS, "2 is labelled 'All', and is a summary"),
        ("Overall,3.75,5.5\n" + ROWS, "2 is labelled 'Overall', and is a summary"),
        (2 * ("All ages,15,22\n" + ROWS), "2 is labelled 'All ages', and is a"),
        (ROWS + "Gesamt,15,22", "6 sums the others"),
        ("World,15,22\n" + ROWS, "2 sums the others"),
    ],
)
def test_a_row_that_proves_to_be_a_summary_is_refused(read, body, message):
    with pytest.raises(ValueError, match=f"Row {message}"):
        read(f"who,x,y\n{body}\n", ["x", "y"])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (ROWS + "Subtotal,70,70\ne,1,1", "6 is labelled 'Subtotal'; delete it if"),
        (ROWS + "Weighted mean,4.4,7.1", "6 is labelled 'Weighted mean'; delete it"),
        (ROWS + "Median,3,5.5\ne,1,1", "6 is labelled 'Median'; delete it if"),
        ("All,4.4,7.1\n" + ROWS, "2 is labelled 'All'; delete it if"),
        (ROWS + "Gesamt,15,7", "6 sums the others"),
    ],
)
def test_a_row_that_may_be_a_summary_is_named(read, body, message):
    with pytest.warns(match=f"Row {message}"):
        read(f"who,x,y\n{body}\n", ["x", "y"])


def test_the_centre_of_a_balanced_design_is_no_total(read):
    table = read("x,y\n" + "1,1\n1,-1\n-1,1\n-1,-1\n" * 2 + "0,0\n", ["x", "y"])
    assert len(table["x"]) == 9


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("9 11 -999 10 -999", "holds -999"),
        ("9 11 10 9999 999.9", "holds 999.9, 9999"),
        ("0 700 -99 350", "holds -99"),
        ("20240101 20240215", "If 'x' holds dates"),
        ("202401 202402", "If 'x' holds dates"),
    ],
)
def test_numbers_that_may_be_codes_get_a_warning(read, cells, message):
    with pytest.warns(match=message):
        read("x\n" + cells.replace(" ", "\n"), "x")


def test_99_may_be_a_number_like_the_others(read):
    assert read("x\n60\n99\n85\n", "x") == {"x": [60, 99, 85]}


@pytest.mark.parametrize("label", ["Max", "Average", "Total Energies", "summer"])
def test_an_example_may_be_named_like_a_summary(read, label):
    assert read(f"who,x\na,1\nb,9\n{label},2\nc,4\n", "x") == {"x": [1, 9, 2, 4]}


@given(st.lists(st.tuples(*[st.integers(1, 3)] * 2), min_size=1, max_size=4))
@example([(2, 1), (5, 6)])
def test_headings_that_are_numbers_lose_no_row(read, rows):
    table = read("1,2\n" + "".join(f"{a},{b}\n" for a, b in rows), ["1", "2"])
    assert list(zip(*table.values(), strict=True)) == rows


def test_a_single_column_may_have_either_decimal_mark(read):
    assert read("x\n1,5\n2\n", "x") == {"x": [1.5, 2]}
    assert read("x\n1.234\n2\n", "x") == {"x": [1.234, 2]}


def test_another_encoding_can_be_named(read):
    content = "доза,x\n1,2\n".encode("cp1251")
    assert read(content, "доза", encoding="windows-1251") == {"доза": [1]}
    with pytest.raises(ValueError, match="encoding="):
        read(content, "доза")


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("named", ["utf-8", "utf-8-sig"])
def test_utf_8_may_be_named_with_or_without_its_mark(read, saved, named):
    assert read("é\n1\n".encode(saved), "é", encoding=named) == {"é": [1]}


def test_an_ambiguous_cell_is_settled_by_an_option_or_by_another_column(read):
    assert read("x;y\n1,234;2\n", "x", decimal=",") == {"x": [1.234]}
    assert read("x;y\n1,234;2\n", "x", decimal=".") == {"x": [1234]}
    assert read("x;y\n1.234;2,5\n", ["x", "y"])["x"] == [1234]
    assert read("x;y\n1.234;2.5\n", ["x", "y"])["x"] == [1.234]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Trial\na;b\n1;2\n", "named .'x', 'y'.*be .'a', 'b'"),
        ("x,z\n1,2\n", "named .'y'.*be .'x', 'z'"),
        ("x,y,y\n1,2,3\n", "Columns 2 and 3 are both 'y'"),
        ("Trial\nx,y\n\n1,2\n3,\n", "Row 5, column 'y' has no number"),
        ("x,y\n1,2\n3\n", "Row 3, column 'y' has no number"),
        *[
            (f"x,y\n1,2\n3,{cell}\n", f"Row 3, column 'y' holds '{cell}'.*not a finite")
            for cell in ("inf", "1e999", "5 g", "1_0", "1.2.2020")
        ],
        *[
            (f"x,y\n1,{cell}\n", "Row 2, column 'y'.*not a finite")
            for cell in ("(-5)", "$5%", "1$5", "()")
        ],
        *[
            (f"x,y\n1,{cell}\n", "Row 2, column 'y' has no number")
            for cell in ("n/a", "NaN", "-", "#DIV/0!")
        ],
        *[
            (f"x,y\n1,{a}\n3,{b}\n", "Row 3, column 'y'.*one scale")
            for a, b in [("0.5", "12%"), ("$5", "€5"), ("no", "7")]
        ],
        ("x;y\n1;2\n3;1,234\n", "Row 3, column 'y'.*ambiguous.*decimal="),
        ("x\ty\n1\t1.234\n", "Row 2, column 'y'.*ambiguous"),
        ('x,y\n1,"1,234"\n', "Row 2, column 'y'.*ambiguous"),
        ("x;y\n1;2,5\n3;4.5\n", "Row 3, column 'y'.*decimal comma"),
        ("x,y\n1,5,2,5\n", "Row 2 .* has 4 cells, but the header has 2"),
        ('"x","y"\n"1",5,6\n"2",7,8\n', "Row 2 .* has 3 cells.*R wrote row names"),
        ("x,y\ncm,kg\n1,2\n", "Row 2, column 'x' holds 'cm'.*or units, delete it"),
        ('x,y,note\n1,2,"oops\n3,4,fine\n', "Row 2 .*quotation marks"),
        ("x,y\n1,2\n\nx,y\n3,4\n", "Row 4, column 'x' holds 'x'"),
        ("site,x,y\na,1,2\nb,3,4\nTotal,4,6\n\n", "Row 4 is labelled 'Total'"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (b"PK\x03\x04\x14\x00\x00\x00", "not text.*CSV UTF-8"),
    ],
)
def test_a_faulty_table_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, ["x", "y"])


@pytest.mark.parametrize(
    "options",
    [
        {"names": []},
        {"names": [0]},
        {"decimal": ";"},
        {"encoding": "nope"},
        {"missing": "skip"},
    ],
)
def test_a_bad_argument_is_named(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(CLEAN, **options)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(ValueError, match="limit is 100 MB"):
        datasets.read_columns(tmp_path / "big.csv", ["x"])


@pytest.mark.parametrize("name", ["co2", "engel", "breast_cancer", "stackloss"])
def test_bundled_files_are_read_as_pandas_reads_them(name):
    file = datasets.path(f"{name}.csv")
    frame = pd.read_csv(file)
    for heading, column in datasets.read_columns(str(file), frame.columns).items():
        assert column == pytest.approx(frame[heading].to_numpy(), rel=1e-14)
