"""Which rows of a chart the cells' labels stand for. Some are clear only among the others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import ACE
from bjcalc.game.charts.rows import Row
from bjcalc.game.hand import BLACKJACK
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import LabelledCell
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.charts.row_labels import Label

_TELLING = 6
"""With this many bare numbers, their range shows whether they are hard, soft or pairs."""

_Labels = dict[str, Label]
"""A block's labels, by their text. A label is bare if it does not say hard, soft or pair."""


def without_busts(cells: list[LabelledCell], notes: list[str]) -> list[LabelledCell]:
    """Drop the rows for busted totals. But among cards 26 is 2,6, and among pairs 22 is 2,2."""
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
    if totals := sorted({row_labels.bust_total(hand) or 0 for _, hand in busts}):
        notes.append(f"rows for busted totals are not read: {', '.join(map(str, totals))}")
    return [cell for cell in cells if (cell.block, cell.hand) not in busts]


def _busts(hands: set[str], *, bare_too: bool) -> set[str]:
    numbers = set(map(_number, hands)) - {0}
    pairs_by_total = len(numbers) >= _TELLING and _all_even(numbers)
    has_pair_of_twos = pairs_by_total or (33 in numbers and 23 not in numbers)
    bare_busts = bare_too and not has_pair_of_twos
    return {
        hand for hand in hands if row_labels.bust_total(hand) and (bare_busts or not _number(hand))
    }


def _number(hand: str) -> int:
    """The number, if the label is nothing else; otherwise 0."""
    match = re.fullmatch(r"([0-9]{1,4})(\.0)?", hand)
    return int(match[1]) if match else 0


def with_rows(
    cells: Sequence[LabelledCell], notes: list[str]
) -> Iterator[tuple[LabelledCell, Label, list[Row]]]:
    """Each cell, with its label and the rows that the label means in its block."""
    blocks: dict[tuple[str, str], list[LabelledCell]] = defaultdict(list)
    for cell in cells:
        blocks[cell.block, "" if cell.state else cell.action].append(cell)
    labels_of = {key: _labels(block, notes) for key, block in blocks.items()}
    titled_kind = {key: block[0].kind for key, block in blocks.items()}
    stated = {label.kind or titled_kind[key] for key in blocks for label in labels_of[key].values()}
    has_hard = "hard" in stated or any(map(_runs_across_twelve, labels_of.values()))
    may_be_soft = has_hard and "soft" not in stated
    with_low_hard = [key for key in blocks if _has_low_hard(titled_kind[key], labels_of[key])]
    for key, block in blocks.items():
        (_, action), written, first = key, labels_of[key], block[0]
        may_be_hard = not any(other != key and other[1] == action for other in with_low_hard)
        kind = first.kind or _kind_by_range(
            block, written, notes, may_be_soft=may_be_soft, may_be_hard=may_be_hard
        )
        meant = _as_meant(block, written, kind, notes)
        guess = (
            f"it took the bare numbers from {first.where} on for {kind or 'hard'} rows (to name "
            "them, title the block Hard, Soft or Pairs, or write hard 16, soft 18 and 8,8)"
        )
        could_be_soft = "soft" not in stated and min(_bare_values(written), default=0) >= 12
        in_doubt = not first.kind and (kind or (could_be_soft and not first.in_records))
        for cell in block:
            label = meant[cell.hand]
            is_guess = in_doubt and not written[cell.hand].kind
            yield (cell.guessing(guess) if is_guess else cell), label, label.rows(kind)


def _runs_across_twelve(written: _Labels) -> bool:
    values = _bare_values(written)
    return bool(values) and min(values) < 12 <= max(values)


def _has_low_hard(kind: Kind | None, written: _Labels) -> bool:
    """Whether a block surely gives hard totals below 12."""
    if not kind and any(value > 11 and value % 2 for value in _bare_values(written)):
        kind = "hard"
    return any(
        (label.kind or kind) == "hard" and min(label.values, default=12) < 12
        for label in written.values()
    )


def _labels(block: list[LabelledCell], notes: list[str]) -> _Labels:
    written = {}
    for hand, cell in {cell.hand: cell for cell in block}.items():
        if (label := row_labels.label(hand)) is None:
            raise InputError(f"{cell.where}: unknown hand {quote(hand)}; write 16, A7 or 8,8")
        if (typed := row_labels.undated(hand)) != hand:
            notes.append(f"{quote(hand)} is {typed}, which a spreadsheet made a date")
        written[hand] = label
    return written


def _bare_values(written: _Labels) -> list[int]:
    return [value for label in written.values() if not label.kind for value in label.values]


def _all_even(numbers: Iterable[int]) -> bool:
    return all(number % 2 == 0 for number in numbers)


def _any_split(cells: list[LabelledCell]) -> bool:
    return any(
        cell.action == "split" or "split" in (labels.play(cell.text) or ()) for cell in cells
    )


def _kind_by_range(
    block: list[LabelledCell],
    written: _Labels,
    notes: list[str],
    *,
    may_be_soft: bool,
    may_be_hard: bool,
) -> Kind | None:
    """Pairs run by even totals or up to 11, as low hard totals do too. Soft totals start at 12."""
    values = _bare_values(written)
    if len(values) < _TELLING:
        return None
    if _all_even(values):
        kind = "pair"
    elif max(values) <= 11:
        splits = _any_split([cell for cell in block if not written[cell.hand].kind])
        has_aces = ACE in values or any(text.upper() == "A" for text in written)
        kind = "pair" if splits or has_aces or not may_be_hard else "hard"
    elif min(values) >= 12 and may_be_soft:
        kind = "soft"
    else:
        return None
    notes.append(f"the untitled block from {block[0].where} is {kind} rows")
    return kind


def _as_meant(
    block: list[LabelledCell], written: _Labels, kind: Kind | None, notes: list[str]
) -> _Labels:
    """Pairs may be named by their totals, and soft hands by the ace's partner."""

    def single_values(base: str) -> dict[str, int]:
        return {
            text: label.values[0]
            for text, label in written.items()
            if (label.kind or kind) == base and len(label.values) == 1
        }

    def relabelled(base: str, values: dict[str, int]) -> _Labels:
        return {
            text: written[text]._replace(kind=base, values=range(value, value + 1))
            for text, value in values.items()
        }

    pairs, softs, meant = single_values("pair"), single_values("soft"), dict(written)
    totals = {text: value for text, value in pairs.items() if value != ACE}  # 22 reads as 2
    if totals and max(totals.values()) > 11 and _all_even(totals.values()):
        meant |= relabelled("pair", {text: value // 2 for text, value in totals.items()})
        notes.append("pairs are named by their totals, and aces by 2 or 22")
    low_softs = {text: value for text, value in softs.items() if value <= 11}
    if _any_split([cell for cell in block if cell.hand in low_softs and not cell.action]):
        meant |= relabelled("pair", low_softs)
        notes.append(f"rows such as {next(iter(low_softs))} are pairs, as they split")
    elif low_softs == softs and len(softs) >= _TELLING:
        meant |= relabelled("soft", {text: value + 11 for text, value in softs.items()})
        notes.append("soft hands are named by the ace's partner")
    return meant
