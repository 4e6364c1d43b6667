"""The places in the README and the docs that hold generated tables."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = (ROOT / "README.md", ROOT / "docs" / "figures.md")
_BLOCK = re.compile(r"(?s)(<!-- accuracy: (\w+) -->\n)(.*?)(<!-- end -->)")


def with_tables(page: str, tables: dict[str, str]) -> str:
    """Tables that are not given stay as they are."""
    return _BLOCK.sub(lambda m: f"{m[1]}\n{tables[m[2]]}\n\n{m[4]}" if m[2] in tables else m[0], page)
