"""The table reader, in the page's own Python, and the form for a reader's table."""

import csv
import io

import numpy as np
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from tests.site.own import OWN, Form
from tests.site.visits import PHONE, POLYNOMIALS, Cell, violations

CODE = r"""
from lecture_code import datasets

text = "Größe;Tag;y\n1,5;13.01.2024 10:00 GMT+1;1\n"
text += "2;14.01.2024 21:00;2\n4;1 Feb 2024 9:00;9"
with open("mine.csv", "wb") as file:
    file.write(text.encode("cp1252"))
print(datasets.read_table("mine.csv", None, "y").x.tolist())
print([column.how for column in datasets.describe_table("mine.csv")][:2])
"""

pytestmark = pytest.mark.site


def test_a_table_is_read_and_its_libraries_are_fetched_only_then(visit, served):
    page, asked = visit(f"{served}/{POLYNOMIALS}"), []
    page.context.on("request", lambda request: asked.append(request.url))
    cell = Cell.of(page, "x_all")
    cell.run("from lecture_code import datasets\nprint(len(datasets.engel()))")
    assert cell.printed == "2\n"
    assert not any("ftfy" in url or "dateutil" in url for url in asked)
    cell.run(CODE)
    assert cell.printed.splitlines() == [
        "[[1.5, 0.0], [2.0, 1.5], [4.0, 19.0]]",
        "['decimal comma', 'in the order dmy']",
    ]
    assert sum("dateutil" in url for url in asked) == 1


def leave_out(page, *names):
    """Edit the page's code, as a reader might, to do without the slow candidates."""
    cell = Cell.of(page, "def tuned")
    source = cell.box.locator(".highlight pre").text_content()
    cell.write(source + "".join(f"\ndel candidates[{name!r}]" for name in names))


def test_a_readers_table_is_fitted_as_text_and_goes_nowhere(visit, served):
    rng, who = np.random.default_rng(0), np.arange(40) % 5
    dose, ward, days = rng.integers(1000, 9999, 40), rng.integers(1, 3, 40), who + 1
    y = (dose / 500 + 3 * ward + rng.normal(size=40)).round(3)
    odd, target = 'secret "a"\\b\n<img src=x>', "secret's <b>y</b>"
    file = io.StringIO()
    csv.writer(file, delimiter=";").writerows(
        [[odd, "ward", "day", "who", target]]
        + [
            [f"{d // 1000},{d % 1000:03}", w, f"0{t}/03/2024", f"secret{k}", f"{v:.3f}"]
            for d, w, t, k, v in zip(dose, ward, days[::-1], who, y, strict=True)
        ]
    )
    page, sent = visit(f"{served}/{OWN}", width=PHONE), []
    page.context.on("request", lambda request: sent.append(request))
    form = Form(page)
    leave_out(page, "network", "radial basis functions")
    form.drop("secret.csv", file.getvalue().replace(".", ",").encode("utf-16"))
    assert form.text.count("Choose the decimal mark below") == 2
    form.choose(decimal=",")
    assert "Choose the order of dates below" in form.text
    form.choose(date_order="dmy", subject="who", target=target)
    form.tick("ward is a category")
    assert "2024-03-01 to 2024-03-05" in form.text
    form.box.get_by_label("day", exact=True).uncheck()
    # In one go, so that the run cannot finish first.
    buttons = form.box.locator("form .lc-buttons button")
    buttons.evaluate_all("buttons => buttons.forEach(button => button.click())")
    assert form.verdict.startswith("Stopped")
    assert form.compare().startswith("Done")

    x = np.column_stack([dose / 1000, ward - 1])
    held = cross_val_predict(
        LinearRegression(), x, y, groups=who, cv=LeaveOneGroupOut()
    )
    error, _, explained = form.numbers("least squares")
    assert error == pytest.approx(mean_absolute_error(y, held), rel=1e-3)
    assert explained == pytest.approx(r2_score(y, held), rel=1e-3)
    line = sm.OLS(y, sm.add_constant(x))
    usual, grouped = line.fit(), line.fit(cov_type="cluster", cov_kwds={"groups": who})
    for k, term in enumerate([odd, "ward = 2, not 1"], start=1):
        expected = usual.params[k], usual.bse[k], grouped.bse[k]
        assert form.numbers(term) == pytest.approx(expected, rel=1e-5)
    assert not form.box.locator("img, b b, td b").count()
    assert form.findings.get_by_role("img", name=f"plot of {target} against").count()
    with page.expect_download():
        form.findings.get_by_role("button", name="Save this plot").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    assert violations(page, only=["label", "select-name", "role-img-alt"]) == []

    own, code = (
        Cell.of(page, "# Your own code"),
        "plt.hist(table.y)\nlen(np.ravel(table.x))",
    )
    assert own.run(code).startswith("Ran") and own.printed == "80\n"
    assert own.box.locator("canvas").count() == 1
    # Each request asks for one of the site's files, and says nothing more.
    for request in (r for r in sent if not r.url.startswith("blob:")):
        assert request.method == "GET" and not request.post_data_buffer
        assert request.response().ok and "?" not in request.url
        assert "secret" not in f"{request.url} {request.all_headers()}"
    assert "secret" not in page.evaluate(
        "JSON.stringify([localStorage, sessionStorage])"
    )
    assert (
        page.evaluate("indexedDB.databases()") == page.evaluate("caches.keys()") == []
    )
    page.reload()
    expect(Cell.of(page, "# Your own code").editor).to_contain_text("plt.hist(table.y)")


def test_a_file_that_will_not_do_gets_a_sentence_and_classes_follow_an_edit(
    visit, served
):
    page, asked = visit(f"{served}/{OWN}"), []
    page.context.on("request", lambda request: asked.append(request.url))
    form = Form(page)
    assert "limit here is 10 MB" in form.give("a.csv", b"1,2\n" * 2_500_001)
    assert "is a workbook" in form.give("a.xlsx", b"PK\x03\x04\0")
    assert "is empty" in form.give("a.csv", b"")
    assert not any("/python/" in url for url in asked)
    assert "too few rows" in form.give("a.csv", b"x,y\n1,2\n2,4\n")
    lines = (f"{k % 7},name {k},yes\n" for k in range(300))
    form.give("a.csv", "".join(["x,many,one\n", *lines]).encode())
    assert form.compare().startswith("Tick at least one input")
    form.choose(target="many")
    assert form.compare().startswith("'many' has 300 classes")
    form.choose(target="one")
    assert form.compare() == "'one' never varies, so there is nothing to predict."

    form.press("Try the penguins")
    expect(form.box).to_contain_text("penguins.csv has 344 rows")
    form.choose(target="sex")
    leave_out(page, "SVM", "network")
    assert form.compare().startswith("Done") and "SVM" not in form.findings.inner_text()
    # The published counts of the penguins whose sex is known.
    assert [sum(form.numbers(sex)) for sex in ("female", "male")] == [165, 168]
