"""The report as one self-contained HTML page."""

from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.blocklist.wording import OUTCOMES
from beast_ledger.reports.changes import drawing
from beast_ledger.reports.changes import wording as change_words
from beast_ledger.reports.judge import trust
from beast_ledger.reports.report import charts, handbacks, sentences
from beast_ledger.reports.report.model import Report
from beast_ledger.reports.shared.html import page_environment
from beast_ledger.reports.shared.share import Share


def _charts(report: Report) -> dict[str, charts.RateChart]:
    series = {"index": {day: rates.index for day, rates in report.daily.items()}}
    for dimension in report.overall.leaks:
        series[dimension] = {day: rates.leaks.get(dimension, Share()) for day, rates in report.daily.items()}
    marks = report.imported.method_changes if report.imported else []
    return {
        name: charts.rate_chart(days, marks)
        for name, days in series.items()
        if days and report.overall.index.total
    }


def render_page(report: Report) -> str:
    environment = page_environment()
    environment.globals.update(
        sentences=sentences,
        trust=trust,
        handbacks=handbacks,
        no_data=Share(),
        change_words=change_words,
        drawing=drawing,
        plot=charts,
        outcomes=OUTCOMES,
    )
    return environment.get_template("report.html").render(
        report=report,
        charts=_charts(report),
        dimensions=sentences.dimensions_of(report),
        project_names=short_names(_projects(report)),
    )


def _projects(report: Report) -> list[str]:
    quoted = {example.project for finding in report.findings for example in finding.examples}
    return sorted(quoted | report.breakdowns.get("project", {}).keys() | report.handbacks.projects.keys())
