from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models import redaction
from beast_ledger.models.clipping import clip, keep_input, keep_result
from beast_ledger.models.redaction import MASK
from beast_ledger.pipelines.sources.scanner import clue_scanner

BODY = "Qm7xT2" * 7  # Keys are put together here, so that no scanner takes this file for a leak.
OPENINGS = """sk-ant-api03- sk-proj- sk- sk_live_ ghp_ github_pat_ sk-svcacct- sk-admin- sk-or- rk_test_
    whsec_ gho_ ghu_ ghs_ ghr_ glpat- glrt- gldt- glptt- xoxb-1- xoxp- xapp-1- AIza npm_ hf_ gsk_ r8_ sbp_
    shpat_ shpss_ dop_v1_ lin_api_ ntn_ figd_ tvly_ nfp_ xai- pplx- GOCSPX- pypi-Ag dckr_pat_ tskey-
    sb_secret_ sntrys_ ya29. hvs."""
VENDOR_KEYS = [
    *(opening + BODY for opening in OPENINGS.split()),
    *(opening + "Q7" * 8 for opening in ("AKIA", "ASIA")),
    "dapi" + "3f" * 16,
    "AGE-SECRET-KEY-1" + BODY.upper(),
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"SG.{BODY[:22]}.{BODY}",
]


def redact_with(scan, text):
    with patch.object(redaction, "_scan", scan):
        return redaction.redact(text)


def redact(text):
    """Hooks and readers look for clues in different ways, so each case here is put to both."""
    cleaned = redact_with(redaction.scan_plainly, text)
    assert redact_with(clue_scanner(), text) == cleaned
    return cleaned


def test_every_form_of_vendor_key_goes():
    assert [key for key in VENDOR_KEYS if redact(f"use {key} now") != f"use {MASK} now"] == []
    assert redact(f"/bot12345678:AA{BODY}/send") == f"/bot12345678:{MASK}/send"
    assert redact(f"AA{BODY} a-eyJ{BODY}.{BODY}.") == f"AA{BODY} a-eyJ{BODY}.{BODY}."


@given(
    st.sampled_from(VENDOR_KEYS),
    st.sampled_from(["", " ", "é ", '"', "=", "\n", "/", "\\n", "\x1b[32m"]),
    st.text(" .,\n"),
)
def test_a_vendor_key_goes_wherever_it_stands(key, before, after):
    cleaned = redact(f"{before}{key} {after}")
    assert cleaned == f"{before}{MASK} {after}"


@pytest.mark.parametrize(
    "template",
    [
        "postgres://admin:{}@db.example/app",
        "redis://:{}@cache",
        "DB_PASSWORD={} make run",
        "export AWS_SECRET_ACCESS_KEY={}",
        "SMTP_PASS={}",
        "STRIPE_KEY={}",
        'password = "{}"',
        "password: {}",
        "'apiKey': '{}',",
        '{{\\"client_secret\\": \\"{}\\"}}',
        'const authToken: string = "{}";',
        "Server=db;Uid=sa;Pwd={};",
        "https://example.test/feed?token={}",
        "curl -H 'Authorization: Bearer {}' x",
        "Authorization: Basic {}",
        "curl -s -u me:{} x",
        "login --password {} now",
        "login --password={}",
        "DB_PASSWORD_STAGING={}",
        'STRIPE_KEY = "{}"',
        "dbPass = '{}'",
        'var password string = "{}"',
        "define('DB_PASSWORD', '{}');",
        "<password>{}</password>",
        "- name: DB_PASSWORD\n  value: {}",
        '\x1b[34m"password"\x1b[0m: \x1b[32m"{}"',
        "connect(password={}, port=1)",
        "mysql -u root -p{} app",
        "sshpass -p {} ssh host",
        "docker login -u me -p {}",
        "create user a with password '{}';",
        "machine host login me password {}",
        "Cookie: session={}",
    ],
)
def test_passwords_in_urls_and_assignments_go(template):
    assert redact(template.format("hunter2Xy9Zq")) == template.format(MASK)


def test_a_password_may_be_a_plain_phrase_or_hold_an_at_sign():
    assert redact('passphrase: "correct horse battery"') == f'passphrase: "{MASK}"'
    assert redact("PGPASSWORD=swordfish psql") == f"PGPASSWORD={MASK} psql"
    for value in ("correct.horse.battery", "x9(k2!m@q8[z", "ab,cd;ef"):
        assert redact(f"DB_PASSWORD={value}") == f"DB_PASSWORD={MASK}"
    assert redact("password: swordfish\nport: 1") == f"password: {MASK}\nport: 1"
    assert redact("postgres://me:ab/cd12@host/db") == f"postgres://me:{MASK}@host/db"
    assert redact("mysql://root:p@ss@host/db") == f"mysql://root:{MASK}@host/db"


@pytest.mark.parametrize("ending", ["-----END RSA PRIVATE KEY-----", ""])
@pytest.mark.parametrize("newline", ["\n", "\\n", "\n    12\t"])
def test_a_private_key_goes_even_when_cut_short(newline, ending):
    key = newline.join(["-----BEGIN RSA " + "PRIVATE KEY-----", BODY, BODY, ending])
    assert BODY[:6] not in redact(f"key: {key}")


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token",
        "password = request.form['password']",
        "def login(password: str, token: Optional[str] = None)",
        'API_KEY="${API_KEY}"',
        "max_tokens=4096000000",
        "if password == stored_password:",
        "--- PASS: TestRefreshToken (0.01s)",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "task-runner-configuration-defaults.md",
        "https://example.test:8443/users/me@home",
        "PWD=/home/dev/app",
        "sort_key=created_at_2024",
        "User(password=password_hash)",
        "{ password: trimmed, name }",
        "test_password: FAILED",
        "/etc/passwd: Permission denied",
        "http://localhost:3000?email=me@example.test",
        'fields = ["password", "username"]',
        "PASSWORD_MIN_LENGTH=1024",
    ],
)
def test_ordinary_code_and_output_stay(text):
    assert redact(text) == text


@given(st.lists(st.text(max_size=8) | st.sampled_from(["password=", "://a:", "@", '"', VENDOR_KEYS[0]])))
def test_no_surrounding_text_hides_a_key(pieces):
    assert BODY not in redact(" ".join([*pieces, VENDOR_KEYS[4], *pieces]))


NAMES = "PASSWORD ;Pwd Secret token _KEY credentials ://a Bearer Authorization curl Cookie mysql login"
JOINTS = ["=", ": ", " ", " -p ", " -u a:", ": Basic ", ": a=", ":", "\0", "\ud800", "K", "\n"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(NAMES.split()) | st.text(max_size=3),
            st.sampled_from(JOINTS),
            st.sampled_from([BODY, f"{BODY}@host"]) | st.sampled_from(VENDOR_KEYS),
            st.sampled_from(JOINTS),
        ).map("".join),
        max_size=4,
    )
)
def test_both_ways_of_looking_for_clues_redact_alike(pieces):
    text = "".join(pieces)
    assert redact_with(clue_scanner(), text) == redact_with(redaction.scan_plainly, text)


def test_texts_that_differ_only_in_the_clipped_part_stay_different():
    first, second = ("a" * 9000 + middle + "b" * 9000 for middle in "xy")
    assert clip(first, 100) != clip(second, 100)
    assert keep_result(first, "shell")[1:] != keep_result(second, "shell")[1:]
    assert keep_input({"content": first})[1] != keep_input({"content": second})[1]


def test_a_calls_digest_ignores_key_order_and_its_description():
    first = keep_input({"command": "ls", "run_in_background": True, "description": "List"})
    assert first[1] == keep_input({"run_in_background": True, "command": "ls"})[1]


def test_a_verdict_in_the_middle_of_long_output_is_kept():
    filler = "compiling one more module\n" * 2000
    kept, _, length = keep_result(f"{filler}3 tests FAILED here\n{filler}", "shell")
    assert "\n3 tests FAILED here\n" in kept
    assert len(kept) < 4200 < length
