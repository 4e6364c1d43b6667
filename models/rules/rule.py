"""A rule, and where it stands in its file."""

from dataclasses import dataclass

from beast_ledger.models.check_language.check import Check


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or comment, with what stands over it."""

    line: int
    text: str  # One line for each line of the file.
    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()  # The lines that introduce its list, outermost first.
    is_item: bool = False
    is_heading: bool = False
    beside: tuple[str, ...] = ()  # The later cells of its row.
    sample: tuple[str, ...] = ()  # The lines of the code block that follows it.


@dataclass(frozen=True)
class Rule:
    id: str
    line: int
    last_line: int
    text: str
    checks: tuple[Check, ...] = ()
    source: str | None = None  # Of the checks: compiled, model or user.
