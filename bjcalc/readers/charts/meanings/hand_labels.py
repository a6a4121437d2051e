"""Which rows of a chart the cells' labels stand for. Some are clear only among the others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import ACE
from bjcalc.game.charts.rows import Row
from bjcalc.game.hand import BLACKJACK
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import Labelled
from bjcalc.readers.charts.labels import Kind, Label

_TELLING = 6
"""So many bare numbers show by their range what they are."""


def without_busts(cells: list[Labelled], notes: list[str]) -> list[Labelled]:
    """Among totals, 26 is a busted hand. Among cards it is 2,6, and among pairs 22 is a pair."""
    blocks: dict[str, set[str]] = defaultdict(set)
    for cell in cells:
        blocks[cell.block].add(cell.hand)
    has_totals = any(0 < _number(hand) <= BLACKJACK for hands in blocks.values() for hand in hands)
    pair_blocks = {cell.block for cell in cells if cell.kind == "pair"}
    busts = {
        (block, hand)
        for block, hands in blocks.items()
        for hand in _busts(hands, bare_too=has_totals and block not in pair_blocks)
    }
    if totals := sorted({labels.bust_total(hand) or 0 for _, hand in busts}):
        notes.append(f"rows for busted totals are not read: {', '.join(map(str, totals))}")
    return [cell for cell in cells if (cell.block, cell.hand) not in busts]


def _busts(hands: set[str], *, bare_too: bool) -> set[str]:
    numbers = set(map(_number, hands)) - {0}
    pairs_by_total = len(numbers) >= _TELLING and not any(number % 2 for number in numbers)
    has_pair_of_twos = pairs_by_total or (33 in numbers and 23 not in numbers)
    bare_busts = bare_too and not has_pair_of_twos
    return {hand for hand in hands if labels.bust_total(hand) and (bare_busts or not _number(hand))}


def _number(hand: str) -> int:
    """That of a label which is only a number, or else 0."""
    found = re.fullmatch(r"([0-9]{1,4})(\.0)?", hand)
    return int(found[1]) if found else 0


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
    with_low_hard = [key for key in blocks if _has_low_hard(blocks[key][0].kind, read[key])]
    for key, block in blocks.items():
        _, action = key
        may_be_hard = not any(other != key and other[1] == action for other in with_low_hard)
        kind = block[0].kind or _kind_by_range(
            block, read[key], notes, may_be_soft=may_be_soft, may_be_hard=may_be_hard
        )
        meant = _as_meant(block, read[key], kind, notes)
        guess = (
            f"it took the bare numbers from {block[0].place} on for {kind or 'hard'} rows (to name "
            "them, title the block Hard, Soft or Pairs, or write hard 16, soft 18 and 8,8)"
        )
        could_be_soft = "soft" not in named and min(_bare(read[key]), default=0) >= 12
        in_doubt = not block[0].kind and (kind or (could_be_soft and not block[0].in_records))
        for cell in block:
            label, is_bare = meant[cell.hand], not read[key][cell.hand].kind
            yield cell.guessing(guess) if in_doubt and is_bare else cell, label, label.rows(kind)


def _has_low_hard(kind: Kind | None, read: dict[str, Label]) -> bool:
    """Whether a block surely gives hard totals below 12."""
    bare = _bare(read)
    if not kind and any(value > 11 and value % 2 for value in bare):
        kind = "hard"
    return any(
        (label.kind or kind) == "hard" and min(label.values, default=12) < 12
        for label in read.values()
    )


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
    block: list[Labelled],
    read: dict[str, Label],
    notes: list[str],
    *,
    may_be_soft: bool,
    may_be_hard: bool,
) -> Kind | None:
    """Pairs run by even totals or up to 11, as low hard totals do too. Soft totals start at 12."""
    values = _bare(read)
    if len(values) < _TELLING:
        return None
    if not any(value % 2 for value in values):
        kind = "pair"
    elif max(values) <= 11:
        splits = _splits([cell for cell in block if not read[cell.hand].kind])
        has_aces = ACE in values or any(text.upper() == "A" for text in read)
        kind = "pair" if splits or has_aces or not may_be_hard else "hard"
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
