"""The page, and the files beside it."""

import base64
import json
import re
import shutil
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pandas as pd
import pytest

import analyzer
from analyzer.displays.registry import exhibits
from analyzer.stats.estimates import Estimate
from analyzer.studies.tidy_tables import tidy
from reports.charts.processes import draw_all
from reports.tables import as_text, csv_parts
from tests.support.english import english_in

TITLE = "=上級ルール: $x$ <b>&amp;</b>"
FAULTS = """
const broken = [...document.images].filter(image => !image.naturalWidth || !image.alt);
const lost = [...document.querySelectorAll('a')].filter(link => {
  const target = link.getAttribute('href');
  return target[0] == '#' ? !document.getElementById(target.slice(1)) : !target.startsWith('data:');
});
return [...broken, ...lost].map(element => element.outerHTML.slice(0, 200));
"""
TITLE_LETTER_WIDTH = """
const title = document.querySelector("h1"), letters = new Range();
letters.selectNodeContents(title);
const size = parseFloat(getComputedStyle(title).fontSize);
return letters.getBoundingClientRect().width / title.textContent.length / size;
"""
# All but the commands, and the headers that name a file's columns.
PROSE = """
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
const texts = [document.title, ...[...document.images].map(image => image.alt)];
while (walker.nextNode())
  if (!walker.currentNode.parentElement.closest('pre, code, .numbers th'))
    texts.push(walker.currentNode.data);
return texts;
"""


@pytest.fixture
def browser():
    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    if not all(programs):
        pytest.skip("no browser: install chromium and chromedriver to test the page")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


def check_first_pages(browser, page):
    browser.set_window_size(1280, 720)
    browser.get(page.as_uri())
    chart = "return document.querySelector('.sheet img').getBoundingClientRect().bottom"
    assert 0 < browser.execute_script(chart) < browser.execute_script("return innerHeight")
    sheets = browser.find_elements("css selector", ".sheet")
    for sheet in sheets:
        assert len(sheet.text.split()) <= 350
        assert 3 <= len(sheet.find_elements("tag name", "img")) <= 5
    printed = browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
    pdf = base64.b64decode(printed["data"])
    assert re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", pdf) == [(b"594", b"841")] * len(sheets)


def test_the_page_in_japanese(browser, tmp_path):
    analyzer.balance(size="quick", games=1000, players=[2, 4], lang="ja", out="run")
    check_first_pages(browser, tmp_path / "run" / "report.html")
    assert english_in(browser.execute_script(PROSE)) == []
    # A Japanese letter is square, and the box for a missing one is narrower.
    assert browser.execute_script(TITLE_LETTER_WIDTH) > 0.8


def test_the_page_alone_in_a_browser(browser, tmp_path):
    analyzer.balance(games=300, title=TITLE, out="run")
    page = shutil.copy(tmp_path / "run" / "report.html", tmp_path / "sent.html")
    check_first_pages(browser, page)
    assert len(english_in(browser.execute_script(PROSE))) > 100
    sources = set()
    for width in (1100, 360):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(page.as_uri())
        browser.execute_script(
            "document.querySelectorAll('details').forEach(each => each.open = true)"
        )
        browser.execute_script(
            "return Promise.allSettled([...document.images].map(image => image.decode()))"
        )
        assert browser.execute_script(FAULTS) == []
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
        sources |= set(
            browser.execute_script(
                "return [...document.querySelectorAll('figure img')].map(i => i.currentSrc)"
            )
        )
    assert len(sources) == 2 * len(list((tmp_path / "run").glob("*.png"))) >= 2 * 6
    assert browser.find_element("tag name", "h1").text == TITLE
    assert (
        browser.execute_script("return [...document.fonts][0].load().then(font => font.status)")
        == "loaded"
    )
    assert browser.get_log("browser") == []

    downloads = browser.execute_script(
        "return [...document.querySelectorAll('a[download]')].map(a => [a.download, a.href])"
    )
    files = {name: base64.b64decode(link.split(",")[1]) for name, link in downloads}
    for name in [each for each in files if each.endswith(".zip")]:
        unzipped = name.replace(".zip", ".csv")
        files[unzipped] = ZipFile(BytesIO(files.pop(name))).read(unzipped)
    tables = [each for each in (tmp_path / "run").glob("*.csv") if "cure" not in each.name]
    assert files == {path.name: path.read_bytes() for path in tables}
    claims = json.loads((tmp_path / "run" / "result.json").read_text())["claims"]
    table = pd.read_csv(BytesIO(files["unchibasami-claims.csv"]))
    shown = browser.find_elements("css selector", "#table-unchibasami-claims + div tbody tr")
    assert len(claims) == 16
    for claim, row, line in zip(claims, table.to_dict("records"), shown, strict=True):
        assert (row["verdict"], row["difference"]) == (
            claim["verdict"],
            pytest.approx(claim["difference"]["mean"]),
        )
        *words, difference = line.text.split()[:5]
        keys = "claim", "variant", "players", "games"
        assert words == [str(claim[key]) for key in keys]
        assert claim["verdict"] in line.text
        assert float(difference) == pytest.approx(100 * claim["difference"]["mean"], abs=0.51)


def test_a_spreadsheet_reads_text_as_text_and_numbers_as_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-x", "上級"], "value": [-1, 2, 3, 4]})
    assert (
        b"".join(csv_parts(table)).decode()
        == "\ufeff'=name,value\n'=1+1,-1\n'@x,2\n'-x,3\n上級,4\n"
    )


def test_a_users_names_stay_text_in_every_file(cli, tmp_path):
    name = "=$\\oops$ <i> 重み.toml"
    (tmp_path / name).write_text("[weights]\ncaution = 3")
    assert (
        cli(
            "simulate unchibasami --games 20 --out run --strategy novice --strategy", name
        ).exit_code
        == 0
    )
    assert list(pd.read_csv("run/strategies.csv")["strategy"]) == ["novice", f"'{name}"]
    assert "<i>" not in (tmp_path / "run" / "report.html").read_text("utf-8")
    figure = analyzer.report("run").plot("strategies")
    figure.canvas.draw()
    assert " ".join(figure.axes[0].get_xticklabels()[1].get_text().split()) == name


def test_charts_are_the_same_whichever_process_draws_them(monkeypatch):
    monkeypatch.setattr("reports.charts.processes._LEAST_FOR_A_PROCESS", 1)
    shown = exhibits(analyzer.simulate("unchibasami", games=50))[:2]
    shown = [replace(each, heading=TITLE, language="ja") for each in shown]
    here, elsewhere = (
        [each.png for each in draw_all(shown, workers).values()] for workers in (1, 2)
    )
    assert here == elsewhere
    assert len(set(here)) == 2


def test_points_are_not_shown_as_percentages():
    row = {name: Estimate(0.5, 0.4, 0.6) for name in ("win_share", "opponent_score", "gain")}
    _, [cells] = as_text(tidy([row | {"unit": "chips"}]))
    assert cells == ["50% ±10", "0.50 ±0.10", "+0.50 ±0.10", "chips"]
