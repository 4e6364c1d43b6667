"""Splits Markdown, or a script's comments, into blocks of prose. Code and front matter are left out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from beast_ledger.models.rules.compiling.sentences import plain
from beast_ledger.models.rules.rule import Block

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# Code spans and fences are matched too, so that a tag shown inside one opens nothing.
_HIDDEN = re.compile(
    r"(?ims)^[ \t]*```.*?(?:^[ \t]*```|\Z)|`[^`\n]*`"
    r"|(?P<hidden><!--.*?(?:-->|\Z)"
    r"|^[ \t]*<(?P<tag>(?:good|bad)?[-_]?examples?|pre|code)>.*?(?:</(?P=tag)>|\Z))"
)
_TAG_LINE = re.compile(r"(?m)^[ \t]*</?[\w-]+>[ \t]*$")
_TYPED_BULLET = re.compile(r"(?m)^([ \t]*)[•·▪–][ \t]+")
_SIDES = (
    r"(?:always )?(?:use|do)(?: this)?(?: instead)?|instead|prefer(?:red)?|correct|right|good",
    r"(?:don't|do not|never|not)(?: use| do| run)?(?: this)?|instead of|avoid|wrong|bad|forbidden",
)
_PLAIN_COLUMN = re.compile(r"|#|id|rules?|why|reason|rationale|notes?|details?|consequence|topic|task|action")
_COMMENT = re.compile(r"\s*(?:#(?!!)+|//+|/\*+|\*(?=\s|$|/)/?) ?(.*?)(?:\*/)?$")
_DOCSTRING_MARK = re.compile(r"""\s*[rR]?(\"\"\"|''')""")


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")


def markdown_blocks(text: str) -> list[Block]:
    text = FRONT_MATTER.sub(lambda match: _blanked(match[0]), text)
    text = _HIDDEN.sub(lambda match: _blanked(match[0]) if match["hidden"] else match[0], text)
    text = _TYPED_BULLET.sub(r"\1- ", _TAG_LINE.sub("", text))
    return list(_blocks(text))


def _blocks(text: str) -> Iterator[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    tokens = parser.parse(text)
    headings: dict[int, str] = {}
    leads: list[str] = []  # One for each open list, empty where nothing introduces it.
    latest = ""
    for index, token in enumerate(tokens):
        if token.type.endswith("list_open"):
            is_label = latest.rstrip("*_ ").endswith(":") or re.fullmatch(r"\*\*[^*]+\*\*", latest)
            leads.append(latest if leads or is_label else "")
        elif token.type.endswith("list_close"):
            leads.pop()
        if token.type.endswith("list_close") or token.type in ("fence", "code_block", "list_item_open"):
            latest = ""
        if token.type == "table_open":
            yield from _cells(tokens, index, tuple(headings.values()))
        if token.type != "inline" or not token.map or tokens[index - 1].type in ("th_open", "td_open"):
            continue
        opener = tokens[index - 1]
        fences = [each for each in tokens[index + 2 : index + 3] if each.type == "fence"]
        sample = tuple(line for fence in fences for line in fence.content.splitlines())
        if opener.type == "heading_open":
            level, latest = int(opener.tag[1]), ""
            headings = {depth: name for depth, name in headings.items() if depth < level}
            headings[level] = token.content
            yield Block(
                token.map[0] + 1, token.content, tuple(headings.values()), is_heading=True, sample=sample
            )
        else:
            is_item = tokens[index - 2].type == "list_item_open"
            over = tuple(headings.values()), tuple(filter(None, leads))
            yield Block(token.map[0] + 1, token.content, *over, is_item, sample=sample)
            latest = token.content.rpartition("\n")[2] if not leads else token.content


def _cells(tokens: list[Token], start: int, headings: tuple[str, ...]) -> Iterator[Block]:
    rows: dict[int, list[str]] = defaultdict(list)
    for token in takewhile(lambda each: each.type != "table_close", map(tokens.__getitem__, count(start))):
        if token.type == "inline" and token.map:
            rows[token.map[0] + 1].append(token.content)
    columns = [plain(name).words for name in rows.pop(min(rows))]
    wanted, unwanted = (
        next((index for index, name in enumerate(columns) if re.fullmatch(side, name)), None)
        for side in _SIDES
    )
    others = [name for index, name in enumerate(columns) if index not in (wanted, unwanted)]
    # Under any other column, a cell depends on more than a sentence can show.
    leads = () if all(map(_PLAIN_COLUMN.fullmatch, others)) else ("in a table",)
    for line, cells in rows.items():
        if wanted is not None and unwanted is not None and cells[wanted][:1] == cells[unwanted][:1] == "`":
            rest = [cell for index, cell in enumerate(cells) if index not in (wanted, unwanted)]
            text = f"Use {cells[wanted]} instead of {cells[unwanted]}"
            yield Block(line, text, headings, (*leads, *rest[:1]), beside=tuple(rest))
            continue
        for index, cell in enumerate(cells):
            over = (*leads, *cells[:index], *(["in a table"] if index == unwanted else []))
            yield Block(line, cell, headings, over, beside=tuple(cells[index + 1 :]))


def comment_blocks(script: str) -> list[Block]:
    """Comments that start their line, and docstrings, read as Markdown on the same lines."""
    lines, quote, is_string = [], "", False
    for line in script.split("\n"):
        if quote:
            lines.append("" if is_string else line.partition(quote)[0].strip())
            quote = "" if quote in line else quote
        elif comment := _COMMENT.match(line):
            lines.append(comment[1].strip().strip("=#"))
        elif mark := re.search("\"\"\"|'''", line):
            is_string = not _DOCSTRING_MARK.match(line)
            body, closed, _ = line[mark.end() :].partition(mark[0])
            lines.append("" if is_string else body.strip())
            quote = "" if closed else mark[0]
        else:
            lines.append("")
    # A comment's lines often lack full stops.
    text = re.sub(r"(?m)(?<=[^\s.:,])$(?=\n[A-Z])", ".", "\n".join(lines))
    return list(_blocks(text))
