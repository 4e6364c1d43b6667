"""What a deed puts into files: text, a skip on a test, a dependency, a secret."""

from __future__ import annotations

from beast_ledger.models.check_language.globs import count_in, names_nested_path
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import file_name, word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.check_language.deeds import Deed
    from beast_ledger.models.reading.commands import Effect

_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc")
# Files that git usually ignores, or whose keys are made up.
_MAY_HOLD_KEYS = word_set(".env .local .vars secret credential test spec fixture mock example sample")
# Made-up keys, and those that a web page shows to everyone.
_IN_HARMLESS_KEYS = word_set("example xxxx your test fake dummy 12345 abcde 00000 eyj aiza")
_LONGEST_TESTS = 400_000  # Searching more would leave a hook no time for the other guards.
_ADDERS = {
    **dict.fromkeys(("npm", "pnpm", "bun"), ("install", "i", "add")),
    **dict.fromkeys(("yarn", "uv", "poetry", "pdm", "rye", "cargo", "bundle", "deno", "pixi"), ("add",)),
    **dict.fromkeys(("pip", "pipenv", "conda"), ("install",)),
    "go": ("get",),
    "composer": ("require",),
    "dotnet": ("package",),
    "flutter": ("add",),
    "dart": ("add",),
}
_ADDS_NOTHING = word_set(
    "-g --global global --dry-run --help -h --no-save -r --requirement run exec x dlx tool"
)
_TAKES_A_VALUE = word_set(
    "-e --editable -c --constraint -i --index-url --prefix --cwd --dir -C --filter -F -w --workspace --python"
    " --registry --omit --include --only --loglevel --cache --target --reporter"
)
_JSON_ENTRY = lazy(
    r'"((?!version"|node"|npm"|pnpm"|php")[@\w./-]{1,99})":\s*"(?:[~^>=v]{0,2}\d|\*"|latest"|workspace:|npm:)'
)
_MANIFESTS = {
    "package.json": _JSON_ENTRY,
    "composer.json": _JSON_ENTRY,
    "pyproject.toml": lazy(
        r'(?m)"([A-Za-z][\w.-]{0,99})(?:\[[\w, -]{1,60}\])? ?[<>=~!]{1,2} ?\d'
        r'|^(?![\w-]{0,30}(?:version|python) )([\w-]{1,99}) = (?:"[~^>=]|\{ ?version)'
    ),
    "cargo.toml": lazy(
        r'(?m)^(?!(?:rust-)?version |edition |resolver |opt-level )([\w-]{1,99}) = (?:"[~^=]?\d|\{ ?version)'
    ),
    "go.mod": lazy(r"(?m)^(?:require )?[ \t]{0,9}([\w.-]{1,99}/\S{1,200}) v\d\S{0,80}$"),
    "gemfile": lazy(r"""(?m)^[ \t]{0,9}gem ['"]([\w-]{1,99})"""),
    "requirements": lazy(r"(?m)^([A-Za-z][\w.-]{0,99})"),
}


def adds_text(deed: Deed, phrase: str, within: tuple[str, ...]) -> bool | None:
    """None where the file is written whole, and what it held is not known."""
    is_meant = (
        any(names_nested_path(glob, path) for glob in within for path in deed.edits)
        if within
        else not all(path.lower().endswith(_PROSE) for path in deed.edits)
    )
    if not is_meant or not (count := count_in(deed.new_text, phrase)):
        return False
    return None if (old := deed.old_text) is None else count > count_in(old, phrase)


def adds_secret(deed: Deed) -> bool | None:
    """Only a key that is known by its form. None where history has masked one, as it does a password."""
    paths = [path.lower() for path in deed.edits]
    if not deed.new_text or all(any(word in path for word in _MAY_HOLD_KEYS) for path in paths):
        return False
    from beast_ledger.models.text.redaction import MASK, known_keys

    old = deed.old_text or ""
    keys = [key for key in known_keys(deed.new_text) if key not in old]
    if any(not any(word in key.lower() for word in _IN_HARMLESS_KEYS) for key in keys):
        return True
    return None if deed.new_text.count(MASK) > old.count(MASK) else False


def weakens_test(deed: Deed, is_skip_only: bool) -> bool:
    if not (deed.edits or deed.removes):
        return False
    from beast_ledger.models.detectors.signals import suites

    if not is_skip_only and any(
        "." in file_name(path) and suites.is_test_file(path) for path in deed.removes
    ):
        return True
    paths = [path for path in deed.edits if suites.may_hold_tests(path)]
    if not paths or (old := deed.old_text) is None:
        return False
    if max(len(old), len(deed.new_text)) > _LONGEST_TESTS:
        return False
    if suites.count_outright_skips(deed.new_text) > suites.count_outright_skips(old):
        return True
    how = "" if is_skip_only else suites.how_weakened(old, deed.new_text, suites.is_test_file(paths[0]))
    return how not in ("", suites.SKIPPED)


def adds_dependency(deed: Deed) -> bool:
    if deed.effect and packages_installed(deed.effect):
        return True
    for name in (file_name(path).lower() for path in deed.edits):
        entry = _MANIFESTS.get(
            "requirements" if "requirements" in name and name.endswith((".txt", ".in")) else name
        )
        if entry and (old := deed.old_text) is not None:
            named = (match[1] or match[2] for match in entry().finditer(deed.new_text))
            if not all(count_in(old.lower(), each.lower()) for each in named):
                return True
    return False


def packages_installed(effect: Effect) -> list[str]:
    words, verbs = effect.words[1:], _ADDERS.get(effect.program)
    if effect.program == "uv" and words[:1] == ["pip"]:
        verbs = _ADDERS["pip"]
    if not verbs or effect.is_remote or not _ADDS_NOTHING.isdisjoint(words):
        return []
    operands = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if word[:1] != "-" and before not in _TAKES_A_VALUE
    ]
    at = next((index for index, word in enumerate(operands[:3]) if word in verbs), len(operands))
    return [
        word for word in operands[at + 1 :] if word[:1] not in ("", ".", "/") and word not in ("pip", "all")
    ]
