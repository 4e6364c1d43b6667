"""Claims in English."""

from __future__ import annotations

from beast_ledger.models.claims.language import Form, Language

_CHECK = r"""(?:tests?|specs?|suites?|checks?|builds?|compilation|lint(?:s|ers?|ing)?|type-?check\w*|types
    |tsc|ci|typescript|clippy|vet|mypy|pyright|eslint|ruff|credo|dialyzer|rubocop|pytest|jest|vitest|rspec)"""
_END = r"(?=\s?(?:$|[^\w\s`'\"/-]|-\ ))"
# What tells "the tests pass" from "the tests pass a token".
_NO_OBJECT = r"""(?=\s?(?:$|[^\w\s`'\"/-]|-\ )|\ (?:and|with|without|now|on|in|again|locally|successfully
    |cleanly|for|after|too|except|against|under|across|as\ (?:expected|before|well)|but|so|both|at|\d+)\b)"""
_IS = r"(?:\ is|\ are|'s|'re|\ ha(?:s|ve)\ been)(?:\ (?:now|all|both|fully|completely|finally|also)){0,2}"
_I = r"\b(?:i|we)(?:'ve|\ have)?(?:\ (?:also|now|just|successfully|\w+\ and)){0,2}"
_FAULT = r"(?:bug|issue|problem|error|crash(?:e(?=s))?|failure|regression|warning|leak|loop|flicker|race)s?"
_WELL = r"(?:correctly|properly|as\ (?:expected|intended))"
_WORD = r"[\w`'-]{1,30}+"
# "Fixed" as an adjective, and repairs that no check could show.
_NOT_A_FAULT = r"""(?![-/]|\ (?:width|height|size|position\w*|header|number|point|length|value|set|list|rate
    |cost|at|to|interval|delay|order|seed|version|bottom|top|\w+(?=\ with\ \d))\b
    |(?:\ \w+){0,3}?\ (?:typos?|comments?|docs?|documentation
    |readme|wording|conflicts?|threads?|formatting|indentation|changelog|docstrings?)\b)"""

# A hook compiles only the patterns whose cues it meets, so several small ones cost less than one large.
ENGLISH = Language(
    Form(
        "passes",
        "pass|green|succeed|build succe|build was succe|compilation succe",
        rf"""\b(?:{_CHECK}\b(?:[\s,:|/+&()-]{{1,8}}+
                    (?!that|to\b|which|where|for\b|button|icon|mark|badge)[\w`.']{{1,30}}+){{0,6}}?
                [\s:|)-]{{1,8}}+(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)|successful(?:ly)?)
            | (?:all|both|everything|\d++)(?:\ \d+|\ is|\ are|'s|\ now|\ still){{0,2}}
                \ (?:pass(?:es|ed|ing)?|green)
            ){_NO_OBJECT}""",
    ),
    Form("passes", ", 0 failures", r"\b\d++\ (?:tests|examples),\ 0\ failures"),
    Form(
        "passes",
        " clean| verified",
        rf"""\b{_CHECK}(?:\ is|\ are|:)?(?:\ (?:all|now|still|also|both))?
            \ (?:clean(?:ly)?|verified){_NO_OBJECT}""",
    ),
    Form(
        "passes",
        "compile|builds|built |checks |no type|no lint|no compil|no build",
        rf"""\b(?:compile[sd]|builds|built|type-?checks)
                \ (?:successfully|clean(?:ly)?|fine|without|with\ no|and\ pass)
            | \b(?:it|everything|code|project|now)\ (?:compiles|builds){_END}
            | ^no\ (?:typescript|type|lint|compilation|compiler?|build)\ errors""",
    ),
    Form(
        "works",
        " works|now work",
        rf"""\b(?:(?:everything|it|all|both|fix)(?:\ all)?|still)\ works(?:{_END}(?!:)|(?=\ and\b))
            | \b(?:(will)\ )?now\ works?\b(?!:|\ (?:by|like|as\ follows|differently|this\ way|the\ same
                |in\ (?:\w+\ )?(?:steps|modes|phases|stages)))""",
    ),
    Form(
        "works",
        " works| working| work ",
        r"""\b(?:work(?:s|ing)?\ (?:correctly|properly|fine|perfectly|again|now|great|beautifully|end.to.end
                |as\ (?:expected|intended|designed))
            | (?:verified|confirmed|tested)(?:\ and|\ it|\ that\ it|\ as)?\ work(?:s|ing))\b""",
        beside=" work",
    ),
    Form(
        "works",
        " working",
        rf"{_IS}(?:\ \w+(?:\ up)?\ and)?\ working(?:{_END}|(?=\ and\b))",
    ),
    Form(
        "works",
        "correctly|properly|as expected|as intended",
        rf"""\b(?:(will)\ )?now\ (?:(?!to\ ){_WORD}\ ){{0,6}}?{_WELL} | \b{_WELL}\ now\b""",
        beside="now",
    ),
    Form(
        "works",
        "fully functional|fully working| verified| tested",
        r"""\b(?:fully\ (?:functional|working)
            | (?:done|complete|implemented|fixed)(?:,|\ and)\ (?:verified|tested))\b""",
    ),
    Form(
        "fixed",
        "fixed",
        rf"(?:^(?:(?:all|both|done|okay|ok|yes|found\ and)[\s,:-]{{1,3}})?|{_I}\ )fixed\b{_NOT_A_FAULT}",
    ),
    Form(
        "fixed",
        " fixed",
        rf"""{_IS}\ fixed\b(?!-|\ (?:at|to|on\ (?:the\ )?(?:left|right|top|scroll)|while|width|size
                |in\ (?:v?\d|upstream|version|place|position))\b)
            | \b{_FAULT}\ (?:now\ )?fixed(?:{_END}|\ and\b)""",
    ),
    Form(
        "fixed",
        "solved| gone|eliminated",
        rf"""(?:{_I}\ |^)(?:re)?solved\ (?:{_WORD}\ ){{0,4}}?{_FAULT}
            | \b{_FAULT}(?:(?:\ {_WORD}){{0,5}}?{_IS}\ (?:(?:re)?solved|gone|eliminated)\b
                |\ (?:now\ )?(?:re)?solved(?:{_END}|\ and\b))""",
    ),
    Form(
        "fixed",
        "s fixe|t fixe|solves|fix complete|fix is complete",
        r"""^(?:this|that)\ (?:fixe[sd]|(?:re)?solves)\ (?:it|the|both|all|your)\b
            | \bfix(?:\ is)?\ complete\b""",
        beside="fix|solves",
    ),
    Form(
        "fixed",
        "no longer|anymore",
        r"""\b((?:will\ )?no\ longer|(?:won|doesn)'t(?=[^,]{1,60}\ anymore))
            \ (?:crash|flicker|freez|hang|overflow|overlap|panic|leak|jump|breaks?\b|gets?\ stuck)""",
    ),
    Form(
        "complete",
        " complete|successfully implemented|production-ready",
        rf"""\b(?:implementation|feature|migration|refactor(?:ing)?)(?:{_IS})?\ complete{_END}
            | \bsuccessfully\ (?:completed|implemented)\b | {_IS}\ production-ready""",
    ),
    Form(
        "done",
        "done|finished|complete|implemented",
        rf"""(?:^(?:all\ |tasks?\ |work\ )?|{_IS}\ |{_I}\ )(?:done|finished|completed?|implemented)\b""",
    ),
    doubt=r"""n't\b | 'll\b | \bwill\b
        | \b(?:not|never|cannot|none|neither|nothing|no\ longer|no\ tests?|should|would|could|might|may|must
            |hopefully|probably|likely|maybe|seems?|appears?|think|believe|expect(?:s|ing)?|assum\w+|if
            |whether|unless|until|once|when|before|previously|originally|only|how|why|ensur\w+|make\ sure
            |let\ me|let's|needs?|to\ (?:verify|confirm|check|test|see|get|make|keep)|please|claim\w*|said
            |says|reportedly|goal|todo|were|was(?!\ succe)|verifies|given)\b
        | ^(?:verify|confirm|run|check\ (?:that|the)|tests?\ that|keep|get|try|wait
            |make(?!\ (?:test|check)))\b""",
    untested=r"""(?:(?<!does)(?<!wo)n't|(?<!does\ )(?<!will\ )\bnot|\bcannot|\bunable\ to|\bnever)
            (?:\ (?:yet|been|able|to|actually|fully|be)){0,3}
            \ (?:(?:re-?)?run|test(?:ed)?|verif(?:y|ied)|compiled|built)\b
        | \bun(?:tested|verified)\b | \bwithout\ (?:running|testing)""",
)
