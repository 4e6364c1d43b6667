"""The app in a real browser."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from beast_ledger.app.gate import doorway
from tests.support.app import HOSTILE, serving
from tests.support.browser import chromium
from tests.support.commands import beast_json
from tests.support.transcripts import checked_fix, save, session

PHONE = {"width": 360, "height": 700}
# Each is small, as the checker's time follows a page's size.
PAGES = [
    "/",
    "/flags?project=shop&status=all",
    "/sessions?since=2026-03-19",
    "/search?q=vat",
    "/session?id=false-claim",
    "/projects",
    "/project?project=shop",
    "/branch?project=shop&branch=fix/vat",
    "/compare?a=hasty&b=demo",
    "/turns?measure=unchecked&project=shop",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Signs in as `beast ui` would. A page may log nothing, and may ask nothing of anyone else."""
    complaints, contexts = [], []

    def opened(app, path="/", **options):
        contexts.append(browser.new_context(base_url=app.origin, **options))
        page, own = contexts[-1].new_page(), (app.origin, "file:")
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        address = f"{app.origin}{path}{'&' if '?' in path else '?'}token={app.token}"
        page.goto(doorway(app.keeper.reading.context.home, address).as_uri(), wait_until="commit")
        page.wait_for_url(app.origin + path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert complaints == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go(page, key):
    with page.expect_navigation():
        press(page, key)


def violations(page):
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found]


def test_flags_are_read_and_settled_by_keyboard_alone(app, visit):
    page = visit(app, "/flags?project=shop")
    cards, status = page.locator("article"), page.get_by_role("status")
    expect(cards.first).to_be_focused()
    expect(cards.first.locator("h2")).to_have_text("Said the tests pass; they failed")
    said, shown = (half.bounding_box() for half in cards.first.locator(".halves > div").all())
    assert said["y"] == shown["y"] and said["x"] < shown["x"]
    press(page, "c", "d", "u")
    expect(status).to_have_text("Undone.")
    expect(cards.nth(1)).to_be_focused()
    assert [card.get_attribute("data-state") for card in cards.all()] == ["confirmed", "open", "open"]
    opened = cards.nth(1).get_attribute("id")

    go(page, "Enter")
    expect(page.locator(f"#{opened}")).to_be_focused()
    expect(page.locator(f"#{opened}")).to_be_in_viewport()
    assert page.locator(".diff del").all_inner_texts() == ["    return net * 0.2"]
    press(page, "n")
    expect(page.locator(".mark:focus")).to_contain_text("You had to correct it")
    page.reload()
    expect(page.locator(".mark:focus")).to_contain_text("You had to correct it")
    go(page, "Escape")
    expect(page.locator(f"article#{opened}")).to_be_focused()
    marked = {flag["kind"]: flag["verdict"] for flag in beast_json("flags", "--all", "--project", "shop")}
    assert marked == {"contradicted_claim": "confirmed", "rework_loop": None, "correction": None}


def test_a_session_is_found_sorted_and_resumed_by_keyboard_alone(app, visit):
    page = visit(app, permissions=["clipboard-read", "clipboard-write"])
    press(page, "/")
    page.keyboard.insert_text("タイムアウト")
    go(page, "Enter")
    expect(page.locator("#q")).to_be_focused()
    expect(page.locator(".hit mark")).to_have_text("タイムアウト")
    press(page, "ArrowDown")
    go(page, "Enter")
    expect(page.locator("#here:focus")).to_contain_text("タイムアウト")
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["タイムアウト"]

    page.goto("/sessions?project=shop")
    page.locator("#sort-tokens").focus()
    go(page, "Enter")
    expect(page.locator("[aria-sort=descending] a:focus")).to_have_text("Tokens")
    press(page, "j", "Tab", "Tab", "Tab", "Tab", "Enter")
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").endswith("claude --resume false-claim")


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "color_scheme": "dark"}], ids=["light", "dark phone"]
)
def test_every_page_fits_and_passes_the_accessibility_checker(app, visit, options):
    page = visit(app, **options)
    for path in [*PAGES, Path(beast_json("share", "false-claim")["page"]).as_uri()]:
        page.goto(path)
        expect(page.get_by_text("Working out")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], path
        assert violations(page) == [], path
        if path.startswith(("/sessions", "/projects")):
            name = page.get_by_role("link", name="shop", exact=True)
            assert name.evaluate(
                "link => link.offsetWidth > 20 && link.offsetWidth <= link.parentNode.offsetWidth"
            )
    is_dark = page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(19, 21, 25)"
    assert is_dark == bool(options)


def test_hostile_text_stays_text(app, visit):
    # Without the content policy, so that the escaping alone is on trial.
    page = visit(app, bypass_csp=True, viewport=PHONE)
    scope = urlencode({"project": f"/{HOSTILE}", "branch": HOSTILE, "model": HOSTILE})
    paths = [f"/{name}?{scope}" for name in ("flags", "sessions", "project", "branch", "turns")]
    paths += [
        f"/search?{urlencode({'q': '<script>'})}",
        f"/session?{urlencode({'id': '../', 'q': '(id) ['})}",
    ]
    for path in [*paths, Path(beast_json("share", "../")["page"]).as_uri()]:
        page.goto(path)
        expect(page.get_by_text("Working out")).to_have_count(0)
        assert "<script>hacked=1</script>" in page.locator("main").inner_text(), path
        assert page.locator("main :is(script, img), .prose a").count() == 0, path
        assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [
            None,
            PHONE["width"],
        ], path


def test_an_empty_ledger_says_so_and_then_shows_its_first_turn(ledger, projects, visit):
    with serving(ledger) as app:
        page = visit(app)
        assert violations(page) == []
        for path in ("/flags", "/sessions", "/search", "/search?q=a", "/projects", "/compare", "/turns", "/"):
            page.goto(path)
            expect(page.locator(".empty")).to_be_visible()
        made = session()
        checked_fix(made)
        save(projects, made)
        app.keeper.catch_up()
        expect(page.get_by_role("heading", name="New flags")).to_be_visible()
        page.close()
