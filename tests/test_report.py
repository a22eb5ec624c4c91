import json
import re
import shutil

import pytest
from helpers import EXAMPLE, LAMB, MALE, MALF, by_id, fasta, text_of

HOSTILE = """</script><img src=x onerror="document.title='taken'"> <!-- $facts & more"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        opened = driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield opened
        opened.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens report.html. The page may raise no error and ask for nothing else."""
    page, problems = browser.new_page(), []
    address = (tmp_path / "report.html").as_uri()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == address or problems.append(request.url))

    def open_report():
        page.goto(address)
        return page

    yield open_report
    page.close()
    assert problems == []


def shown_ids(page):
    return page.locator("tr.protein td.id").all_inner_texts()


def test_data_cannot_close_its_element(run, write, sequences, tmp_path):
    run(write("p.faa", fasta({f"a {HOSTILE}": sequences[MALE]})), "--report", "report.html")
    data = re.search('id="protein-data"[^>]*>([^<]*)</script>', text_of(tmp_path / "report.html"))[1]
    assert json.loads(data)[0][2] == HOSTILE


def test_drawing_search_sort_filter_and_detail(run, visit):
    rows = by_id(run(*EXAMPLE, "--format", "tsv", "--report", "report.html").out)
    page = visit()
    outer = [name for name, row in rows.items() if row["location"] == "outer_membrane"]
    badge = page.locator('.badge[data-location="outer_membrane"]')
    assert badge.locator("text").text_content() == str(len(outer))
    badge.click()
    assert shown_ids(page) == outer
    assert LAMB in outer
    page.select_option("#location", "")
    page.click("th.confidence button")
    assert shown_ids(page)[0] == min(rows, key=lambda name: float(rows[name]["confidence"]))
    page.fill("#search", MALF.lower())
    page.click("tr.protein")
    assert page.locator(".track .segment").count() == 8
    assert page.locator(".bars span").first.inner_text() == "cell membrane"


@pytest.mark.parametrize("organism", ["gram-positive", "plant"])
def test_hostile_text_and_skipped_proteins_on_a_phone(run, write, sequences, visit, organism):
    proteins = fasta({f"<b>{'x' * 80} {HOSTILE}": sequences[MALE], "broken": "MK*LW"})
    run(write("<i>.faa", proteins), "--report", "report.html", "--organism", organism)
    page = visit()
    page.set_viewport_size({"width": 360, "height": 740})
    page.click("tr.protein")
    assert page.locator("td.product").first.text_content() == HOSTILE
    assert page.title() == "<i>.faa: subcellular locations"
    assert "1 internal stop" in page.inner_text("#skipped")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_large_proteome_shows_a_page_at_a_time(run, write, sequences, visit):
    run(
        write("p.faa", fasta({f"p{n}": sequences[MALE][:40] for n in range(5000)})), "--report", "report.html"
    )
    page = visit()
    page.click("#next")
    assert shown_ids(page) == [f"p{n}" for n in range(50, 100)]
