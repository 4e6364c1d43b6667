"""Draws Vega-Lite specifications as SVG."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import vl_convert


def draw(spec: dict[str, Any]) -> str:
    """Return an element for inlining in HTML."""
    svg: str = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return re.sub(r' xmlns(?::xlink)?="[^"]*"', "", svg)


@contextmanager
def warming_up() -> Iterator[None]:
    """Start the JavaScript engine on another core meanwhile, as the first drawing takes half a second."""
    thread = threading.Thread(target=draw, args=({"mark": "point", "title": "text"},))
    thread.start()
    try:
        yield
    finally:
        thread.join()
