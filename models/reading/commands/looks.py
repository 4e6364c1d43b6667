"""Tells which commands only look, and how.

A look is `print`, `search`, `list` or `git` (at the project), `system` (at the machine), `service` (at GitHub
or a cluster), or `helper`: a filter or a builtin, which neither shows the project nor changes it.
"""

from __future__ import annotations

from beast_ledger.models.transcript.excerpts import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands.effect import Effect

PRINTERS = word_set("cat bat head tail less more nl sed awk jq yq xxd od strings type get-content gc")
SEARCHERS = word_set("grep egrep fgrep rg ag ack findstr select-string")
AT_PROJECT = ("print", "search", "list", "git")
LOOKS = {
    program: look
    for look, programs in {
        "print": PRINTERS,
        "search": SEARCHERS | {"find", "fd"},
        "list": word_set("ls dir tree wc stat file du diff cmp which pwd realpath get-childitem"),
        "system": word_set("ps pgrep lsof df date whoami uname printenv readlink basename dirname"),
        "helper": word_set(
            """cd pushd popd echo printf true : sleep export set for test [ [[ sort uniq cut tr column
            select-object"""
        ),
    }.items()
    for program in programs
}
_GIT_READS = word_set(
    """status log diff show blame grep ls-files ls-tree rev-parse rev-list cat-file merge-base shortlog
    check-ignore describe"""
)
_GIT_LISTS = ("branch", "remote", "tag")
_LIST_FLAGS = word_set("-a -r -v -vv -l --all --list --show-current")
_SERVICES = ("gh", "glab", "docker", "kubectl")
_SERVICE_LOOKS = word_set("view list diff status checks logs ps get describe inspect search")
_ACTING_FLAGS = {"find": ("-delete", "-ok", "-fprint"), "tail": ("-f", "-F")}
_SCRIPTED = ("sed", "awk", "jq", "yq")


def git_arguments(words: list[str]) -> list[str]:
    """The subcommand and what follows it, past git's own options."""
    index = 1
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in ("-C", "-c") else 1
    return words[index:]


def edits_in_place(program: str, words: list[str]) -> bool:
    """`-i` may be bundled, as in `sed -Ei` and `perl -0pi.bak`."""
    if program in ("awk", "gawk"):
        return "inplace" in words
    if program not in ("sed", "gsed", "perl", "ruby", "yq"):
        return False
    return any(
        word.startswith(("--in-place", "--inplace")) or word[1:].lstrip("0Eanlprsuwz")[:1] == "i"
        for word in words
        if word[:1] == "-" and not (program == "ruby" and word[1:2] == "r")
    )


def look_of(effect: Effect) -> str:
    program, words = effect.program, effect.words
    if program == "git":
        verb, *rest = git_arguments(words) or [""]
        is_look = verb in _GIT_READS or (verb in _GIT_LISTS and _LIST_FLAGS.issuperset(rest))
        return "git" if is_look else ""
    if program in _SERVICES:
        return "" if _SERVICE_LOOKS.isdisjoint(words[1:3]) else "service"
    look = LOOKS.get(program, "")
    if not look or ("/" in words[0] and not words[0].startswith(("/bin/", "/usr/", "/opt/"))):
        return ""  # `./test` is the project's own.
    flags = _ACTING_FLAGS.get(program)
    is_acting = flags and any(word.startswith(flags) for word in words)
    return "" if is_acting or (look == "print" and edits_in_place(program, words)) else look


def printed_files(effect: Effect) -> list[str]:
    """The files whose text a look surely shows."""
    if effect.program in SEARCHERS:  # Only the last word is surely a file, and not if an option takes it.
        words = effect.words
        return words[-1:] if len(effect.operands) > 1 and not words[-2].startswith("-") else []
    if effect.program not in PRINTERS:
        return []
    return [word for word in effect.operands[effect.program in _SCRIPTED :] if not word.isdigit()]
