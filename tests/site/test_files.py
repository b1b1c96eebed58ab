"""The built files, read without a browser."""

import functools
import json
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.pages import HTML, PAGES, built, name

# One worker takes them all, so that each page is parsed once.
pytestmark = [pytest.mark.site, pytest.mark.xdist_group("files")]


@functools.cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@functools.cache
def ids(file):
    return {element["id"] for element in parsed(file).select("[id]")}


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_every_internal_link_leads_somewhere(path):
    file = built(path)
    for element in parsed(file).select("[href], [src]"):
        link = urlsplit(element.get("href", element.get("src")))
        if link.scheme:
            continue
        target = (file.parent / unquote(link.path)).resolve() if link.path else file
        assert target.is_file() and target.is_relative_to(HTML), link
        assert not link.fragment or unquote(link.fragment) in ids(target), link


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_every_frame_exists_and_is_described(path):
    file = built(path)
    for script in parsed(file).select(".lc-figure script:not(.lc-hands-job)"):
        figure = json.loads(script.string)
        descriptions = {tuple(alt for _, alt in frame) for frame in figure["frames"]}
        assert len(descriptions) > len(figure["frames"]) / 2, figure["controls"]
        for frame in figure["frames"]:
            assert all((file.parent / figure["url"] / f).is_file() for f, _ in frame)
    images = parsed(file).select("article img")
    assert all(len(image["alt"].split()) >= 4 for image in images)
    # A frame that is also a figure's printed one is fetched once.
    fetched = {file.parent / image["src"] for image in images}
    assert sum(frame.stat().st_size for frame in fetched) <= 1e6


def test_the_site_is_under_200_megabytes():
    assert 0 < sum(file.stat().st_size for file in HTML.rglob("*")) < 200e6


@pytest.mark.parametrize("path", PAGES, ids=name)
def test_a_page_names_no_folder_of_the_machine_that_built_it(path):
    for folder in (HTML.parents[1], Path.home()):
        assert f"{folder}/" not in parsed(built(path)).get_text()
