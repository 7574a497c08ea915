"""The manual's links lead somewhere, the flags that it names exist, and its commands work."""

import os
import re

import pytest
from harness import BINARY, REPOSITORY, run_program
from harness.guide import follow_guide

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


# Flags of Dataform and other tools that a page names on their own.
OTHERS_FLAGS = {"--schema-suffix", "--vars", "--max", "--routine"}


@pytest.fixture(scope="module")
def known():
    flags = re.findall(r"--[a-z][a-z-]+", run_program("--generate", "bash").stdout)
    return {*flags, *(f"--no-{flag[2:]}" for flag in flags)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_flags_that_a_page_names_exist(page, known):
    ours = re.findall(r"`(?:sql2sqlx [^`]*?)?(--[a-z][^`]*)`", prose_of(page))
    ours += re.findall(r"^(?:\$ )?sql2sqlx (.*)", page.read_text(), flags=re.MULTILINE)
    flags = {flag for text in ours for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)}
    assert flags - known - OTHERS_FLAGS == set()


def test_the_lineage_guide_prints_what_it_shows(tmp_path):
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    path = os.pathsep.join([str(BINARY.parent), os.environ["PATH"]])
    follow_guide("lineage.md", tmp_path, {"PATH": path})
    assert "<html" in (tmp_path / "lineage.html").read_text()
