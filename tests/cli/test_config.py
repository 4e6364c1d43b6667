import pytest

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.config import Config, Spirals, load_config
from tests.support.commands import beast

TEXT = "# Réglages\ntimezone: Europe/Paris\ncheck_commands:\n  - 'just prüf'\nspirals:\n  window: 20\n"
EXPECTED = Config("Europe/Paris", ("just prüf",), spirals=Spirals(window=20))


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("  ", "\t").encode(),
        TEXT.replace(": ", ":\u00a0").encode(),
        TEXT.replace("'just prüf'", "“just prüf”").encode(),
        TEXT.replace("20", '"20"').encode(),
        TEXT.replace("20", "020").encode(),
    ],
)
def test_a_config_as_people_save_it(ledger, data):
    ledger.configure("")
    ledger.home.config.write_bytes(data)
    assert load_config(ledger.home) == EXPECTED


def test_the_setting_decides_what_a_value_is(ledger):
    ledger.configure(
        "exclude_projects: [2024, no, 1.10, 'D:\\temp', C:\\new]\n"
        "judge: {enabled: Yes, backend: Claude}\nspirals: {threshold: .5}\n"
    )
    config = load_config(ledger.home)
    assert config.exclude_projects == ("2024", "no", "1.10", "D:\\temp", "C:\\new")
    assert (config.judge.enabled, config.judge.backend, config.spirals.threshold) == (True, "claude", 0.5)


def test_a_folder_may_be_written_as_in_a_shell(ledger, tmp_path):
    ledger.configure(
        "exclude_projects: [$HOME/secret]\nprojects:\n  ${HOME}/shop:\n    feedback: {drift: no, spiral: }\n"
    )
    config = load_config(ledger.home)
    assert str(tmp_path / "home" / "secret") in config.excluded_folders
    assert config.project(str(tmp_path / "home" / "shop")).feedback == {"drift": False}


@pytest.mark.parametrize(
    "text", ["", "# Nothing yet.\n", "spirals:\ncheck_commands:\n", "projects: {shop: }"]
)
def test_what_is_left_empty_takes_its_default(ledger, text):
    ledger.configure(text)
    assert load_config(ledger.home) == Config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timezon: UTC", "unknown key `timezon`. Did you mean `timezone`?"),
        ("spirals: {weights: {null_edit: 1}}", "Did you mean `spirals.weights.null_edits`?"),
        ("timezone: Mars/Olympus", "`timezone` needs a zone name such as Europe/Paris"),
        ("spirals: {window: many}", "`spirals.window` needs a whole number"),
        ("spirals: {threshold: 45}", "`spirals.threshold` needs a number <= 1.0"),
        ("spirals: {threshold: .nan}", "`spirals.threshold` needs a number"),
        ("spirals: {threshold: nan}", "`spirals.threshold` needs a number"),
        ("spirals: {window: 4.5}", "`spirals.window` needs a whole number"),
        ("background: {minutes_between: 1:30}", "`background.minutes_between` needs a number"),
        ("judge: {backend: openai}", "`judge.backend` needs one of api, claude"),
        ("budget: {prices: {mine: {input: 2}}}", "needs `output`"),
        ('exclude_projects: ["D:\\temp\\new"]', "such as a Windows path, in single quotes"),
        ('exclude_projects: ["C:\\Users\\dev"]', "such as a Windows path, in single quotes"),
        ("spirals:\n\twindow: 5\n  cooldown: 1", "indent with spaces, not tabs"),
        ("projects: {shop: {feedback: {drift: maybe}}}", "`projects.shop.feedback.drift` needs true or"),
        ("projects: {shop: {feedback: {drif: no}}}", "in `projects.shop`, there is no switch `drif`"),
        ("projects: {shop: {check_commands: make}}", "`projects.shop.check_commands` needs a list"),
        ("projects: {~/work/*: {}}", "`projects.~/work/*` needs a folder's path or name, with no wildcard"),
        ('projects: {"D:\\temp": {}}', "such as a Windows path, in single quotes"),
        ("check_commands: make", "`check_commands` needs a list"),
        ("- timezone", "the file needs a section of `key: value` lines"),
        ("timezone: UTC\ntimezone: UTC", "line 2: `timezone` is given twice"),
        ("spirals: [", "line 1: expected the node content"),
        ("timezone: !!python/object/apply:os.getcwd []", "line 1: could not determine a constructor"),
        ("#" * 300_000, "is over 256 KB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(ledger, text, message):
    ledger.configure(text)
    with pytest.raises(LedgerError) as raised:
        load_config(ledger.home)
    assert str(raised.value).startswith(str(ledger.home.config))
    assert message in str(raised.value)


def test_a_bad_config_stops_a_refresh_before_it_writes(ledger):
    ledger.configure("colour: red")
    assert "unknown key `colour`" in beast("refresh", code=1).stderr
    assert not ledger.home.ledger.exists()
