"""The html format, driven in headless Chromium at 1280 by 720."""

import csv
import subprocess
from xml.etree import ElementTree

import pytest
from harness import REPOSITORY, read_tree
from harness.browser import BROWSER_MARKS
from harness.lineage import HOSTILE, HOSTILE_NAMES, SHOP

pytestmark = BROWSER_MARKS

CARDS = "#canvas .title"
ROWS = "#canvas .row"
WAREHOUSE = read_tree(REPOSITORY / "examples" / "warehouse")
# Each of 40 tables makes six columns of d.s.x, and a second table copies the first of those.
FAN = "".join(
    f"CREATE TABLE d.wide{n} AS SELECT {', '.join(f'x + {c} AS c{c}' for c in range(6))} FROM d.s;\n"
    f"CREATE TABLE d.next{n} AS SELECT c0 FROM d.wide{n};\n"
    for n in range(40)
)
# A binary tree of tables, all of which read its root too.
FOREST = "".join(
    f"CREATE TABLE d{n // 100}.t{n} AS SELECT a.x FROM d{n // 200}.t{n // 2} a, d0.t0;\n"
    for n in range(1, 2500)
)


@pytest.fixture
def view(browser, estate, sql2sqlx, tmp_path):
    """view(files) opens the viewer. It must raise no error and fetch nothing but itself."""
    page = tmp_path / "lineage.html"

    def show(files, *flags, link="", expect=0):
        flags = ("--pipeline", "lineage", "--format", "html", *flags)
        page.write_text(sql2sqlx(estate(files), *flags, expect=expect).stdout, encoding="utf-8")
        browser.open(page.as_uri() + link)
        return browser

    yield show
    browser.check_quiet(page.as_uri())


def go(page, link):
    page.evaluate(f"location.hash = {link!r}")
    page.settle()


def listed(page):
    """The trace in the panel: for each table, each column with its effect."""
    groups = page.evaluate("""[...document.querySelectorAll("#list .group")].map((group) =>
        [...group.children].map((entry) => [...entry.children].map((part) => part.textContent)))""")
    return {heading[0]: dict(columns) for heading, *columns in groups}


def saved_rows(page, name):
    with page.save("#csv", name).open(newline="", encoding="utf-8") as saved:
        return list(csv.DictReader(saved))


def picture_texts(path, style):
    texts = ElementTree.parse(path).findall(f".//*[@class='{style}']")
    return ["".join(text.itertext()) for text in texts]


def cautions(page):
    return " ".join(page.texts("#panel .caution"))


def search(page, typed):
    page.evaluate("document.activeElement.blur()")
    page.press("/")
    page.type(typed)
    return page.texts("#results .entry span")


# ---- Getting about


def test_a_small_lineage_opens_whole_and_a_click_shows_both_sides(view):
    page = view(SHOP)
    assert (len(page.texts(CARDS)), len(page.texts("#canvas .edge"))) == (7, 5)
    page.click(CARDS, "sales")
    assert sorted(page.texts(CARDS)) == ["orders", "orders", "sales", "top", "users"]
    assert page.texts("#place") == ["Written by sales.sql:2"]
    assert page.texts("#code code") == SHOP["sales.sql"].splitlines()


def test_a_link_restores_the_view(view):
    page = view(SHOP, link="#table=mart.sales")
    page.click("#list .column span", "total")
    page.click("[data-tab=up]")
    before = page.texts(ROWS), listed(page)
    assert before[1]["raw.orders"] == {"amount": "value", "valid": "filter", "id": "filter"}
    page.open(page.evaluate("location.href"))
    assert (page.texts(ROWS), listed(page)) == before
    go(page, "#table=mart.top&up=1")
    assert (page.texts(CARDS), page.texts("#canvas .more")) == (["top", "sales"], ["+2"])


def test_back_returns_to_the_place_that_was_left(view):
    page = view(FOREST, link="#table=d0.t1&down=all")
    page.click("#list .rest button")
    page.evaluate("document.querySelector('#list').scrollTop = 15000")
    page.mouse("mouseWheel", deltaX=0, deltaY=300, **page.centre("#canvas"))
    page.settle()
    state = """[document.querySelector("#canvas > g").getAttribute("transform"),
        document.querySelector("#list").scrollTop, document.querySelectorAll("#list a").length]"""
    left = page.evaluate(state)
    assert left[1:] == [15000, 1000]
    other = next(name for name in page.texts(CARDS)[1:] if page.shows(CARDS, "#stage", name))
    page.click(CARDS, other)
    assert page.texts("#heading") == [other]
    page.back()
    assert (page.texts("#heading"), page.evaluate(state)) == (["t1"], left)


def test_the_depths_stay_as_they_were_chosen(view):
    page = view(SHOP, link="#table=mart.top")
    page.choose("#up", "1")
    page.click(CARDS, "sales")
    page.click("#about a")
    page.click(CARDS, "top")
    assert (page.evaluate("up.value"), page.texts(CARDS)) == ("1", ["top", "sales"])


def test_a_double_click_opens_the_table_that_was_clicked(view):
    page = view(FAN, link="#table=d.s&list=down")
    page.click_at(point := page.centre("#list .entry span", "d.wide1"))
    assert page.evaluate("document.elementFromPoint({x}, {y}).closest('a') !== null".format(**point))
    page.click_at(point, count=2)
    assert page.texts("#heading") == ["wide1"]


def test_the_keyboard_never_leaves_the_screen(view):
    page = view(FAN, link="#table=d.s&down=all")
    assert not page.shows(CARDS, "#stage", "wide0") or not page.shows(CARDS, "#stage", "wide39")
    page.evaluate("document.querySelector('#export').focus()")
    for presses in (2, 1, 19, 19, 30):
        page.press("Tab", presses)
        assert page.shows("#canvas :focus", "#stage")
    [focused] = page.texts("#canvas :focus .title")
    page.press("Enter")
    assert page.texts(":focus") == [focused]


@pytest.mark.parametrize("files", [FAN, WAREHOUSE], ids=["fan", "warehouse"])
def test_default_views_open_whole_and_readable(view, files):
    page = view(files)
    for step in ("#list a", "#about a", "#list a", "#list .column", None):
        assert page.shows("#canvas > g", "#stage")
        assert 12 * page.evaluate("document.querySelector('#canvas > g').getCTM().a") >= 9
        assert len(page.texts(CARDS)) > 1
        if step:
            page.click(step)


def test_long_names_are_drawn_whole_and_lists_give_the_dataset(view):
    names = [f"{'long_' * 8}{middle}{'_name' * 8}" for middle in ("first", "other")]
    sql = "".join(f"CREATE TABLE {d}.{name} AS SELECT x FROM d.s;" for d in "ab" for name in names)
    page = view(sql, link="#table=d.s&list=down")
    assert page.texts(CARDS) == ["s", *names, *names]
    assert page.texts("#list .entry span") == [f"{d}.{name}" for d in "ab" for name in names]


def test_links_within_one_table_are_drawn(view):
    sql = "UPDATE d.t SET b = a WHERE TRUE; INSERT d.t (a) SELECT c FROM d.t"
    page = view(sql, link="#table=d.t&column=b")
    assert (page.texts(ROWS), len(page.texts("#canvas .edge"))) == (["b", "a", "c"], 2)
    go(page, "#table=d.t")
    assert len(page.texts("#canvas .edge")) == 1


def test_search_finds_names_as_people_paste_them(view):
    page = view(SHOP)
    for typed, first in [
        ("TOP", "mart.top"),
        ("best", "mart.top.best"),
        ("stage", "stage"),
        ("`mart.sales`", "mart.sales"),
        ("`mart`.`sales`.total,", "mart.sales.total"),
        ("`my-project.raw.orders`;", "raw.orders"),
        ("my-project:raw.users", "raw.users"),
    ]:
        assert search(page, typed)[0] == first
    page.press("Enter")
    assert page.evaluate("document.title") == "raw.users · Lineage"
    assert (search(page, "zebra"), page.texts("#results p")[0]) == ([], "Nothing matches.")


# ---- Traces


def test_the_whole_of_a_trace_is_listed_drawn_and_saved(view):
    page = view(FAN, link="#table=d.s&column=x")
    drawn = len(page.texts("#canvas a.row")) - 1
    assert f"{drawn} of 280 columns" in page.texts("#caption")[0]
    expected = {f"d.wide{n}": {f"c{c}": "value" for c in range(6)} for n in range(40)}
    expected |= {f"d.next{n}": {"c0": "value"} for n in range(40)}
    assert listed(page) == expected
    page.choose("#down", "all")
    assert len(page.texts(ROWS)) == 281
    rows = saved_rows(page, "downstream.csv")
    assert [(r["table"], r["column"]) for r in rows] == [(t, c) for t in expected for c in expected[t]]
    assert rows[-1] == {"table": "d.next39", "column": "c0", "steps": "2", "effect": "value", "sure": "yes"}


def test_a_card_counts_the_columns_that_it_leaves_out(view):
    sql = f"CREATE TABLE d.t AS SELECT {', '.join(f'x AS c{n}' for n in range(90))} FROM d.s"
    *drawn, rest = view(sql, link="#table=d.s&column=x").texts(ROWS)[1:]
    assert rest == f"+{90 - len(drawn)} more"


def test_a_thicket_of_lines_is_cut_and_counted(view):
    names = [f"c{n}" for n in range(70)]
    sql = f"""CREATE TABLE d.a AS SELECT {", ".join(f"x AS {name}" for name in names)} FROM d.s;
        CREATE TABLE d.b AS SELECT {", ".join(f"TO_JSON(a) AS {name}" for name in names)} FROM d.a"""
    page = view(sql, link="#table=d.s&column=x&down=all")
    assert "140 columns. Only 4,000 of 4,970 lines" in page.texts("#caption")[0]


def test_upstream_has_the_filters_that_decide_a_number(view):
    page = view(WAREHOUSE, link="#table=marts.daily_sales&column=revenue&up=all")
    trace = listed(page)
    assert trace["staging.order_lines"]["discount"] == "value"
    assert trace["raw.orders"]["status"] == trace["raw.orders"]["is_test"] == "filter"
    assert trace["raw.refunds"] == {"order_id": "filter"}
    assert {"status", "is_test", "(its rows)"} <= set(page.texts(ROWS)) and "*" not in page.texts(ROWS)
    assert "filter: picks a table's rows" in page.texts("#key .meaning")


def test_a_filter_affects_all_that_reads_its_table(view):
    count = {"n.sql": "CREATE TABLE d.n AS SELECT COUNT(*) AS n FROM mart.top"}
    page = view(SHOP | count, link="#table=raw.orders&column=valid")
    assert list(listed(page)) == ["stage.orders", "mart.sales", "mart.top", "d.n"]
    saved = [f"{row['table']}.{row['column']}" for row in saved_rows(page, "downstream.csv")]
    assert saved == [
        *("stage.orders.id", "stage.orders.amount", "mart.sales.region", "mart.sales.total"),
        *("mart.top.best", "d.n.n"),
    ]


def test_a_column_is_traced_through_a_star_that_is_not_known(view):
    sql = "CREATE VIEW d.v AS SELECT * FROM d.s; CREATE VIEW d.t AS SELECT a AS b FROM d.v"
    page = view(sql, link="#table=d.t&column=b")
    assert listed(page) == {"d.v": {"a": "value"}, "d.s": {"a": "unsure, value"}}
    assert len(page.texts("#canvas .edge.unknown")) == 1
    assert "1 unsure upstream" in cautions(page)


def test_fields_shards_and_storage_are_traced(view):
    sql = """CREATE TABLE d.hits_1 AS SELECT STRUCT(city, clerk) AS info FROM d.s;
        CREATE TABLE d.t AS SELECT info.city, info.clerk FROM `d.hits_*`;
        EXPORT DATA OPTIONS (uri = 'gs://b/*.csv') AS SELECT * FROM d.t"""
    page = view(sql, link="#table=d.s&column=city")
    value = {"info.city": "value"}
    assert listed(page) == {"d.hits_1": value, "d.hits_*": value, "d.t": {"city": "value"}}
    go(page, "#table=d.t")
    page.click(CARDS, "gs://b/*.csv")
    assert page.texts("#code .at")[0].strip().startswith("EXPORT DATA")


# ---- The SQL


def test_a_column_opens_the_statement_that_computes_it(view):
    page = view(WAREHOUSE, link="#table=core.books&column=genre")
    assert page.texts("#place") == ["Computed by core/books.sql:12"]
    assert page.texts("#code .at") == ["  UPDATE SET title = change.title, genre = change.genre"]
    page.choose("#statement", "CREATE TABLE · core/books.sql:1")
    assert page.texts("#code .at") == ["  genre STRING"]
    go(page, "#table=core.books")
    assert page.texts("#code .at") == ["MERGE core.books AS book"]
    go(page, "#table=marts.daily_sales&column=orders")
    assert page.texts("#code .at") == ["  COUNT(DISTINCT s.order_id) AS orders,"]


def test_a_long_statement_opens_at_the_line_in_a_pane_that_widens(view):
    lines = [
        *("SELECT 0; CREATE TABLE d.t AS", "WITH scores AS (SELECT -- a + 1 AS score,"),
        *(f"  x AS c{n}," for n in range(400)),
        *("  IF(x > 1,", "     1, 0) AS score,", "  'x AS score,' AS label FROM d.s)"),
        *("SELECT s.score AS score,", *(f"  c{n}," for n in range(400)), "FROM scores s"),
    ]
    page = view("\r\n".join(lines), link="#table=d.t&column=score")
    assert page.texts("#code .spot") == lines[402:404]
    assert page.evaluate("document.querySelector('.at .number').dataset.number") == "404"
    assert page.shows("#code .at", "#code")
    narrow = page.box("#code")["width"]
    page.drag("#side-splitter", -200)
    assert page.box("#code")["width"] == pytest.approx(narrow + 200, abs=5)
    page.click("#widen")
    assert page.box("#code")["width"] > 800 and page.shows("#code .at", "#code")


def test_included_text_is_shown_with_its_own_file_and_line(view):
    files = {"t.sql": "CREATE VIEW d.t AS SELECT\n{% include 'part.sql' %}\nFROM d.s", "part.sql": "\n\nx + 1 AS y"}
    page = view(files, "--templates", "jinja", link="#table=d.t&column=y")
    assert (page.texts("#place"), page.texts("#code .at code")) == (["Computed by part.sql:3"], ["x + 1 AS y"])


# ---- The export


def test_the_export_stands_alone_and_renders_without_a_browser(view):
    page = view(FAN + "EXECUTE IMMEDIATE 'SELECT 1'", link="#table=d.s&column=x")
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    page.call("Emulation.setEmulatedMedia", features=dark)
    path = page.save("#export", "lineage.svg")
    page.call("Emulation.setEmulatedMedia", features=[])
    assert picture_texts(path, "title") == page.texts(CARDS)
    assert picture_texts(path, "heading") == ["d.s.x"]
    caption, gap = picture_texts(path, "remark")
    assert " of 280 columns" in caption and "1 statement not fully understood" in gap
    assert {"source", "table", "gives the value"} <= set(picture_texts(path, "meaning"))
    assert not [word for word in ("var(", "<style", "href") if word in path.read_text()]

    png = subprocess.run(["rsvg-convert", path], capture_output=True, check=True).stdout
    ppm = subprocess.run(["pngtopnm"], input=png, capture_output=True, check=True).stdout
    levels = ppm.split(b"\n", 3)[3]
    pixels = list(zip(levels[::3], levels[1::3], levels[2::3], strict=True))
    assert 0.001 < sum(max(pixel) < 90 for pixel in pixels) / len(pixels) < 0.05  # text, no black box
    assert {(255, 255, 255), (0x3B, 0x78, 0xE7)} <= set(pixels)  # a card, and a table's stripe


# ---- What is left out or unsure


def test_failed_files_and_doubtful_statements_are_named(view):
    doubtful = {"odd.sql": "\nCREATE TABLE d.odd AS SELECT * FROM (SELECT TOP 1 best FROM mart.top)"}
    page = view(SHOP | doubtful | {"bad.sql": "SELECT 'open"}, link="#table=mart.sales&down=all", expect=1)
    assert "There may be more downstream: 1 statement" in cautions(page)
    assert page.texts("[data-tab=down] small") == ["2+"]
    assert page.texts("#gaps") == ["Gaps: 1 file could not be read, 1 statement not fully understood"]
    page.click("#gaps")
    assert page.texts("#list .entry") == ["bad.sql", "odd.sql:2"]
    page.click("#list button.entry")
    assert page.shows("#code .at", "#code") and "TOP 1" in page.texts("#code .at")[0]


def test_a_selection_says_so_and_goes_through_filters(view):
    page = view(SHOP, "--select", "raw.orders.valid+")
    assert "--select raw.orders.valid+" in page.texts("#gaps")[0]
    assert sorted(page.texts(CARDS)) == ["orders", "orders", "sales", "top"]


def test_a_large_lineage_counts_what_it_leaves_out(view):
    page = view(FOREST)
    datasets, links = len(page.texts(CARDS)), len(page.texts("#canvas .edge"))
    assert page.texts("#heading") == ["2,500 tables"]
    assert page.texts("#caption") == [f"Drawn: {datasets} of 25 datasets, and {links} of 47 links between datasets."]
    drawn = {int(name[1:]) for name in page.texts(CARDS)}
    assert links == sum(len({0, number // 2} & drawn) for number in drawn - {0})
    assert len(search(page, "d1.t")) == 50
    assert page.texts("#results .rest span") == ["50 of 100 are listed."]
    page.click("#results button")
    assert len(page.texts("#results .entry")) == 100
    go(page, "#table=d0.t0&down=all")
    assert "119 of 2,499 tables" in page.texts("#caption")[0]
    assert len(saved_rows(page, "downstream.csv")) == 2499


def test_guessed_columns_and_links_that_lead_nowhere_say_so(view):
    page = view("CREATE TABLE d.t AS SELECT s.a, b FROM d.s, d.u", link="#table=d.s")
    assert page.texts("[data-tab=columns] small") == ["2+"]
    assert page.texts("#list .entry") == ["a", "bguessed"]
    go(page, "#table=d.s&column=zebra")
    assert "This is a guess" in cautions(page)
    go(page, "#table=d.t&column=zebra")
    assert "t has no column zebra." in cautions(page) and page.texts(ROWS) == []
    go(page, "#table=d.gone")
    assert "d.gone is not in this lineage" in cautions(page)


def test_hostile_names_stay_text(view):
    page = view(HOSTILE | {"f.sql": "CREATE TABLE d.f AS SELECT s AS `=1+1` FROM d.__proto__"})
    shown = [name.replace("\n", "␊").replace("\x1b", "␛") for name in HOSTILE_NAMES]
    assert set(picture_texts(page.save("#export", "lineage.svg"), "title")) == {*shown, "origin", "f"}
    for name in shown:
        page.click("#home")
        page.click(CARDS, name)
        page.click("#list .column span", name)
        assert page.texts(ROWS) == [name, name]
        assert "'</script>'" in page.texts("#code .at")[0]
        assert page.texts("img, b") == []
    go(page, "#table=d.origin&list=down")
    tables = [row["table"] for row in saved_rows(page, "downstream.csv")]
    assert set(tables) == {f"d.{name}" for name in [*HOSTILE_NAMES, "f"]}
    go(page, "#table=d.f&column=%3D1%2B1")
    assert page.texts("#heading") == ["=1+1"]


def test_a_saved_name_is_no_formula(view):
    page = view("CREATE TABLE d.t AS SELECT x AS `=1+1` FROM d.s", link="#table=d.s&column=x")
    assert [row["column"] for row in saved_rows(page, "downstream.csv")] == ["'=1+1"]


def test_a_lineage_with_no_tables_opens(view):
    assert view("SELECT 1").texts("#heading") == ["0 tables"]


def test_the_page_carries_the_licence_of_its_layout_library(lineage):
    assert lineage(SHOP, form="html").count("Permission is hereby granted") == 2
