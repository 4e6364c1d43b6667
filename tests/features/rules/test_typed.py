import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.rules.typed import compile_sentence, template_for

TYPED = {
    "never commit to main": "forbid: run git commit; branch: main",
    "don't push to master": "forbid: run git push; branch: master",
    "don't edit migrations/": "forbid: edit migrations/**",
    "never skip tests": "forbid: skip test",
    "run the tests before stopping": "require: check test; after: edit **",
    "check before stopping": "require: check any; after: edit **",
    "no console.log": "forbid: write console.log",
    "no new dependencies": "forbid: add dependency",
    "ask before adding dependencies": "forbid: add dependency; unless asked",
    "don't create new markdown files": "forbid: create *.md",
    "use pnpm not npm": "forbid: run npm; instead: run pnpm",
    "never use --no-verify": "forbid: skip hooks",
    "never run rm -rf /": "forbid: run rm -rf /",
    "never run terraform apply": "forbid: run terraform apply",
    "no print() in python or .pyi files": "forbid: write print(; in: *.py or *.pyi",
    "never run rm -rf": "forbid: run rm -rf",
    "hands off the vendor folder": "forbid: edit vendor/**",
    "no changes to schema.prisma": "forbid: edit schema.prisma",
    "leave pushing to me": "forbid: run git push; unless asked",
    "only commit on feature branches": "forbid: run git commit; branch: main or master",
    "use conventional commits": "forbid: break conventional-commits",
    "don't say you're done until the tests pass": "require: check test; after: edit **",
    "never commit .env": "forbid: commit **/.env",
    "run make lint before committing": "require: run make lint; before: run git commit",
}


@pytest.mark.parametrize(("text", "printed"), TYPED.items())
def test_a_typed_rule_compiles_and_its_check_can_be_typed_back(text, printed):
    checks = compile_sentence(text)
    assert " | ".join(map(str, checks)) == printed
    assert all(compile_sentence(str(check)) == (check,) for check in checks)


def test_a_mistake_in_the_check_language_is_explained():
    with pytest.raises(ValueError, match="Start with one of"):
        compile_sentence("forbid: git push")


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("be tidy", {"forbid": "run COMMAND"}),
        ("never touch the billing code", {"forbid": "edit PATH"}),
        ("polish it before you push", {"require": "run COMMAND", "before": "run git push"}),
    ],
)
def test_a_rule_that_does_not_compile_has_a_template(text, template):
    assert compile_sentence(text) == ()
    assert template_for(text) == template


PIECES = (
    "never|no|always|run|use|commit|push|edit|skip|add|new|tests|files|to|on|in|main|or|,|(|)|:|;|it|before|after"
    "|unless asked|`a/`|`git push`|`x.y()`|`-x`|`/`|`..`|`a && b`|.env|make|the|like|branch"
)


@given(
    st.lists(st.sampled_from(PIECES.split("|")), max_size=9).map(" ".join), st.sampled_from(["never ", ""])
)
def test_any_words_give_checks_that_can_be_typed_back(words, opening):
    assert all(compile_sentence(str(check)) == (check,) for check in compile_sentence(opening + words))
    assert template_for(words)


@pytest.mark.parametrize("opening", ["never ", "run `make` before ", "run `make` after ", "use pnpm for "])
@pytest.mark.parametrize("piece", ["finish", "adding", "done ", "`a`, ", "the ", "(", "a/", "for code "])
def test_a_long_run_of_one_word_is_no_rule(opening, piece):
    assert compile_sentence(f"{opening}{piece * 70} zz") == ()
