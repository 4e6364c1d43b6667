"""The report as one self-contained HTML page."""

from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from beast_ledger.models.projects import short_names
from beast_ledger.reports import text, trust, wording
from beast_ledger.reports.charts import rate_chart
from beast_ledger.reports.model import Report, Share

_TEMPLATES = Path(__file__).with_name("templates")


def _finalise(value: object) -> object:
    return text.printable(value) if type(value) is str else value


def _with_code(sentence: str) -> Markup:
    """Set the parts between backticks as code. Everything is escaped."""
    parts = sentence.split("`")
    if len(parts) % 2 == 0:
        return escape(sentence)
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in enumerate(parts))


def _charts(report: Report) -> dict[str, Markup]:
    series = {"index": {day: rates.index for day, rates in report.daily.items()}}
    for dimension in report.overall.leaks:
        series[dimension] = {day: rates.leaks.get(dimension, Share()) for day, rates in report.daily.items()}
    # Safe as markup: the charts hold only dates and numbers.
    return {name: Markup(rate_chart(days)) for name, days in series.items() if report.overall.index.total}


def render_page(report: Report) -> str:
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
    environment.globals.update(wording=wording, trust=trust, no_data=Share())
    return environment.get_template("report.html").render(
        report=report,
        charts=_charts(report),
        dimensions=wording.dimensions_of(report),
        project_names=short_names(_projects(report)),
    )


def _projects(report: Report) -> list[str]:
    quoted = {example.project for finding in report.findings for example in finding.examples}
    return sorted(quoted | report.breakdowns.get("project", {}).keys())
