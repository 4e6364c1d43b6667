"""Who the app answers, what it writes, and how it keeps up."""

import re
import signal
import socket
import stat
import subprocess
import time
from html import unescape
from urllib.parse import urlencode

import psutil

from beast_ledger.app.pages import PAGES
from beast_ledger.models.demo.transcript import bash, edit
from tests.support.app import HOSTILE, Client, serving
from tests.support.commands import BEAST, beast, beast_json
from tests.support.transcripts import save, session, unchecked_fix


def files_of(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def flag_ids(page):
    return re.findall(r'data-flag="(\w+)"', page)


def test_only_the_users_own_browser_is_let_in(app, history):
    flag_id, before = flag_ids(app.page("/flags"))[0], files_of(history.home)
    refused = [
        (401, app.ask("/", cookie=None)),
        (401, app.ask("/news?token=wrong", cookie=f"beast_{app.port}=wrong")),
        (401, app.mark(flag_id, "dismissed", cookie=None)),
        (403, app.ask(f"/?token={app.token}", host=f"rebound.example:{app.port}")),
        (403, app.ask("/", host="127.0.0.1.rebound.example")),
        (403, app.ask("/", origin="https://elsewhere.example")),
        (403, app.ask("/search?q=vat", sec_fetch_site="same-site", sec_fetch_dest="image")),
        (403, app.mark(flag_id, "dismissed", origin="http://127.0.0.1:1")),
        (403, app.mark(flag_id, "dismissed", origin=None)),
        (404, app.ask(f"/mark?flag={flag_id}&verdict=dismissed")),
        (400, app.mark(flag_id, "deleted")),
        (400, app.mark("gone", "dismissed")),
    ]
    for status, response in refused:
        assert response.status == status
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]
        assert app.token not in response.text
    assert files_of(history.home) == before


def test_the_token_moves_to_a_cookie_and_outlasts_a_restart(app, history):
    response = app.ask(f"/flags?kind=spiral&token={app.token}", cookie=None)
    assert (response.status, response.headers["location"]) == (303, "/flags?kind=spiral")
    assert re.search(
        rf"={app.token}; HttpOnly; Max-Age=\d+; Path=/; SameSite=lax", response.headers["set-cookie"]
    )
    assert app.ask(f"/%2Felsewhere.example?token={app.token}").headers["location"] == "/"
    assert stat.S_IMODE((history.home.root / "ui.token").stat().st_mode) == 0o600
    with serving(history) as again:
        assert again.token == app.token


def test_every_link_leads_to_a_page_in_plain_words_and_changes_nothing(app, history):
    before, waiting, seen = files_of(history.home), ["/", "/search?q=vat"], {}
    while waiting:
        link = waiting.pop()
        shape = re.sub(r"=[^&]*", "", link), "script" in link  # One of each kind, and the hostile ones.
        if shape not in seen:
            seen[shape] = page = app.page(link)
            assert not re.search(r"(?i)\bleak|dimension|<script>|<img src=x|\x1b|\u202e", page), link
            waiting += [
                unescape(each).partition("#")[0] for each in re.findall(r'<a [^>]*href="(/[^"]*)"', page)
            ]
    assert {shape.partition("?")[0] for shape, _ in seen} == PAGES.keys()
    assert files_of(history.home) == before


def test_an_odd_address_gets_an_answer_and_never_a_fault(app):
    usual = {"id": "false-claim", "q": "vat", "project": "shop", "branch": "fix/vat", "b": "hasty"}
    for path, own in {
        "/flags": "status kind from since session",
        "/sessions": "sort start title project",
        "/search": "q in start model",
        "/session": "id flag at start q",
        "/receipt": "branch project",
        "/compare": "by a a_since",
        "/turns": "measure start agent",
    }.items():
        for name in own.split():
            for odd in (f"{HOSTILE}\0~x", "9" * 30):
                response = app.ask(f"{path}?{urlencode(usual | {name: odd})}")
                assert response.status in (200, 400, 404), (path, name, response.text[-500:])
                assert "<script>" not in response.text
    assert "must be a day" in app.page("/sessions", 400, since="soon")
    assert "The nearest are" in app.page("/session", 404, id="nope")
    assert "/session?id=orphan" in app.page("/search", q="giraffes")
    assert "two giraffes" in app.page("/session", id="orphan")
    assert "no longer in this session" in app.page("/session", id="false-claim", flag="gone")


def test_paging_reaches_every_flag_even_as_they_are_settled(app):
    expected, seen, link = [flag["flag_id"] for flag in beast_json("flags")], [], "/flags"
    while link:
        page = app.page(link)
        seen += flag_ids(page)
        app.mark(seen[-1], "confirmed")
        link = next(iter(re.findall(r'rel="next" href="([^"]*)"', page)), None)
    assert seen == expected and len(seen) > 20


def test_a_verdict_goes_through_the_journal_and_shows_at_once(app, history):
    beast("report")
    flag_id, ledger_before = flag_ids(app.page("/flags"))[0], history.home.ledger.read_bytes()
    assert app.mark(flag_id, "dismissed").status == 200
    assert flag_ids(app.page("/flags", status="dismissed")) == [flag_id]
    assert history.home.ledger.read_bytes() == ledger_before
    app.keeper.catch_up()
    assert history.column("select flag_id from flags where verdict = 'dismissed'") == [flag_id]
    assert flag_id not in (history.home.reports / "latest.html").read_text(encoding="utf-8")
    app.mark(flag_id, "open")
    assert flag_id in flag_ids(app.page("/flags"))


def test_today_draws_its_advice_from_the_history_and_drops_what_is_done(app, history):
    page = unescape(app.page("/"))
    assert (
        re.search(r"fix/vat</code>.{0,80}\d findings?", page, re.S)
        and "Said the tests pass; they failed" in page
    )
    assert "24 of 48 turns that edited code there" in page
    assert 'guard add "check before stopping" --project' in page
    beast("guard", "add", "check before stopping", "--yes")
    app.keeper.catch_up()
    assert "check before stopping" not in app.page("/")
    assert "It has not fired" in app.page("/project", project="app")


def test_a_lesson_shows_with_its_project_until_that_is_forgotten(app, history):
    (lesson,) = beast_json("lessons")
    for page in (app.page("/"), app.page("/project", project="app")):
        assert f"lessons accept {lesson['id']}" in page
    assert "lessons accept" not in app.page("/project", project="shop")
    beast("forget", "--project", "app", "--yes")
    assert "pnpm" not in app.page("/") + app.page("/search", q="pnp") + app.page("/flags")
    assert history.value("select count(*) from internal.passages where contains(words, 'pnpm')") == 0


def test_a_failed_refresh_shows_and_the_pages_go_on(app, history):
    history.configure("timezone: [")
    app.keeper.catch_up()
    page = app.page("/sessions")
    assert "may be behind" in page and "Round the VAT" in page


def test_a_long_turn_makes_no_page_long(ledger, projects):
    made = session(session_id="long")
    made.prompt("Tidy everything.")
    for number in range(40):
        made.respond("", *(bash(f"echo step-{number}-{each}-", "x" * 900) for each in range(25)))
    made.use(edit("/home/dev/app/total.py"))
    made.respond("Fixed. All tests pass.")
    save(projects, made)
    beast("report")
    evidence = (ledger.home.reports / "evidence.html").read_text(encoding="utf-8")
    assert len(evidence) < 60_000 and "steps left out" in evidence
    with serving(ledger) as app:
        opened = app.page("/session", id="long")
        assert opened.count('class="step ') == 150 and "All tests pass." in opened
        (hit,) = beast_json("search", "step-20-7-")
        assert re.search(
            r'id="here".{0,200}step-20-7-', app.page("/session", id="long", at=hit["passage_id"]), re.S
        )


def test_a_taken_port_is_named(ledger):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use. Give another" in beast("ui", "--port", port, code=1).output


def test_the_command_listens_on_loopback_takes_in_new_turns_and_ends_with_its_marks_saved(history, projects):
    with subprocess.Popen(
        [*BEAST, "ui", "--port", "0", "--no-open"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            port, token = re.search(
                r"http://127.0.0.1:(\d+)/\?token=(\S+)", process.stdout.readline()
            ).groups()
            app, made = Client(int(port), token), session(77, session_id="newcomer")
            news = app.page("/news")
            listening = [each for each in psutil.Process(process.pid).net_connections() if not each.raddr]
            assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
            unchecked_fix(made)
            save(projects, made)
            deadline = time.monotonic() + 120
            while app.page("/news") == news and time.monotonic() < deadline:
                time.sleep(0.3)
            app.mark(flag_ids(app.page("/session", id="newcomer"))[0], "confirmed")
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=120)[1], process.returncode) == ("", 0)
    assert history.column("select session_id from flags where verdict = 'confirmed'") == ["newcomer"]
