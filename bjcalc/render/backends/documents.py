"""A report as a file, in the format that its extension names."""

from bjcalc.render.backends.markup import html, markdown
from bjcalc.render.blocks import Report

EXTENSIONS = ("html", "pdf", "xlsx", "md", "json")


def document(report: Report, extension: str) -> str | bytes:
    if extension == "pdf":
        from bjcalc.render.backends.pdf import pdf

        return pdf(report.blocks)
    if extension == "xlsx":
        from bjcalc.render.backends.workbook import workbook

        return workbook(report.blocks)
    if extension == "json":
        return report.json() + "\n"
    return (
        markdown(report.blocks) if extension == "md" else html("report.html", blocks=report.blocks)
    )
