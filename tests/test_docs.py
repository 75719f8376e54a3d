"""The manual's snippets run, its links lead somewhere, and the generated files are current."""

import re

import pytest

from tools import generate

from .support.process import ROOT, python

pytestmark = pytest.mark.once

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SNIPPET = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.name


@pytest.mark.parametrize(
    "page", [page for page in PAGES if SNIPPET.search(page.read_text())], ids=name_of
)
def test_snippets_run(page):
    done = python("-W", "error", "-c", "\n".join(SNIPPET.findall(page.read_text())))
    assert (done.returncode, done.stderr) == (0, "")


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_generated_files_are_current():
    stale = [path for path, text in generate.files().items() if (ROOT / path).read_text() != text]
    assert stale == [], "run `make generated`"


def test_the_module_shows_the_settings_and_a_table():
    done = python("-m", "ufuncs")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"CPU tier: +(baseline|avx2|avx512)", done.stdout)
    assert re.search(r"^exp +float32( +\d+\.\dx){3}$", done.stdout, re.MULTILINE)
