"""The template environment that every page shares. It escapes all that it is given."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from beast_ledger.reports.shared import text, wording

_TEMPLATES = Path(__file__).with_name("templates")


def _finalise(value: object) -> object:
    return text.printable(value) if type(value) is str else value


def _with_code(sentence: str) -> Markup:
    """Set the parts between backticks as code. Everything is escaped."""
    parts = sentence.split("`")
    if len(parts) % 2 == 0 and not sentence.endswith("…"):  # A cut may fall inside the code.
        return escape(sentence)
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in enumerate(parts))


@cache
def page_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_finalise,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=text.counted,
        day=text.day_name,
        one_line=text.one_line,
        percent=text.percent,
        number="{:,}".format,
    )
    environment.filters["with_code"] = _with_code
    environment.globals.update(text=text, wording=wording)
    return environment
