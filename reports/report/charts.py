"""Altair charts, drawn to SVG here so that the page needs no script and no network."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import altair as alt
import vl_convert

from beast_ledger.reports.report.model import Share

# `page.css` maps these three colours to its own, for dark mode.
_LINE = "#0b62d6"
_TEXT = "#5c6370"
_GRID = "#e3e5e9"
_MOST_POINTS = 800


def _rate_range(values: list[dict[str, Any]]) -> tuple[float, float]:
    """The half of the scale that holds every interval, or else all of it."""
    bounds = [value[end] for value in values for end in ("low", "high") if value[end] is not None]
    if max(bounds, default=1) <= 0.5:
        return 0, 0.5
    return (0.5, 1) if min(bounds, default=0) >= 0.5 else (0, 1)


def rate_chart(series: dict[date, Share], marks: Sequence[date] = ()) -> str:
    """A rate by day with its interval. Days with no data are gaps, and marked days get a dashed line."""
    days = list(series)
    # Windows overlap, so over several years every few days tell the same story. Keep the latest.
    kept = days[::-1][:: min(7, len(days) // _MOST_POINTS + 1)][::-1]
    values = [
        {
            "day": day.isoformat(),
            "rate": series[day].rate,
            "low": series[day].rate_low,
            "high": series[day].rate_high,
        }
        for day in kept
    ]
    axis = alt.Axis(
        format="%b %Y" if len(days) > 150 else "%-d %b",
        tickCount=max(1, min(5, len(days) - 1)),  # More would put two ticks in one day.
        labelSeparation=14,
        grid=False,
    )
    base = alt.Chart().encode(x=alt.X("day:T", title=None, scale=alt.Scale(type="utc"), axis=axis))
    bottom, top = _rate_range(values)
    scale = alt.Scale(domain=[bottom, top])
    ticks = alt.Axis(format="%", values=[bottom, (bottom + top) / 2, top])
    rate = alt.Y("rate:Q", title=None, scale=scale, axis=ticks)
    band = base.mark_area(color=_LINE, opacity=0.16, aria=False).encode(
        y=alt.Y("low:Q", scale=scale), y2="high:Q"
    )
    line = base.mark_line(color=_LINE, strokeWidth=2, aria=False).encode(y=rate)
    latest = next((value["day"] for value in reversed(values) if value["rate"] is not None), None)
    dot = base.mark_circle(color=_LINE, opacity=1, size=40, aria=False).encode(y=rate)
    layers = [band, line, dot.transform_filter(f"time(datum.day) == time(toDate('{latest}'))")]
    if marked := [{"day": day.isoformat()} for day in marks if day in series]:
        layers.append(base.mark_rule(color=_TEXT, strokeDash=[4, 3]).properties(data=alt.NamedData("marks")))
    chart = (
        alt.layer(*layers)
        .properties(width=380, height=140, background="transparent")
        .configure_axis(
            labelColor=_TEXT, gridColor=_GRID, domain=False, ticks=False, labelPadding=6, labelFontSize=12
        )
        .configure_view(stroke=None)
    )
    # Altair would wrap and validate every value, which takes longer than drawing them.
    spec = chart.properties(data=alt.NamedData("days")).to_dict(validate=False) | {
        "datasets": {"days": values, "marks": marked}
    }
    svg: str = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return re.sub(r' xmlns(?::xlink)?="[^"]*"', "", svg)
