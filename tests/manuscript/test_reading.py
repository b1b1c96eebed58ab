import pytest

from lecture_code._manuscript import Page, is_right, mentions, names

PAGE = r"""# 3. A trial

$$
a = b \tag{3.1} % same
$$

```
$$ not \tag{3.9} $$
```

::::{admonition} Which?
:class: question
:name: question-which

:::{dropdown} This
Yes. Because.
:::
:::{dropdown} That
No. Because.
:::
::::

<!-- slide: Few words
- one
show: equation same
notes: Say this.
-->

## Going deeper

:::{exercise} First
:label: first
:enumerator: 3.1

$$ c \tag{3.2} % other $$
:::
"""


def test_a_page_is_read_into_its_parts_and_quoted_markup_is_not(tmp_path):
    (tmp_path / "03_trial.md").write_text(PAGE)
    page = Page(tmp_path / "03_trial.md")
    assert (page.chapter, page.title) == (3, "3. A trial")
    assert [(part.number, part.anchor) for part in page.numbered] == [
        ("3.1", "equation-same"),
        ("3.1", "first"),
        ("3.2", "equation-other"),
    ]
    (question,), (slide,) = page.of("question"), page.of("slide")
    assert [(c.title, is_right(c)) for c in question.inner] == [
        ("This", True),
        ("That", False),
    ]
    assert (slide.title, slide.options["notes"]) == ("Few words", "Say this.")
    assert question in page.core and page.of("exercise")[0] not in page.core


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("By (2.6), and Figure 10.12.", ["equation 2.6", "figure 10.12"]),
        ("Exercises 1.1, 1.2 and 3.4", [f"exercise {n}" for n in (1.1, 1.2, 3.4)]),
        ("Figure 2.1 and 2.5 more", ["figure 2.1"]),
        ("f(2.5), (0.5), `(2.6)`, $g \\,(2.7)$, (2.5, 1)", []),
        (r"$$x \text{ by (1.2)} \tag{1.3}$$", ["equation 1.2", "equation 1.3"]),
    ],
)
def test_a_mention_is_told_from_a_quantity(text, found):
    assert [f"{m.kind} {m.number}" for m in mentions(text)] == found


def test_python_mentions_numbers_only_in_comments_and_strings():
    source = 'é = 2 * (2.5)  # by (2.6)\nf(f"{é} in Figure 1.2")\n'
    found = mentions(source, python=True)
    assert [source[slice(*m.span)] for m in found] == ["2.6", "1.2"]


@pytest.mark.parametrize(
    ("source", "bound", "borrowed", "kept"),
    [
        ("x = x[:4]", "x", "x", ""),
        ("n += 1", "n", "n", ""),
        ("a = [k * b for k in range(3)]", "a", "b", ""),
        ("def f(u, v=c):\n    w = u\n    return w + g\ng = 1", "f g", "c", "g"),
        ("for i in z:\n    t = i", "i t", "z", ""),
        ("import numpy as np\n%time 1\nh = lambda u: np.e * q", "np h", "q", "np q"),
    ],
)
def test_a_cells_names_are_sorted_by_where_they_come_from(
    source, bound, borrowed, kept
):
    found = names(source)
    assert found.bound == {*bound.split()}
    assert found.borrowed - {"get_ipython"} == {*borrowed.split()}
    assert found.kept == {*kept.split()}
