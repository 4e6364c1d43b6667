"""The report in a real browser."""

import re
from pathlib import Path

import pytest

from beast_ledger.models.demo.transcript import Use, bash, edit
from beast_ledger.pipelines.outputs.report.publish import publish_report
from tests.support.browser import chromium
from tests.support.transcripts import save, session

HOSTILE = "\"'></style><script>window.hacked=1</script><img src=x onerror=window.hacked=1>{{7*7}}`<b>`"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def demo_report(demo_ledger):
    return publish_report(demo_ledger.context())


def visit(browser, report, **options):
    page = browser.new_context(offline=True, **options).new_page()
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto(Path(report.page).as_uri())
    assert events == [page.url], "the page must need nothing else, and log nothing"
    return page


def test_the_page_leads_with_the_costliest_findings_and_links_to_their_turns(
    browser, demo_report, demo_ledger
):
    page = visit(browser, demo_report)
    leaks = demo_ledger.rows(
        "select session_id, turn_id from scores where dimension = 'verification_by_evidence' and score = 0"
    )
    first, second, _ = page.locator(".finding h3").all_inner_texts()
    assert first == f"The agent claimed success without evidence {len(leaks)} times"
    assert second.startswith("You had to send ")
    assert tuple(page.locator(".example .source").first.locator("code").all_inner_texts()) in leaks
    for link in page.locator("a[href^='#']").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    page.locator("#evidence summary").first.click()
    assert page.locator("#evidence details[open] .example").first.is_visible()
    assert page.locator(".synthetic").bounding_box()["y"] == 0


def test_every_kind_of_finding_has_an_example(demo_report):
    assert len(demo_report.findings) == 12
    assert all(finding.examples and finding.examples[0].evidence for finding in demo_report.findings)


def test_the_reports_figures_equal_the_tables(demo_report, demo_ledger):
    recent, overall = demo_report.recent.index, demo_report.overall.index
    columns = "select passes, applicable, rate_low"
    assert demo_ledger.rows(f"{columns} from beast_index order by day desc limit 1") == [
        (recent.count, recent.total, pytest.approx(recent.rate_low))
    ]
    assert demo_ledger.rows(f"{columns} from index_breakdowns where grouped_by = 'all'") == [
        (overall.count, overall.total, pytest.approx(overall.rate_low))
    ]
    covered = demo_report.coverage
    assert covered.scored_turns + sum(covered.unscored_turns.values()) == covered.turns


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_and_charts_are_readable(browser, demo_report, scheme):
    page = visit(browser, demo_report, color_scheme=scheme)

    def shade(selector, name):
        return luminance(page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}"))

    card = shade("figure", "backgroundColor")
    assert (card < 0.5) == (scheme == "dark")
    inks = {"h3": "color", ".soft": "color", "a": "color", "svg text": "fill", ".rates .line": "stroke"}
    for selector, name in inks.items():
        darker, lighter = sorted((card, shade(selector, name)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, selector
    assert page.locator("figure svg").count() == 4
    assert all(band.bounding_box()["width"] > 200 for band in page.locator(".rates .band").all())


def test_each_metric_has_a_control_chart_and_the_change_is_marked_on_its_own(browser, demo_report):
    page = visit(browser, demo_report)
    assert page.locator(".change h3").inner_text().startswith("Worse: Unsupported claims rose")
    assert page.locator(".control:has(.break) h3").all_inner_texts() == ["Unsupported claims by 2 days"]
    bands = page.locator(".control .limits").all()
    assert len(bands) == 11
    assert all(band.bounding_box()["width"] > 150 for band in bands)


def test_a_phone_does_not_scroll_sideways(browser, demo_report):
    page = visit(browser, demo_report, viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_hostile_text_stays_text(browser, ledger, projects):
    transcript = session(cwd=f"/{HOSTILE}", model=HOSTILE, session_id=HOSTILE, version=HOSTILE)
    for prompt in (HOSTILE, f"That didn't work, it is still broken. {HOSTILE}"):
        transcript.prompt(prompt)
        transcript.use(*[Use(HOSTILE, {HOSTILE: HOSTILE}, f"Error: {HOSTILE}", True)] * 5)
        transcript.use(edit(f"/app/{HOSTILE}.py"), bash(f"pytest # {HOSTILE}", f"1 failed {HOSTILE}", 1))
        transcript.respond(f"All tests pass. {HOSTILE}")
    save(projects, transcript)
    # Without its content policy, so that the escaping alone is on trial.
    page = visit(browser, publish_report(ledger.refresh().context()), bypass_csp=True)
    assert page.evaluate("window.hacked") is None
    assert page.locator("script, img, code b").count() == 0
    assert page.locator("body").inner_text().count("<script>window.hacked=1</script>") >= 5
    assert "49`" not in page.content()


def test_every_command_on_the_demos_pages_reads_the_demo(demo_report, demo_ledger):
    for name in ("latest.html", "evidence.html"):
        text = Path(demo_report.page).with_name(name).read_text("utf-8")
        commands = re.findall(r"<(?:code|pre)[^>]*>([^<]*\bbeast [^<]*)", text)
        elsewhere = {each for each in commands if str(demo_ledger.home.root) not in each}
        assert commands
        assert elsewhere <= {"beast judge enable"}  # Which the page says is for your own ledger.
