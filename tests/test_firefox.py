"""A short visit to the pages in a second browser. Their other tests run in Chromium."""

import pytest
from harness.browser import BROWSER_MARKS
from harness.firefox import Firefox
from harness.lineage import SHOP

pytestmark = BROWSER_MARKS


@pytest.fixture
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"))
    try:
        browser.connect()
        yield browser
    finally:
        browser.close()


def test_the_pages_work_in_firefox(firefox, lineage, convert, tmp_path):
    viewer = tmp_path / "lineage.html"
    viewer.write_text(lineage(SHOP, form="html"), encoding="utf-8")
    firefox.open(viewer.as_uri())
    assert len(firefox.texts("#canvas .title")) == 7
    firefox.click("#canvas a[href='#table=mart.sales']")
    firefox.click("#list a[href$='column=total']")
    assert firefox.texts("#code .at") == ["SELECT u.region, SUM(o.amount) AS total"]
    assert {"total", "amount", "valid", "best"} <= set(firefox.texts("#canvas .row"))
    firefox.call("WebDriver:Back")
    assert firefox.texts("#heading") == ["sales"]

    folder = convert(SHOP, "--report", "review.html", "--report-format", "html").folder
    firefox.open((folder / "review.html").as_uri())
    firefox.click("#to-actions")
    firefox.click("td a[href*='top.sqlx']")
    assert firefox.texts(".pair mark.reference") == ["mart.sales", '${ref("mart", "sales")}']
