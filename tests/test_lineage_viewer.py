"""The html format, driven in headless Chromium."""

from xml.etree import ElementTree

import pytest
from harness.browser import Browser
from harness.lineage import HOSTILE, HOSTILE_NAMES, SHOP

CARDS = "#canvas .title"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    tab = Browser(tmp_path_factory.mktemp("browser"))
    yield tab
    tab.close()


@pytest.fixture
def view(browser, lineage, tmp_path):
    """view(files) opens the viewer. It must raise no error and fetch nothing but itself."""
    page = tmp_path / "lineage.html"

    def show(files, *flags, link=""):
        page.write_text(lineage(files, *flags, form="html"), encoding="utf-8")
        browser.open(page.as_uri() + link)
        return browser

    browser.errors.clear()
    browser.requests.clear()
    yield show
    assert browser.errors == []
    assert {url for url in browser.requests if not url.startswith("data:")} == {page.as_uri()}


def export(page):
    picture = page.downloads / "lineage.svg"
    picture.unlink(missing_ok=True)
    page.click("#export")
    page.wait_until(picture.exists)
    return [text.text for text in ElementTree.parse(picture).findall(".//*[@class='title']")]


def test_a_small_estate_opens_whole(view):
    page = view(SHOP)
    assert len(page.texts(CARDS)) == 7
    assert len(page.texts("#canvas .edge")) == 5


def test_a_click_shows_both_sides_and_the_sql(view):
    page = view(SHOP)
    page.click(CARDS, "sales")
    assert sorted(page.texts(CARDS)) == ["orders", "orders", "sales", "top", "users"]
    assert "sales.sql:2" in page.texts("#panel summary")
    assert page.texts("#panel pre") == [SHOP["sales.sql"].removeprefix("-- Totals.\n")]


def test_a_column_is_traced_and_its_link_restores_the_view(view):
    page = view(SHOP, link="#table=mart.sales")
    page.click("#panel .column span", "total")
    traced = ["total", "amount", "best", "amount"]
    assert page.texts("#canvas .row") == traced
    page.open(page.evaluate("location.href"))
    assert page.texts("#canvas .row") == traced


def test_a_column_is_traced_through_a_star_that_is_not_known(view):
    sql = "CREATE VIEW d.v AS SELECT * FROM d.s; CREATE VIEW d.t AS SELECT a AS b FROM d.v"
    page = view(sql, link="#table=d.t&column=b")
    assert page.texts("#canvas .row") == ["b", "a", "a"]
    assert len(page.texts("#canvas .edge.unknown")) == 1


def test_a_link_holds_the_depths(view):
    page = view(SHOP, link="#table=mart.top&up=1")
    assert page.texts(CARDS) == ["top", "sales"]
    assert page.texts("#canvas .more") == ["+2"]


def test_a_link_to_a_table_that_is_gone_says_so(view):
    assert "d.gone is not in this lineage" in view(SHOP, link="#table=d.gone").texts("#caption")[0]


@pytest.mark.parametrize(("typed", "title"), [("TOP", "mart.top"), ("best", "mart.top.best")])
def test_search_finds_tables_and_columns(view, typed, title):
    page = view(SHOP)
    page.press("/")
    page.type(typed)
    page.press("Enter")
    assert page.evaluate("document.title") == f"{title} · Lineage"


def test_the_export_is_the_drawing(view):
    page = view(SHOP, "--select", "lone.*")
    assert sorted(export(page)) == ["copy", "origin"]


def test_hostile_names_stay_text(view):
    page = view(HOSTILE)
    shown = [name.replace("\n", "␊").replace("\x1b", "␛") for name in HOSTILE_NAMES]
    assert sorted(export(page)) == sorted([*shown, "origin"])
    for name in shown:
        page.click("#home")
        page.click(CARDS, name)
        page.click("#panel .column span", name)
        assert page.texts("#canvas .row") == [name, name]
        assert "'</script>'" in page.texts("#panel pre")[0]
        assert page.texts("img, b") == []


def test_three_thousand_tables_draw_only_the_selection(view):
    sql = "".join(
        f"CREATE TABLE d{n // 100}.t{n} AS SELECT a.x FROM d{n // 200}.t{n // 2} a, d0.t0;\n"
        for n in range(1, 3000)
    )
    page = view(sql)
    assert page.texts("#panel h1") == ["3,000 tables"]
    assert 1 < len(page.texts(CARDS)) <= 60
    page.click("#panel .entry span", "t0")
    assert len(page.texts(CARDS)) == 27
    assert "27 of 3,000 tables" in page.texts("#caption")[0]
    page.open(page.evaluate("location.href") + "&down=all")
    assert len(page.texts(CARDS)) == 120


def test_an_estate_with_no_tables_opens(view):
    assert view("SELECT 1").texts("#panel h1") == ["0 tables"]


def test_the_page_carries_the_licence_of_its_layout_library(lineage):
    assert lineage(SHOP, form="html").count("Permission is hereby granted") == 2
