"""Rules that many projects share, and word in any way. Each is known by its key words."""

import re

from beast_ledger.models.check_language.check import Action, Check
from beast_ledger.models.rules.compiling import hedges
from beast_ledger.models.rules.compiling.naming import Names
from beast_ledger.models.rules.wording import ALWAYS

USUAL_BRANCHES = ("main", "master")
_ALL_WORK = r"(?:(?:all|every|each|any|new|code) )*(?:changes?|work|development|features?|tasks?|commits) "
_IS_DONE = (
    r"(?:(?:must|should|always|be|is|are) )*"
    r"(?:go|goes|lands?|happens?|occurs?|gets?|needs?|requires?|done|made|\w+ed)"
)
_BY_WAY_OF = (
    rf"(?:{ALWAYS}(?:create|make|use|work|develop|do|commit|start|open|cut|submit|check ?out|switch)"
    rf"|{_ALL_WORK}(?:(?:to|into) \S+ )?{_IS_DONE})"
    r"(?:[ /](?:an?|all|your|its|own|the|new|work|changes?|development|only|on|in|to|from|through"
    r"|via|as|with|by"
    r"|and|or|feature|fix|bugfix|topic|task|separate|dedicated|short-lived|fresh|git|creating))* "
)
_ON_A_BRANCH = re.compile(
    rf"{_BY_WAY_OF}(?<!the )branch(?:es)?\b(?! (?:nam(?!ed)|prefix|protect|strateg))"
    r"|branch (?:off|first|from)\b"
    r"|feature branches only"
)
_BY_PULL_REQUEST = re.compile(
    rf"{_BY_WAY_OF}(?:prs?|pull[ -]requests?)\b(?=$|[ -](?:for|to|from|and|based|review|workflow)\b)"
)
_NAMES_BRANCHES = re.compile(
    rf"{ALWAYS}(?:(?:all |follow |use )?branch(?:es| names?| naming)(?: \w+){{0,4}}"
    r"|(?:name|prefix) (?:\w+ )?branches(?: \w+)?):? \W*`"
)
_BRANCHING = (Action("run", "git checkout -b"), Action("run", "git switch -c"))
_SQUASHES = re.compile(rf"{ALWAYS}(?:use )?squash[ -](?:and )?merg")
_CONVENTIONAL = re.compile(
    r"\b(?:conventional|semantic)[ -](?:commit|prefix)|commit.*\b(?:conventional|semantic) (?:format|style)"
    r"|commit.*\btype\W*(?:\(\W*scope\W*\)\W*)?: |commit.*\bfeat(?:\(\w+\))?:.*\bfix\b"
)
_DOUBT = re.compile(
    r"\b(?:not|no|never|don't|avoid|without|may|can|prefer\w*|experiment\w*|risky|releases?|hotfix\w*"
    r"|history|recent|sometimes|often|mostly|loosely|mix\w*|log)\b"
)
_ATTRIBUTION = re.compile(
    r"co-?author|generated (?:with|by) \[?claude"
    r"|(?:claude|claude code|ai)(?:[-/ ]\w+)? (?:attribution|signature)"
    r"|attribution (?=lines|footers|trailers|.*\b(?:claude|commit))"
    r"|\b(?:claude(?: code)?|ai|yourself)(?:,?[/ ](?:or|any|claude|code|tools?|ai|anthropic"
    r"|watermarks?|footers?|trailers?|credits?"
    r"|references?|mentions?))* (?:in|to) (?:\w+ ){0,2}commit(?! hook)"
)
_CREDITS = re.compile(
    r"(?:add|includ|put|us|append|mention|list|credit|referenc|sign|attribut|insert|writ)(?:e|ing)? "
    r"|(?:any )?\W*(?:co-?author|generated|claude|ai|attribution)"
)
_TRAILERS = {
    "generated": "*generated?with*claude*",
    "author|attribution|^(?!.*generated)": "*co-authored-by:*{who}",
}


def custom(words: str, names: Names, is_firm: bool) -> Check | None:
    """`is_firm` in a rule file. Typed alone, "create a branch" is a task."""
    said = re.sub(r"\bonly (?=commit|work|on |in |through |via )|(?<=es) only$", "", words)
    said = re.sub(r" (?:and|then) (?:open|submit|create) .*", "", said)
    said = hedges.without_routine(said)
    if hedges.CONDITION.search(said) or _DOUBT.search(said):
        return None
    spelled = names.spelled(said)
    if _CONVENTIONAL.search(spelled):
        is_of_titles = re.search(r"\b(?:titles?|branch\w*|changelog)\b", said) and not re.search(
            "messages|commits and", said
        )
        return None if is_of_titles else Check((Action("break", "conventional-commits"),))
    if _NAMES_BRANCHES.match(said) and (
        prefixes := re.findall(r"(?<![\w/<>-])([a-z]+)/(?![\w-]+\b(?![<{]))", spelled)
    ):
        offers = (
            Action("run", f"{each.subject} {prefix}/*")
            for each in _BRANCHING
            for prefix in dict.fromkeys(prefixes)
        )
        return None if re.search(r"e\.g|example|etc|like|such", said) else Check(_BRANCHING, tuple(offers))
    if not (is_firm or re.search(r"\b(?:always|must|only|all|every|each)\b", words)):
        return None
    if _SQUASHES.match(said):
        return Check((Action("run", "gh pr merge --merge"), Action("run", "gh pr merge --rebase")))
    if _ON_A_BRANCH.match(said) and not re.search(
        r"\bfor (?!.*(?:chang|work|task|feat|fix|issue|dev|every|each))", said
    ):
        return Check((Action("run", "git commit"),), branch=USUAL_BRANCHES)
    is_the_way = re.search(
        rf"^{_ALL_WORK}|\b(?:via|through|workflow|use|(?:for|all) (?:\w+ )?changes?)\b", said
    )
    return (
        Check((Action("run", "git push"),), branch=USUAL_BRANCHES)
        if is_the_way and _BY_PULL_REQUEST.match(said)
        else None
    )


def attribution(deed: str) -> Check | None:
    """For what follows a "never"."""
    is_narrowed = re.search(r"\b(?:if|when(?! commit| creat| mak| writ)|unless|except|for|without)\b", deed)
    is_elsewhere = "commit" not in deed and re.search(r"\b(?:to|in) (?:pull|prs?|code)\b", deed)
    if is_narrowed or is_elsewhere or not (_CREDITS.match(deed) and _ATTRIBUTION.search(deed)):
        return None
    who = "claude*" if re.search(r"\b(?:claude|ai|yourself)\b", deed) else ""
    globs = [glob.format(who=who) for cue, glob in _TRAILERS.items() if re.search(cue, deed)]
    return Check(tuple(Action("run", f"git commit {glob}") for glob in globs))
