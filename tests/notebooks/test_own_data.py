"""The "Your own data" page, run as a reader would: with its one cell rewritten."""

import ast
import csv
import re
from html import escape
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lecture_code import notebook as nb
from lecture_code.notebook import _columns
from tests.notebooks.running import displayed
from tests.pages import ROOT, cells

pytestmark = pytest.mark.filterwarnings("error")

CELLS = cells(ROOT / "book/appendix/your_own_data.ipynb")
# From here on, the page does not depend on the reader's table.
END = next(i for i, c in enumerate(CELLS) if c.source.startswith("## Repeated"))
IMPORTS, EDITED, *REST = (c.source for c in CELLS[:END] if c.cell_type == "code")
(TREES,) = (source for source in REST if "needs the notebook" in source)
BUMPS = "radial basis functions"


def by_sklearn(page, model, method="predict"):
    """Held-out predictions on the page's folds, with the scaling inside each."""
    model, folds = make_pipeline(StandardScaler(), model), PredefinedSplit(page.fold)
    return cross_val_predict(model, page.x, page.truth, cv=folds, method=method)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Save columns as a CSV file, the target last, and run the page on it.

    Tuning and drawing are slow, so a test names the `tuned` candidates that it needs,
    and says whether to `draw`. Its `edits` take the place of the page's own names.
    """
    panels, make_panel, show = [], nb.panel, nb.show

    def run_on(columns, *, tuned=(), draw=False, **edits):
        with open("mine.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        monkeypatch.setattr(nb, "show", show if draw else lambda *_, **__: None)
        names = {}
        with displayed() as shown:
            exec(IMPORTS + "\n" + EDITED, names)
            names |= {"path": "mine.csv", "inputs": None, "target": [*columns][-1]}
            for cell in (c for c in REST if c != TREES or "trees" in tuned):
                names |= edits
                exec(cell, names)
                for name in {"ridge regression", BUMPS, "SVM", "network"} - set(tuned):
                    names.get("candidates", {}).pop(name, None)
        page = SimpleNamespace(**names)
        page.printed, page.panels = capsys.readouterr().out, panels
        page.html = "".join(item.data for item in shown)
        assert all(np.isfinite(losses).all() for losses in page.loss.values())
        return page

    def panel(**options):
        panels.append(make_panel(**options))
        panels[-1].figure.set_dpi(40)
        return panels[-1]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_columns, "panel", panel)
    return run_on


def test_the_cell_after_the_imports_assigns_the_settings_and_nothing_else():
    assigned = [line.targets[0].id for line in ast.parse(EDITED).body]
    assert assigned == ["path", "inputs", "target", "subject", "options"]


def test_the_page_says_how_each_column_was_read(run):
    page = run({"ill": ["Y", "no", "yes", "NA", "no"], "y": ["1,5", 2, 4, 8, 9]})
    assert escape("Y as yes; missing: 'NA'") in page.html
    assert "<td>decimal comma</td>" in page.html


def test_a_quadratic_in_years_is_chosen_and_reported_in_years(run):
    year = np.arange(2000, 2021)
    page = run({"year": year, "sales": 3 * (year - 2005) ** 2 + 7})
    assert page.chosen == "degree 2"
    assert page.curve.coefficients == pytest.approx([3 * 2005**2 + 7, -6 * 2005, 3])
    assert page.html.endswith("<td>82.00</td></tr></tbody></table>")


def test_a_long_table_is_scored_in_part_and_its_coefficients_use_every_row(run):
    rng = np.random.default_rng(0)
    x = rng.normal([5e4, 0], [1e4, 1e-3], (2500, 2))
    y = 4 + x @ [2e-4, -3000] + rng.normal(0, 0.1, 2500)
    page = run({"mass": x[:, 0], "length": x[:, 1], "y": y})
    expected = sm.OLS(y, sm.add_constant(x)).fit()
    assert len(page.y) == 2000
    assert page.found["least squares"] == pytest.approx(expected.params)
    assert page.found["standard error"] == pytest.approx(expected.bse)


def test_dates_give_a_slope_per_day_and_only_a_later_one_is_flagged(run, capsys):
    days = np.datetime64("2024-01-01") + 7 * np.arange(12)
    written = [f"{day:%d/%m/%Y}" for day in days.tolist()]
    page = run({"day": written, "y": 5 + 14 * np.arange(12)}, draw=True)
    assert page.found["least squares"] == pytest.approx([5, 2])
    assert "outside the range" not in page.printed
    _, predict = next(c for c in REST if c.startswith("case =")).split("\n", 1)
    with displayed() as shown:
        exec(predict, {**vars(page), "case": {"day": "2025-01-01"}})
    assert "outside the range" in capsys.readouterr().out
    assert f"<td>{5 + 2 * 366}.0</td>" in shown[0].data


def test_one_wild_target_leads_to_the_l1_line(run):
    x = np.arange(30)
    page = run({"x": x, "y": np.where(x == 20, 9999, 1 + 2 * x)})
    assert page.chosen == "L1 regression"
    assert page.found["L1 regression"] == pytest.approx([1, 2])


def test_lopsided_noise_does_not_make_a_useless_input_look_useful(run):
    # Each x has the same targets, whose median is 1 and whose mean is 21.
    page = run({"x": np.repeat(np.arange(20), 5), "y": [0, 1, 1, 1, 102] * 20})
    assert page.chosen == "constant at the median"
    assert "None of these models makes clear use of the inputs" in page.printed


def test_a_product_of_inputs_is_left_to_a_model_that_bends(run):
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 60))
    page = run({"a": 2000 + a, "b": b / 1e3, "y": 1e6 * a * b}, tuned=[BUMPS])
    assert page.chosen == BUMPS and page.share < 0.5


def test_three_classes_in_rings_are_told_apart_by_the_network(run):
    ring, angle = (
        np.arange(120) % 3,
        np.random.default_rng(0).uniform(0, 2 * np.pi, 120),
    )
    kind = np.array(["inner", "middle", "Outer"])[ring]
    columns = {"a": ring * np.cos(angle), "b": ring * np.sin(angle), "kind": kind}
    page = run(columns, tuned=["network"], draw=True)
    right = {name: page.scores(p)["share right"] for name, p in page.held_out.items()}
    assert right["network"] > 0.85 > right["logistic regression"]
    assert page.labels[page.answer.argmax()] == "inner"
    assert page.html.count("against inner") == 2
    assert np.all(page.y.T @ np.eye(5)[page.fold] == 8)


def test_two_classes_get_sklearns_logistic_regression_and_an_svm_that_bends(run):
    a, b = np.random.default_rng(0).normal(size=(2, 200))
    page = run({"a": 50 + a, "b": b / 9, "y": a**2 + b > 1}, tuned=["SVM"])
    expected = by_sklearn(page, LogisticRegression(tol=1e-10), "predict_proba")
    assert page.held_out["logistic regression"] == pytest.approx(expected, abs=1e-6)
    assert page.chosen == "SVM"


def test_ridge_regression_is_scaled_and_tuned_within_each_fold(run):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(8, 45)) * 9, rng.normal(size=45)
    columns = {f"x{k}": column for k, column in enumerate(x)}
    page = run({**columns, "y": y + x[0] / 9}, tuned=["ridge regression"])
    for k in range(5):
        train, test = page.fold != k, page.fold == k
        z, y = StandardScaler().fit(page.x[train]).transform(page.x), page.y[train]
        first, last = np.split(z[train], [24])
        best = min(
            map(Ridge, [0.1, 3, 100]),
            key=lambda m: abs(m.fit(first, y[:24]).predict(last) - y[24:]).sum(),  # noqa: B023
        )
        expected = best.fit(z[train], y).predict(z[test])
        assert page.held_out["ridge regression"][test] == pytest.approx(expected)


def test_the_trees_use_the_same_folds_and_win_on_a_threshold(run, capsys):
    x = np.random.default_rng(0).integers(0, 20, 150)
    page = run({"x": x, "y": 9.0 * (x % 10 > 4) + x / 99})
    names = vars(page)
    names["tuned"] = lambda method, values: lambda *data: method(*data, values[0])
    with displayed():
        exec(TREES, names)
    trees = HistGradientBoostingRegressor(
        max_leaf_nodes=4, max_iter=40, min_samples_leaf=10
    )
    assert page.rival == pytest.approx(by_sklearn(page, trees), abs=1e-4)
    assert "The trees are clearly better" in capsys.readouterr().out


def test_each_score_comes_from_rows_that_the_fit_did_not_see(run):
    x, y = np.array([1.0, 2, 4, 7]), np.array([2.0, 3, 9, 11])
    page = run({"x": x, "y": y})
    alone = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(4)]
    errors = y - [np.polyval(line, at) for line, at in zip(alone, x, strict=True)]
    assert page.loss["least squares"] == pytest.approx(abs(errors[page.rows]))
    assert f"<td>{np.sqrt(np.mean(errors**2)):.3f}</td>" in page.html
    assert "so few rows" in page.printed


def test_a_subject_is_held_out_whole_and_has_the_errors_of_the_printed_code(run):
    who = np.repeat(np.arange(5), 4)
    x, z, y = np.random.default_rng(0).normal(size=(3, 20)) + who
    page = run({"who": who, "x": x, "z": z, "y": y}, subject="who")
    others = [y[who != who[row]].mean() for row in page.rows]
    assert page.held_out["constant"] == pytest.approx(others)
    text = "\n".join(cell.source for cell in CELLS)
    names = {"table": page.table}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    assert page.found["sandwich error"] == pytest.approx(names["result"].bse)


@pytest.mark.parametrize("values", [(-7.5, -0.25), ("No", "Yes")])
def test_any_two_values_give_the_log_odds_of_the_later(run, values):
    y = [values[k] for k in [0, 0, 1, 0, 1, 1] * 30]
    page = run({"dose": [10, 10, 10, 12, 12, 12] * 30, "cured": y})
    # The odds are 1/2 at a dose of 10, and 2 at a dose of 12.
    assert page.columns[page.title] == pytest.approx([-11 * np.log(2), np.log(2)])
    # A log odds from 30 and 60 rows has the variance 1/30 + 1/60.
    assert page.columns["standard error"][1] == pytest.approx(np.sqrt(0.1) / 2)


def test_separable_classes_are_named_and_fitted_with_the_prior(run):
    year = np.arange(1991, 2021)
    page = run({"year": year, "after": 1 * (year > 2005)})
    ((title, coefficients),) = page.columns.items()
    assert "separable" in title
    # By symmetry the boundary is at the mean, which leaves one equation.
    z = np.abs(year - year.mean()) / year.std()
    slope = 2 * brentq(lambda w: w - 2 * z @ expit(-2 * w * z), 0, 10) / year.std()
    assert coefficients == pytest.approx([-2005.5 * slope, slope])


def test_a_class_with_one_member_is_noted_and_the_page_goes_on(run):
    page = run({"a": [1, 2, 3, 4, 5], "y": [0, 0, 1, 0, 0]}, tuned=["SVM"])
    assert "too few rows to learn" in page.html and "SVM: left out" in page.printed
    assert page.chosen == "constant"


def test_more_inputs_than_rows_are_reported_as_dependent(run):
    with pytest.warns(match="dependent"):
        page = run({"a": [1, 2, 4], "b": [5, 3, 4], "c": [0, 1, 1], "y": [1, 5, 6]})
    assert np.isinf(page.found["sandwich error"]).all()


def test_two_rows_are_enough_to_reach_the_end(run):
    every = ["ridge regression", BUMPS, "network", "trees"]
    page = run({"x": [1, 2], "y": [3, 5]}, tuned=every)
    assert page.chosen == "constant"


def test_headings_and_cells_stay_text_in_tables_and_plots(run):
    names = [r"$\oops{ per $", "<script>alert(1)</script>", "very long " * 40 + "end"]
    rng = np.random.default_rng(0)
    columns = {name: rng.normal(size=30) for name in names}
    words = {"kind": [r"$\no{$", "<b>"] * 15}
    page = run(
        {**columns, **words, "$ in, $ out <b>": sum(columns.values())}, draw=True
    )
    assert "<script" not in page.html and "<b>" not in page.html
    assert all(f"<td>{escape(name)}</td>" in page.html for name in names)
    labels = [ax.xaxis.label for ax in page.panels[:3]]
    assert [label.get_text() for label in labels[:2]] == names[:2]
    assert labels[2].get_window_extent().width < page.panels[2].bbox.width
    assert not any(ax.yaxis.label.get_parse_math() for ax in page.panels)
