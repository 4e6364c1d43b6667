"""The replay, the summary and the report's links, in a real browser with no network."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from beast_ledger.pipelines.outputs.report.publish import publish_report
from beast_ledger.reports.forensics.pages import render_replay
from beast_ledger.reports.forensics.timeline import Point, Replay
from tests.support.browser import chromium
from tests.support.commands import beast, beast_json


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    complaints, contexts = [], []

    def opened(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url.startswith("file:") or complaints.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(Path(path).as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert complaints == []


def replay_page(name):
    return Path(beast("replay", name).stdout.rpartition("Page: ")[2].strip())


def detail(page):
    return page.locator("#detail").inner_text()


def test_selecting_a_point_shows_the_call_and_its_result(in_story, visit):
    page = visit(replay_page("abc"), viewport={"width": 375, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("#detail h3").inner_text() == "Fault"
    for _ in range(3):
        page.keyboard.press("n")
    assert "`pytest` ran 4 times with the same error" in detail(page)
    page.locator("#detail button").last.click()
    assert page.locator("#detail .result").inner_text() == "Exit code 1\nKeyError: 'total'"
    page.locator("#filter").fill("search total.py:3")
    page.locator(".row").click()
    assert "subagent helper" in detail(page)
    assert page.locator("#effort svg").count() == 2


def test_every_link_of_the_report_opens_at_its_flag_and_leads_back(in_story, visit):
    report = publish_report(in_story.ledger.context())
    page = visit(report.page)
    links = page.locator(".example .source a").evaluate_all("links => links.map(link => link.href)")
    cited = [example for finding in report.findings for example in finding.examples]
    assert len({example.turn_id for example in cited}) >= 3
    for link, example in zip(links, cited, strict=True):
        page.goto(link)
        expect(page.locator(":target")).to_be_in_viewport()
        expect(page.locator(":target")).to_contain_text(example.evidence.replace("`", "")[:8])
        expect(page.locator(".excerpt:visible")).to_contain_text(example.exchanges[0].prompt[:20])
    page.get_by_role("link", name="Back to the report").click()
    expect(page.locator(":target")).to_have_id(report.findings[-1].kind)
    page.goto(f"{links[0]}-gone")
    expect(page.locator("header")).to_contain_text("written again")


def test_the_evidence_page_says_so_when_the_report_cites_nothing(ledger, visit):
    beast("report")
    page = visit(ledger.home.reports / "evidence.html")
    expect(page.locator("header")).to_contain_text("cites no turns")
    page.locator("header a").click()
    expect(page.locator("h1")).to_have_text("Beast Ledger")


def test_an_episode_links_to_its_call_and_hostile_text_stays_text(in_story, visit):
    # Without the content policy, so that the escaping alone is on trial.
    page = visit(beast_json("forensics")["page"], bypass_csp=True)
    for width in (1200, 375):  # No long call or project may push the costs out of sight.
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator("#episodes .overflow").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator("script, img").count() == 0
    assert page.locator(".heat").count() == 2
    page.locator("#episodes a", has_text="</script>").click()
    assert "<script>window.hacked=1</script>" in page.locator("#detail .result").inner_text()
    for _ in range(12):
        page.keyboard.press("ArrowDown")
    assert (page.evaluate("window.hacked"), page.locator("img").count()) == (None, 0)
    assert "\x1b" not in page.locator("body").inner_text()
    assert replay_page("../").parent == in_story.ledger.home.reports / "replays"


def test_any_of_5000_calls_can_be_reached_while_few_rows_exist(tmp_path, visit):
    call = {"tool": "Bash", "mode": "execution", "outcome": "ok", "input": "{}"}
    points = [Point("call", f"step {n}", tool_call_id=f"c{n}", result=f"{n}", **call) for n in range(5_000)]
    points.insert(3_778, Point("alert", "The one alert."))
    path = tmp_path / "long.html"
    path.write_text(
        render_replay(Replay("long", "/app", "Today", 0, 5_000, 0, points), False, "beast"), "utf-8"
    )
    page = visit(path)
    box = page.locator("#timeline").bounding_box()
    x = box["x"] + 76 + (box["width"] - 86) * 3_778 / 5_001
    page.mouse.click(x + 3, box["y"] + 40)
    assert "The one alert." in detail(page)
    page.keyboard.press("ArrowLeft")
    assert page.locator("[aria-selected=true] .title").inner_text() == "step 3777"
    page.mouse.move(x - 20, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(x + 20, box["y"] + 60)
    page.mouse.up()
    page.mouse.click(box["x"] + 80, box["y"] + 60)
    assert 3_650 < int(page.locator("#detail .result").inner_text()) < 3_750
    assert page.locator(".row").count() < 50
