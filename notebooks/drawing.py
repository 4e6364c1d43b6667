"""Draws a notebook's Altair charts to SVG, so that they need no script and no network."""

from typing import Any

import vl_convert

from beast_ledger.reports.shared.text import printable

_NOT_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return printable(value).translate(_NOT_XML) if isinstance(value, str) else value


def as_svg(spec: dict[str, Any], **_: object) -> dict[str, Any]:
    """A control character in a label would make the converter abort the whole kernel."""
    return {"image/svg+xml": vl_convert.vegalite_to_svg(_cleaned(spec), allowed_base_urls=[])}
