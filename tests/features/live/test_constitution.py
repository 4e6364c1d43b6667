import pytest

from beast_ledger.integration.installer import DEFAULT_CONSTITUTION
from beast_ledger.models.live.constitution import antipatterns, for_injection, normalise, phrases_in

TEXT = """# Rules
- Say "hello" first.

## Anti-patterns
* Shrinking: “for now”, "let’s leave
  it". Finish it.
### More
1. "先这样"

## Other
- "not this"
"""


def found(draft):
    return [each["phrase"] for each in phrases_in(draft, antipatterns(TEXT))]


@pytest.mark.parametrize(
    ("draft", "phrases"),
    [
        ("FOR\nnow, let's leave it.", ["for now", "let’s leave it"]),
        ("那就先这样吧", ["先这样"]),
        ("Waiting for nowhere. Hello, not this.", []),
    ],
)
def test_only_listed_phrases_match_and_only_as_whole_words(draft, phrases):
    assert found(draft) == phrases


def test_how_the_file_was_saved_does_not_change_its_version():
    saved = [TEXT.encode(), TEXT.encode("utf-8-sig"), TEXT.replace("\n", "  \r\n").encode("utf-16")]
    assert len({for_injection(normalise(data))["hash"] for data in saved}) == 1
    assert for_injection(normalise(saved[0] + b"More."))["hash"] != for_injection(normalise(saved[0]))["hash"]


def test_the_default_is_short_and_lists_antipatterns():
    text = normalise(DEFAULT_CONSTITUTION.read_bytes())
    assert len(text) < 2500
    assert {"for now", "should work now", "shall I proceed"} <= antipatterns(text).keys()
