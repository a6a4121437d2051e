"""Which rows of a chart the cells' labels stand for. Some are clear only among the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.cells.labelled import Labelled
from bjcalc.formats.labels import Kind, Label
from bjcalc.game.cards import ACE
from bjcalc.game.rows import Row

_TELLING = 6
"""So many bare numbers show by their range what they are."""


def with_rows(
    cells: Sequence[Labelled], notes: list[str]
) -> Iterator[tuple[Labelled, Label, list[Row]]]:
    blocks: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
    for cell in cells:
        blocks[cell.block, "" if cell.state else cell.action].append(cell)
    read = {key: _labels(block, notes) for key, block in blocks.items()}
    named = {label.kind or blocks[key][0].kind for key in blocks for label in read[key].values()}
    lows = [min(_bare(own), default=12) < 12 and max(_bare(own)) > 11 for own in read.values()]
    may_be_soft = "soft" not in named and ("hard" in named or any(lows))
    for key, block in blocks.items():
        kind = block[0].kind or _kind_by_range(block, read[key], notes, may_be_soft=may_be_soft)
        meant = _as_meant(block, read[key], kind, notes)
        for cell in block:
            yield cell, meant[cell.hand], meant[cell.hand].rows(kind)


def _labels(block: list[Labelled], notes: list[str]) -> dict[str, Label]:
    found = {}
    for cell in {cell.hand: cell for cell in block}.values():
        if (label := labels.label(cell.hand)) is None:
            raise InputError(f"{cell.place}: unknown hand {quote(cell.hand)}; write 16, A7 or 8,8")
        if (typed := labels.undated(cell.hand)) != cell.hand:
            notes.append(f"{quote(cell.hand)} is {typed}, which a spreadsheet made a date")
        found[cell.hand] = label
    return found


def _bare(read: dict[str, Label]) -> list[int]:
    return [value for label in read.values() if not label.kind for value in label.values]


def _splits(block: list[Labelled]) -> bool:
    return any(
        cell.action == "split" or "split" in (labels.cell(cell.text) or ()) for cell in block
    )


def _kind_by_range(
    block: list[Labelled], read: dict[str, Label], notes: list[str], *, may_be_soft: bool
) -> Kind | None:
    """Pairs run up to 11 or by even totals, and soft totals from 12."""
    values = _bare(read)
    if len(values) < _TELLING:
        return None
    if max(values) <= 11 or not any(value % 2 for value in values):
        kind = "pair"
    elif min(values) >= 12 and may_be_soft:
        kind = "soft"
    else:
        return None
    notes.append(f"the untitled block from {block[0].place} is {kind} rows")
    return kind


def _as_meant(
    block: list[Labelled], read: dict[str, Label], kind: Kind | None, notes: list[str]
) -> dict[str, Label]:
    """Pairs may be named by their totals, and soft hands by the ace's partner."""

    def of(base: str) -> dict[str, int]:
        own = {t: label for t, label in read.items() if (label.kind or kind) == base}
        return {text: label.values[0] for text, label in own.items() if len(label.values) == 1}

    def renamed(base: str, values: dict[str, int]) -> dict[str, Label]:
        return {t: read[t]._replace(kind=base, values=range(v, v + 1)) for t, v in values.items()}

    pairs, softs, meant = of("pair"), of("soft"), dict(read)
    totals = {text: value for text, value in pairs.items() if value != ACE}  # 22 reads as 2
    if totals and max(totals.values()) > 11 and not any(value % 2 for value in totals.values()):
        meant |= renamed("pair", {text: value // 2 for text, value in totals.items()})
        notes.append("pairs are named by their totals, and aces by 2 or 22")
    low = {text: value for text, value in softs.items() if value <= 11}
    if _splits([cell for cell in block if cell.hand in low and not cell.action]):
        meant |= renamed("pair", low)
        notes.append(f"rows such as {next(iter(low))} are pairs, as they split")
    elif low == softs and len(low) >= _TELLING:
        meant |= renamed("soft", {text: value + 11 for text, value in low.items()})
        notes.append("soft hands are named by the ace's partner")
    return meant
