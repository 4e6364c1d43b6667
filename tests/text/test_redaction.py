from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.text import redaction
from beast_ledger.models.text.clipping import clip, keep_input, keep_result
from beast_ledger.models.text.redaction import MASK
from beast_ledger.pipelines.sources.scanner import clue_scanner
from benchmarks.redaction import false_ones, hidden_values
from benchmarks.secret_oracle import cases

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
# They allow what no vendor issues (`SK-`, a JWT of no JSON, a URL with no scheme), or code (`s.`).
MISSED_RULES = {
    "deepseek-api-key",
    "kimi-api-key",
    "jwt",
    "jwt-base64",
    "slack-webhook-url",
    "vault-service-token",
}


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
        "The password is {}.",
        "my password for the staging box is `{}`, thanks",
        "I changed the password to {} yesterday",
        "Log in as admin with password {} and look",
        "user: admin pass: {}",
        "Das Passwort ist {}",
        "密码是{}，请登录",
        "redis-cli -h cache -a {} ping",
        "mongosh -u me -p {} app",
        "sqlcmd -S db -U sa -P {}",
        "ldapsearch -x -D cn=admin -w {}",
        "unzip -P {} a.zip",
        "openssl pkcs12 -passin pass:{} -in a.p12",
        "keytool -list -storepass {}",
        "htpasswd -bc .htpasswd me {}",
        "curl -s \\\n  --user me:{} x",
        "az login --client-secret {}",
        "gh secret set DEPLOY --body {}",
        "echo '{}' | sudo -S true",
        "echo {} | docker login --password-stdin",
        "requirepass {}",
        "CREATE USER a IDENTIFIED BY '{}';",
        "ConvertTo-SecureString '{}' -AsPlainText",
        '<add key="ClearTextPassword" value="{}" />',
        "db:\n  password: |\n    {}\n  port: 1",
        "db:\r\n  client_secret: >-\r\n    {}\r\n  port: 1",
        "     7\t  api_key: |\n     8\t    {}\n     9\t  port: 1",
        "+  token: |-\n+    {}\n+  port: 1",
        "password: |\\n  {}\\nport: 1",
        "password:\n  {}\nport: 1",
        "kind: Secret\nmetadata:\n  name: db\ndata:\n  {}\ntype: Opaque",
    ],
)
def test_passwords_in_urls_and_assignments_go(template):
    secret = "url: aHVudGVyMg==" if template.startswith("kind") else "hunter2Xy9Zq"
    assert redact(template.format(secret)) == template.format(MASK)
    assert redact(template.format(MASK)) == template.format(MASK)


@pytest.mark.parametrize("template", ["My API key is {}.", "the token for CI was {}", "?key={}", "Auth: {}"])
def test_a_random_value_goes_after_even_a_loose_name(template):
    assert redact(template.format("9f3a7c1e5b2d4f6a8c0e")) == template.format(MASK)


def test_what_a_secret_scanner_knows_by_its_form_or_name_goes():
    made = [case for case in cases(seed=0) if case.clue != "service"]
    assert len({case.rule for case in made}) > 350
    assert {case.rule for case in made if case.survives_in(redact(case.text))} <= MISSED_RULES


def test_under_one_turn_in_a_thousand_loses_text_that_is_no_secret(corpus, corpus_ledger):
    values = list(hidden_values([corpus]))
    assert values
    assert len(false_ones(values)) * 1000 < corpus_ledger.value("select count(*) from turns")


def test_a_password_may_be_a_plain_phrase_or_hold_an_at_sign():
    assert redact('passphrase: "correct horse battery"') == f'passphrase: "{MASK}"'
    assert redact("PGPASSWORD=swordfish psql") == f"PGPASSWORD={MASK} psql"
    for value in ("correct.horse.battery", "x9(k2!m@q8[z", "ab,cd;ef"):
        assert redact(f"DB_PASSWORD={value}") == f"DB_PASSWORD={MASK}"
    assert redact("password: swordfish\nport: 1") == f"password: {MASK}\nport: 1"
    assert redact("The password is swordfish. Go on.") == f"The password is {MASK}. Go on."
    assert redact('The passphrase is "correct horse" now') == f'The passphrase is "{MASK}" now'
    assert redact("The password is `ab/c(1)!x` now") == f"The password is `{MASK}` now"
    assert redact("secret: |\n  correct horse\n  battery\nport: 1") == f"secret: |\n  {MASK}\nport: 1"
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
        "the password is wrong",
        "The password is incorrect. The password was changed, so the password is different.",
        "The password is stored in `.env`, and the password is never logged.",
        "If the password is empty, the password should be optional.",
        "The password must be at least 12 characters. The password is SHA256-hashed.",
        "Send the password to Alice if the password is `$DB_PASSWORD`.",
        "All tests pass: 11/11",
        'const STORAGE_KEY = "app:v1:results";',
        'tokenURL = "https://example.test/oauth/v2/token"',
        '["API_TOKEN", "NETWORK_NAME"]',
        "const hasSecret = !!process.env.CLIENT_SECRET;",
        "cache key: 9f3a7c1e5b2d4f6a8c0e",
        "redis-cli -p 6379 ping; ls -a src",
        "mysql -P 3306 app && mkdir -p build",
        "run: |\n  make test",
        "re_compile_pattern_cache_v2 toolu_01Qm7xT2Qm7xT2Qm7xT2Qm7x",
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
