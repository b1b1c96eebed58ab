"""What a page keeps out of sight until it is asked for. Neither kind needs a script."""

from bs4 import BeautifulSoup

_LABELS = {
    "tag_setup": "The imports",
    "tag_figure": "The figure’s code",
    "tag_live": "The live figure’s code",
    "tag_claims": "The checks on these claims",
}


def hide_code(body: BeautifulSoup) -> bool:
    """Put every folded cell under the page's one switch. True if there were any."""
    folded = body.select("div.cell.tag_hide-input > details.hide")
    for details in folded:
        assert details.parent and details.summary
        tags = details.parent.get_attribute_list("class")
        label = next((_LABELS[tag] for tag in tags if tag in _LABELS), "The code")
        details.summary.replace_with(body.new_tag("p", string=label))
        details.name, details["class"] = "div", "lc-backstage"
    return bool(folded)


def fold_boxes(body: BeautifulSoup) -> None:
    """A solution, or any other box with the class `dropdown`, opens at its title."""
    for box in body.select("div.admonition.dropdown"):
        if title := box.find(class_="admonition-title", recursive=False):
            box.name, title.name = "details", "summary"
            box.insert(0, title)
            # A click should open a solution, and not jump back to its exercise.
            for link in title.find_all("a"):
                link.unwrap()
