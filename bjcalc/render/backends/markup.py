"""Reports as Markdown, and the templates for HTML. Users' text stays text in both."""

import re
from collections.abc import Sequence
from typing import Any

from bjcalc.render.blocks import Picture, Table, Text
from bjcalc.render.drawing import CutOut, DocumentBlock


def markdown(blocks: Sequence[DocumentBlock]) -> str:
    """The first heading is the title."""
    parts = []
    for index, block in enumerate(blocks):
        if isinstance(block, Table):
            parts.append(_table(block))
        elif isinstance(block, Picture):
            parts.append(f"![{_escaped(block.description)}]({block.address})")
        elif isinstance(block, CutOut):
            raise TypeError("Markdown holds no drawing")
        elif block.tone == "heading":
            parts.append(f"{'##' if index else '#'} {_escaped(block.text)}")
        else:
            parts.append(_paragraph(block))
    return "\n\n".join(parts) + "\n"


def html(template: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("bjcalc.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {}
    return templates.get_template(template).render(values) + "\n"


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|#~$@]|:(?=//))", r"\\\1", text)


def _paragraph(block: Text) -> str:
    if block.tone == "code":
        return f"    {block.text}"
    mark = "**" if block.tone in ("strong", "good", "bad") else ""
    return f"{mark}{_escaped(block.text)}{mark}"


def _table(table: Table) -> str:
    columns = range(len(table.rows[0]))
    rows = [
        [_escaped(cell) for cell in row]
        for row in (table.header or [""] * len(columns), *table.rows)
    ]
    rows.insert(1, ["--:" if table.right_aligned(column) else "---" for column in columns])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
