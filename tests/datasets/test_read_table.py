import csv
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_code import datasets

pytestmark = pytest.mark.filterwarnings("error")

PENGUINS = datasets.path("penguins.csv")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save columns and read them back. The target is y, by default -row²."""
    file = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(columns, inputs=None, **options):
        size = len(next(iter(columns.values())))
        columns = {"y": -(np.arange(size) ** 2)} | columns
        with file.open("w", newline="", encoding="utf-8") as out:
            csv.writer(out).writerows([columns, *zip(*columns.values(), strict=True)])
        return datasets.read_table(file, inputs, "y", **options)

    return read


def test_the_penguins_give_the_coefficients_of_statsmodels():
    inputs = ["flipper_length_mm", "sex", "species"]
    table = datasets.read_table(PENGUINS, inputs, "body_mass_g")
    weights = np.linalg.lstsq(np.c_[np.ones(333), table.x], table.y)[0]
    found = dict(zip(["intercept", *table.terms], weights, strict=True))
    expected = {
        "intercept": -365.8174,
        "flipper_length_mm": 20.0249,
        "sex = male, not female": 530.3811,
        "species = Chinstrap, not Adelie": -87.6345,
        "species = Gentoo, not Adelie": 836.2600,
    }
    assert found == pytest.approx(expected, abs=5e-5)
    (note,) = table.notes
    assert note.startswith("Dropped 11 of 344 rows for missing values (11 in 'sex'")


def test_every_other_column_is_an_input_as_pandas_codes_it():
    table = datasets.read_table(PENGUINS, None, "species")
    frame = pd.read_csv(PENGUINS).dropna()
    assert table.classes == ["Adelie", "Chinstrap", "Gentoo"]
    assert table.y.tolist() == frame.pop("species").tolist()
    expected = pd.get_dummies(frame, prefix_sep=" = ", drop_first=True, dtype=float)
    terms = [term.split(",")[0] for term in table.terms]
    assert sorted(terms) == sorted(expected)
    assert table.x == pytest.approx(expected[terms].to_numpy())


@given(st.lists(st.sampled_from(["a", "B", "é", "none", "NA", ""]), max_size=20))
def test_a_term_is_one_in_the_rows_of_its_category(read, words):
    words = [*words, *["a", "B", "é", "none"] * 2]
    table = read({"kind": words})
    kept = [i for i, word in enumerate(words) if word not in ("NA", "")]
    assert table.y.tolist() == [-(i**2) for i in kept]
    assert len(table.terms) == 3
    for term, column in zip(table.terms, table.x.T, strict=True):
        assert column.tolist() == [f"= {words[i]}," in term for i in kept]


def test_categories_are_compared_with_a_common_one_and_rare_ones_are_merged(read):
    table = read({"kind": [*"aabbbbbcd"]})
    assert table.terms == ["kind = a, not b", "kind = a rare one (c, d), not b"]
    assert table.x.T.tolist() == [[1, 1] + [0] * 7, [0] * 7 + [1, 1]]
    assert table.notes == [f"Categories were merged: {table.terms[1]}."]
    assert len(read({"kind": [f"k{i % 30}" for i in range(90)]}).terms) == 20


def test_numbers_that_are_codes_become_categories_in_order_of_size(read):
    table = read({"ward": [10, 9, 2] * 2}, categories="ward")
    assert table.terms == ["ward = 9, not 2", "ward = 10, not 2"]


FORMATS = {
    "%Y-%m-%d": None,
    "%Y/%m/%d 00:00:00": None,
    "%Y%m%d": None,
    "%d %b %Y": None,
    "%d-%b-%y": None,
    "%B %d, %Y": None,
    "%A, %B %d, %Y": None,
    "%d.%m.%Y": "dmy",
    "%d/%m/%y": "dmy",
    "%m/%d/%Y": "mdy",
}


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=5)
@given(
    st.lists(
        st.dates(date(1969, 1, 1), date(2025, 1, 1)),
        min_size=3,
        max_size=4,
        unique=True,
    )
)
def test_dates_become_days_since_the_earliest(read, form, days):
    table = read({"d": [day.strftime(form) for day in days]}, date_order=FORMATS[form])
    assert table.terms == [f"d (days since {min(days)})"]
    assert table.x[:, 0].tolist() == [(day - min(days)).days for day in days]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["01/02/2024", "13/02/2024", "01/03/2024"], [0, 12, 29]),
        (["01/02/2024", "01/13/2024", "02/01/2024"], [0, 11, 30]),
        (["Jan 2024", "2024-02", "1st March 2024"], [0, 31, 60]),
        (
            ["2024-01-01", "2024-01-01 6:00 PM", "2024-01-02T08:00+02:00"],
            [0, 0.75, 1.25],
        ),
        (["2024-01-01", "NA", "2024-01-03", "2024-01-04"], [0, 2, 3]),
        (
            ["1/13/24 9:00 GMT+1", "1/13/24 14:00 UTC", "1/13/24 3:00 PM GMT-05:00"],
            [0, 0.25, 0.5],
        ),
        (
            [
                f"Mon Jan 01 2024 {h}:00:00 GMT+0{k}00 (CET)"
                for h, k in [(10, 1), (17, 2), (21, 0)]
            ],
            [0, 0.25, 0.5],
        ),
        (["1950-01-01", "1951-01-01", "2050-01-01"], [0, 365, 36525]),
    ],
)
def test_a_column_of_dates_needs_no_option_if_it_leaves_no_doubt(read, cells, days):
    assert read({"d": cells}).x[:, 0].tolist() == days


def test_a_time_keeps_its_fraction_of_a_second(read):
    table = read(
        {"t": [f"2024-01-01 10:00:00{end}" for end in ("", ".250", ".000750")]}
    )
    assert table.x[:, 0] * 86400 == pytest.approx([0, 0.25, 0.00075])


@pytest.mark.parametrize(
    "words",
    [
        ["10-20", "1-5"],
        ["May", "June"],
        ["1.2.3", "1.2.4"],
        ["N", "NO"],
        ["Na", "K"],
        ["T", "F", "N", "Y", "X"],
    ],
)
def test_words_that_resemble_dates_answers_or_gaps_stay_as_they_are(read, words):
    assert read({"w": words * 2}).columns["w"].tolist() == words * 2


def test_na_is_a_category_only_among_words_that_were_named_as_such(read):
    columns = {
        "region": ["NA", "EU", "AS", "#NULL!"] * 2,
        "ward": [1, 2] * 3 + ["NA", 1],
    }
    assert set(read(columns, "region").columns["region"]) == {"EU", "AS"}
    table = read(columns, categories=list(columns))
    assert table.columns["region"].tolist() == ["NA", "EU", "AS", "NA", "EU"]


@pytest.mark.parametrize("case", ["Yes", "Y", "yes", True])
@pytest.mark.parametrize(
    "words",
    [
        ["Y", "N", "Yes", "No"],
        ["Y", "N"] * 2,
        ["Y", "N", "y", "n"],
        ["yes", "no", "Yes", "0"],
        ["TRUE", "F", "T", "false"],
    ],
)
def test_an_answer_is_one_category_however_it_is_spelt(read, words, case):
    table = read({"ill": words})
    assert table.x.T.tolist() == [[1, 0, 1, 0]]
    assert table.encode({"ill": case}).tolist() == [[1]]


@pytest.mark.parametrize("name", ["Unnamed: 0", "...1", "index", "id", "PatientID"])
def test_a_column_that_numbers_the_rows_is_used_only_if_asked_for(read, name):
    columns = {name: [0, 1, 3, 4], "x": [1, 2, 3, 4]}
    assert read(columns).inputs == ["x"]
    assert read(columns).notes[0].startswith(f"{name!r} only numbers the rows")
    assert read(columns, name).inputs == [name]


@pytest.mark.parametrize(
    "title", ["", "Trial 3\n\n", "Results, May 2020\n", "Trial;;;;\n"]
)
def test_every_column_is_described_before_any_is_chosen(tmp_path, title):
    (file := tmp_path / "mine.csv").write_text(
        f"{title}cost;day;ill;age;mass\n1,5 €;13.1.2024;Y;31;70\n"
        "NA;2.2.2024;no;-999;7O\n2 €;3.2.2024;yes;35;65\n",
        "utf-8",
    )
    cost, day, ill, age, mass = datasets.describe_table(file)
    assert (cost.kind, cost.how) == ("numbers", "decimal comma, in €; missing: 'NA'")
    assert cost.values == pytest.approx([1.5, np.nan, 2], nan_ok=True)
    assert (day.kind, day.how, day.note) == ("dates", "in the order dmy", "")
    assert (ill.name, ill.kind, ill.how) == ("ill", "categories", "Y as yes")
    assert "holds -999" in age.note
    assert "holds '7O'" in mass.note and len(mass.values) == 0
    assert datasets.describe_table(file, "mass")[0].values[1] == "7O"
    account = datasets.read_table(file, "day", "cost").account
    assert [column.how for column in account] == [day.how, cost.how]


def test_empty_columns_at_the_right_do_not_hide_the_header(tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        "Trial,,,,,\nx,y,,,,\n1,2,,,,\n3,4,,,,\n"
    )
    assert [column.name for column in datasets.describe_table(file)] == ["x", "y"]


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (["Yes", "no", "YES", "No"], ["no", "yes"]),
        (["Y", "N", "Yes", "No"], ["no", "yes"]),
        ([10, 9, 10, 9.0], ["9", "10"]),
        (["+", "-", "+", "-"], ["+", "-"]),
        ([1, 2, 4, 4], []),
    ],
)
def test_a_target_of_words_or_of_two_numbers_has_classes(read, y, classes):
    assert read({"x": [5, 6, 7, 8], "y": y}).classes == classes


@pytest.mark.parametrize(
    ("column", "fault"),
    [
        ([7, 7, 7, 7], "is constant"),
        (["Ann", "Bo", "Cy", ""], "holds text that is seldom repeated"),
        ([1, "", "", ""], "is mostly empty"),
    ],
)
def test_a_useless_input_is_left_out_and_costs_no_rows(read, column, fault):
    table = read({"x": [1, 2, 3, 5], "other": column})
    assert table.inputs == ["x"] and len(table.y) == 4
    assert table.notes[0].startswith(f"'other' {fault}")


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"PatientID": [1, 1, 2, 2]}, "make it the subject"),
        ({"sex": ["Male", "male"] * 2}, "spells 'Male' in several ways"),
        ({"dose": ["low", "low."] * 2}, "spells 'low' in several ways"),
        ({"mass": ["5 kg", "7 kg"] * 2}, "If '5 kg' is an amount"),
        ({"x": [9, 11, -999, 10, -999]}, "'x' holds -999"),
        ({"x": range(12), "y": [1, 2, 3] * 4}, "codes for kinds"),
        ({"x": range(6), "y": [*"aaaaab"]}, "too few rows to learn: 'b'."),
    ],
)
def test_a_doubtful_column_gets_a_note(read, columns, note):
    (found,) = read(columns).notes
    assert note in found


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"y": [1, 1, 1]}, {}, "'y' never varies"),
        ({"y": ["a", "b", "c"]}, {}, "3 classes in 3 rows"),
        ({"y": ["2024-01", "2024-02", "2024-03"]}, {}, "'y' holds dates"),
        ({}, {"inputs": ["x", "Y"]}, "same as the target"),
        ({}, {"inputs": []}, "one or more columns"),
        ({}, {"inputs": ["z"]}, "No column is named .'z'"),
        ({}, {"date_order": "british"}, "date_order"),
        ({"s": [1, 1, 1]}, {"subject": "s"}, "one subject only"),
        ({"x": [1, 2, "3o"]}, {}, "Row 4, column 'x' holds '3o'"),
        (
            {"n": ["a", "b", "Mean"], "y": [2, 4, 3], "x": [1, 3, 2]},
            {},
            "Row 4 .*summary",
        ),
        (
            {"d": ["1/2/2024", "1/3/2024", "1/4/2024"]},
            {},
            "'dmy'.*01 Feb.*'mdy'.*02 Jan",
        ),
        ({"d": ["2024-02-01", "2024-02-30", "2024-03-01"]}, {}, "Row 3.*not a date"),
        ({"d": ["31/1/2024", "1/31/2024", "1/1/2024"]}, {}, "Row 3.*not a date"),
        ({"d": ["3/14/68", "3/14/67", "3/14/66"]}, {}, "Row 2.*years in full"),
        ({"d": [f"2024-02-01 {h}:00 BST" for h in (9, 10, 11)]}, {}, "Row 2.*13:45"),
        ({"d": ["1-Feb-65", "1-Feb-71", "1-Feb-80"]}, {}, "years in full"),
    ],
)
def test_a_table_that_cannot_be_fitted_is_refused_with_the_cause(
    read, columns, options, message
):
    with pytest.raises(ValueError, match=message):
        read({"x": [1, 2, 7]} | columns, **options)


@pytest.fixture(scope="module")
def mixed(read):
    days = [f"2024-03-{day}" for day in (10, 11, 12, 20)]
    return read({"dose": [1, 2, 4, 9], "site": [*"abbb"], "day": days})


def test_the_summary_gives_each_columns_kind_and_range(mixed):
    assert mixed.summary() == [
        ["dose", "numbers", "1 to 9, median 3"],
        ["site", "categories", "b (3), a (1)"],
        ["day", "dates", "2024-03-10 to 2024-03-20"],
        ["y", "numbers", "-9 to 0, median -2.5"],
    ]


def test_new_cases_are_coded_by_heading(mixed):
    cases = {"day": ["2024-04-01", "2024-03-09"], "site": ["b", "a"], "dose": [3, 5]}
    assert mixed.encode(cases).tolist() == [[3, 0, 22], [5, 1, -1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"site": "c"}, "'site' has no category 'c'"),
        ({"day": 45000}, "'day' holds dates"),
        ({"dose": np.nan}, "dose"),
        ({"dose": [1, 2]}, "rows"),
        ({"age": 3}, "give the inputs"),
    ],
)
def test_a_faulty_new_case_is_refused(mixed, change, message):
    with pytest.raises(ValueError, match=message):
        mixed.encode({"dose": 1, "site": "a", "day": "2024-03-10"} | change)


@given(
    st.lists(st.sampled_from("abcde"), max_size=20),
    st.integers(1, 30),
    st.integers(0, 9),
)
def test_a_shuffle_keeps_each_subjects_rows_together(read, who, most, seed):
    who = np.array([*who, *"abc"])
    table = read({"x": range(len(who)), "who": who}, subject="who")
    rows = table.shuffled(most=most, rng=seed)
    assert table.inputs == ["x"]
    assert len(set(rows)) == len(rows) == min(most, len(who))
    changes = np.sum(who[rows][1:] != who[rows][:-1])
    assert changes == len(set(who[rows])) - 1
