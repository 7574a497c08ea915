"""--report-format html, driven in headless Chromium at 1280 by 720."""

import csv

import pytest
from harness.browser import BROWSER_MARKS
from harness.dataform import dataform_cli
from harness.lineage import HOSTILE
from harness.review import OPTIONS, PROJECT

pytestmark = BROWSER_MARKS


@pytest.fixture
def review(browser, convert):
    """review(files) opens the page. It must raise no error and fetch nothing but itself."""
    opened = []

    def show(files=PROJECT, *flags, link="", options=OPTIONS, **settings):
        flags = ("--report", "review.html", "--report-format", "html", *flags)
        result = convert(files, *flags, options=options, **settings)
        opened.append((result.folder / "review.html").as_uri())
        browser.open(opened[-1] + link)
        browser.conversion = result
        return browser

    yield show
    browser.check_quiet(*opened)


def grid(page, rows, cells):
    return page.evaluate(f"""[...document.querySelectorAll({rows!r})].map((row) =>
        [...row.querySelectorAll({cells!r})].map((cell) => cell.textContent))""")


def sources(page):
    return page.texts("td:first-child")


def side(page, index):
    """The lines of the source (0) or of the output (1), by their numbers."""
    return dict(page.evaluate(f"""[...document.querySelectorAll(".pair")].flatMap((row) => {{
        const number = row.children[{index} && (row.children[0].matches(".gap") ? 1 : 2)];
        return number.matches(".number") ? [[+number.dataset.number, number.nextSibling.textContent]] : [];
    }})"""))


def test_it_opens_with_the_verdict_and_the_decisions_worst_first(review):
    page = review(PROJECT | {"zz.sql": "SELECT 'open"}, expect=1)
    assert page.texts("#verdict h1") == ["Not ready to run"]
    assert "1 file could not be converted" in page.texts("#verdict li")
    causes = grid(page, ".cause summary", "small, .badge, .count")
    assert causes[:3] == [
        ["error", "FILE_FAILED", "1 in 1 file"],
        ["blocks", "ORPHAN_SELECT", "2 in 1 file"],
        ["warning", "SUFFIX_UNSAFE", "3 in 3 files"],
    ]
    assert {severity for severity, *_ in causes[3:]} <= {"note"}
    assert page.shows("[data-code=FILE_FAILED] .remedy", "#content")
    page.click("[data-code=ORPHAN_SELECT] .finding span", "stray.sql:2")
    assert list(side(page, 0).items()) == [(2, "SELECT 2 AS two;")]


def test_a_clean_project_is_ready_only_once_it_is_verified(review):
    files = {"a.sql": "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x"}
    assert "not verified" in review(files, options={}).texts("#verdict h1")[0]
    page = review(files, "--verify", "--dataform", dataform_cli(), options={})
    assert page.texts("#verdict.good h1, .empty") == ["Ready to run", "Nothing needs a decision."]


def test_the_table_gives_source_target_mode_and_schedule(review):
    page = review(link="#view=actions")
    rows = {source: cells[:4] for source, *cells in grid(page, "tbody tr", "td")}
    assert rows["daily.sql:1"] == ["mart.daily", "incremental", "append", "0 3 * * * (Europe/Berlin)"]
    assert rows["keyed.sql:1"] == ["mart.keyed", "incremental", "merge", ""]
    assert rows["orders.sql:2"] == ["stage.orders", "table", "replace", ""]
    assert rows["orders.sql:7"] == ["stage.orders", "operations", "delete", ""]
    with page.save("#csv", "actions.csv").open(newline="", encoding="utf-8") as saved:
        assert [row["source"] for row in csv.DictReader(saved)] == list(rows)


def test_search_and_filters_narrow_it_and_a_link_restores_them(review):
    page = review(link="#view=actions")
    page.choose("#filter-type", "incremental")
    assert sources(page) == ["daily.sql:1", "keyed.sql:1"]
    page.press("/")
    page.type("`mart`.KEYED")
    assert sources(page) == ["keyed.sql:1"]
    page.open(page.evaluate("location.href"))
    assert (sources(page), page.evaluate("search.value")) == (["keyed.sql:1"], "`mart`.KEYED")
    page.click(".bar a")
    page.press("/")
    page.type("größe")
    assert page.texts(".empty") == ["No action matches."]
    page.click("#in-sql")
    assert sources(page) == ["orders.sql:2"]


def test_source_and_output_stand_side_by_side_with_the_edits_marked(review):
    files = {name: text.replace("\n", "\r\n") for name, text in PROJECT.items()}
    page = review(files, link="#action=orders.sqlx")
    assert list(side(page, 0).values()) == PROJECT["orders.sql"].splitlines()[:5]
    assert list(side(page, 1).values()) == page.conversion.files["orders.sqlx"].splitlines()
    assert ["  id,", "  id,"] in grid(page, ".pair", "code")
    assert page.texts(".pair .removed") == ["CREATE OR REPLACE TABLE stage.orders AS", ";"]
    assert page.texts(".pair .variable") == ["{{ raw }}", "${dataform.projectConfig.vars.raw}"]
    assert 'type: "table",' in page.texts(".pair .added")
    assert page.texts(".pair .escaped")
    assert not [mark for mark in page.texts(".pair mark") if "größe" in mark]


def test_a_loop_stands_beside_the_template_that_made_it(review):
    sql = """CREATE OR REPLACE TABLE d.t AS SELECT
{% for name in ['a', 'b'] %}
  SUM({{ name }}) AS total_{{ name }},
{% endfor %}
FROM d.s"""
    page = review({"t.sql": sql}, link="#action=t.sqlx", options={"templates": ["jinja"]})
    assert list(side(page, 0).values()) == sql.splitlines()
    rows = grid(page, ".pair", "code")
    assert ["  SUM({{ name }}) AS total_{{ name }},", "  SUM(a) AS total_a,"] in rows
    assert rows[-1] == ["FROM d.s", "FROM d.s"]
    assert set(page.texts(".pair .rendered")) >= {"a", "b"}


def test_an_action_shows_the_statements_whose_work_it_does_too(review):
    files = {
        "ddl.sql": "CREATE OR REPLACE TABLE d.t (x INT64);",
        "load.sql": "INSERT d.t (x) SELECT x FROM d.s",
    }
    page = review(files, "--pipeline", "native", link="#view=actions&q=ddl", options=None)
    assert sources(page) == ["load.sql:1and ddl.sql:1"]
    page.click("td a")
    assert page.texts(".paths b:first-child") == ["load.sql", "ddl.sql"]
    assert page.texts(".comparison:last-child .pair > code") == [files["ddl.sql"]]


def test_a_warning_stands_at_its_line_with_its_remedy(review, sql2sqlx):
    lines = ["UPDATE stage.orders SET id = 1", *(f"-- {n}" for n in range(300)), "FROM `stage.ord*` WHERE TRUE"]
    files = PROJECT | {"long.sql": "\n".join(lines)}
    page = review(files, "--dry-run", link="#q=long.sql")
    page.click("[data-code=SUFFIX_UNSAFE] .finding")
    assert page.shows(".remark[data-offset]:last-child", "#content")
    assert page.texts(".pair:last-child > code")[0] == lines[-1]
    remedy = page.texts(".pair:last-child .remedy")[-1].removeprefix("What to do. ")
    assert remedy in " ".join(sql2sqlx("--explain", "SUFFIX_UNSAFE").stdout.split())
    page.click(".fold")
    assert list(side(page, 0).values()) == lines


def test_each_edge_says_why_it_exists(review):
    page = review(link="#action=daily.sqlx")
    graph = page.conversion.compile()
    reasons = dict(line.split(", because ") for line in page.texts("#waits .list > div > p"))
    assert set(reasons) == {first for first, then in graph.edges if then == "daily"}
    assert reasons.pop("orders") == "it refers to stage.orders"
    assert sorted(reasons.values()) == [
        "it reads stage.orders, which that action changes",
        "its task ran after that action's task",
    ]
    page.click("#waits a", "orders")
    assert "daily waits because it refers to stage.orders" in page.texts("#awaited p")


@pytest.mark.parametrize("resolves", [True, False])
def test_one_list_has_all_that_a_trial_would_touch(review, resolves):
    page = review(link="#view=trial", options=OPTIONS | {"resolve-targets": resolves})
    groups = grid(page, ".risk", "h2 span, .finding > :first-child")
    unresolved = [] if resolves else [["changes", "stage.orders", "orders.sql:7"]]
    assert groups[0][0::2] == ["changes", "export.sql:1"]
    assert groups[1:] == [
        *unresolved,
        ["changes", "landing.events", "purge.sql:1"],
        ["reads", "stage.ord*", "shards.sql:1"],
    ]
    page.click(".risk:last-child .finding")
    assert "a wildcard can't be a reference" in page.texts(".remark")[0]


def test_the_keyboard_reaches_every_action_and_back_returns(review):
    page = review()
    page.press("2")
    listed = sources(page)
    page.press("j", 3)
    page.press("k")
    assert page.texts(":focus") == [listed[1]]
    page.press("Enter")
    assert page.texts(".steps")[0].startswith(f"2 of {len(listed)}")
    page.back()
    assert page.texts(":focus") == [listed[1]]
    page.press("Enter")
    page.press("n")
    assert page.texts("h1") == ["keyed"]
    page.press("u")
    assert sources(page) == listed


def test_five_thousand_actions_draw_only_what_is_asked_for(review):
    sql = "".join(f"CREATE OR REPLACE VIEW d.v{n} AS SELECT x FROM d.v0;\n" for n in range(1, 5000))
    files = {"a.sql": "CREATE OR REPLACE VIEW d.v0 AS SELECT 1 AS x", "b.sql": sql}
    page = review(files, "--dry-run", link="#view=actions", options={})
    assert page.texts(".rest span") == ["100 of 5,000 are listed."]
    page.click("td a")
    assert page.texts("#awaited .rest span") == ["3 of 4,999 are listed."]
    assert page.evaluate("document.querySelectorAll('*').length") < 500
    page.press("/")
    page.type("v4999")
    page.press("Enter")
    page.press("Enter")
    assert side(page, 0) == {4999: sql.splitlines()[-1].removesuffix("\n")}


def test_the_text_of_users_stays_text(review):
    page = review(HOSTILE | {"<img src=x>.sql": "SELECT '<b>' -- </script>"}, options={})
    for link in ("#to-decide", "#to-trial", "#to-actions", "td a", *["#next"] * 3):
        page.click(link)
        assert page.texts("img, .pair b:not(.remedy b), script:not([type])") == []
    assert "c</script><img src=x onerror=alert(1)><!--" in page.texts("#facts")[0]
    page.evaluate("location.hash = 'action=<i>gone'")
    page.settle()
    assert page.texts("main > .caution") == ["<i>gone is not in this review."]
