"""JSON, mappings and arrays: the keys on the way to a value are its labels."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from bjcalc.errors import AmbiguousError, InputError
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.hand import BLACKJACK
from bjcalc.numeric import Array
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import Labelled, is_number
from bjcalc.readers.tables.sheets import Sheet, lines_of

_MOST_LEAVES, _SAMPLE, _DEEPEST = 150_000, 1000, 8
_FILLER = re.compile(r"(?i)(best_?)?(action|play|move|ev|value|q)s?")
_STATE = re.compile(r"(?i)(?:^|\W)(\d+)\W+(\d+|[at])\W+(true|false|[01])\W*$")
_AGAINST = re.compile(r"(?i)(.+?)[\W_]*(?:vs?|against)[\W_]*(?:dealer[\W_]*)?(\d+|[atjqk]|ace|ten)")
_LAST_WORD = re.compile(r"(.+?)[\W_]+([^\W_]+)\W*")
_FIRST_SUM = {10: 12, 18: 4}
"""By the length of an array's axis of sums. A longer axis starts at 0."""


class _Leaf(NamedTuple):
    path: tuple[str, ...]
    action: str
    text: str


def tree_cells(tree: object, notes: list[str]) -> tuple[list[Labelled], Sheet]:
    """Also, as a grid, any lists that hold a play for each upcard."""
    rows: list[list[object]] = []
    leaves = []
    for leaf in _leaves(tree, (), rows, notes):
        leaves.append(leaf)
        if len(leaves) > _MOST_LEAVES:
            raise InputError(f"over the limit of {_MOST_LEAVES:,} values")
    sample = leaves[:: len(leaves) // _SAMPLE + 1]
    read = max((_by_state, _hand_first, _dealer_first), key=lambda way: _fit(map(way, sample)))
    best = list(map(read, leaves)) if _fit(map(read, sample)) else [None] * len(leaves)
    lost = [
        leaf for leaf, cell in zip(leaves, best, strict=True) if not cell and len(leaf.path) > 1
    ]
    if lost and any(best):
        notes.append(f"{len(lost):,} of its entries are not read, such as {'/'.join(lost[0].path)}")
    cells = [cell._replace(line=n) for n, cell in enumerate(filter(None, best), 1) if _arises(cell)]
    return cells, Sheet("", lines_of(rows))


def _fit(cells: Iterable[Labelled | None]) -> int:
    """A hand's total may also pass for a dealer's two cards, so an upcard counts for more."""
    return sum(1 + bool(labels.upcard(cell.up)) for cell in cells if cell)


def _leaves(
    tree: object, path: tuple[str, ...], rows: list[list[object]], notes: list[str]
) -> Iterator[_Leaf]:
    if len(path) > _DEEPEST:
        return
    if isinstance(tree, Mapping):
        for key, branch in tree.items():
            yield from _leaves(branch, (*path, labels.without_numpy(str(key))[:100]), rows, notes)
    elif not isinstance(tree, list | tuple | np.ndarray):
        yield _leaf(path, "" if tree is None else str(tree))
    elif (array := _as_array(tree)) is not None:
        yield from _array_leaves(array, notes)
    elif len(tree) and all(isinstance(row, list) for row in tree):
        rows += [path[-1:], *tree] if path else tree  # type: ignore[list-item]
    elif len(tree) >= len(RANKS):
        rows += [[labels.kind_in(path[:-1]), *path[-1:], *tree]]
    elif any(is_number(str(value)) for value in tree):
        yield from (_Leaf(path, str(n), str(value)) for n, value in enumerate(tree))
    else:
        yield _leaf(path, "/".join(map(str, tree)))


def _leaf(path: tuple[str, ...], text: str) -> _Leaf:
    path = tuple(key for key in path if not _FILLER.fullmatch(key))
    named = [key for key in path if labels.action(key) and len(key) > 1] if is_number(text) else []
    named = named or [key for key in path[-1:] if labels.action(key) and is_number(text)]
    return _Leaf(tuple(key for key in path if key not in named[-1:]), "".join(named[-1:]), text)


def _by_state(leaf: _Leaf) -> Labelled | None:
    """The action's number may be one more key, or the fourth part of one."""
    joined = " ".join(leaf.path).replace("_", " ")
    action = leaf.action
    if not action and len(re.findall(r"(?i)\b(?:\d+|[at]|true|false)\b", joined)) == 4:
        joined, action = re.sub(r"\d+\W*$", "", joined), re.findall(r"\w+", joined)[-1]
    if not (state := _STATE.search(joined)):
        return None
    kind = "soft" if labels.truth(state[3]) else "hard"
    cell = Labelled("/".join(leaf.path), 0, kind, kind, state[1], state[2], action, leaf.text)
    return cell._replace(state=True)


def _hand_first(leaf: _Leaf) -> Labelled | None:
    if cell := _cell(leaf, *_two_keys(leaf)):
        return cell
    last = "".join(leaf.path[-1:])
    both = _AGAINST.fullmatch(last) or _LAST_WORD.fullmatch(last)
    return both and _cell(leaf, re.sub(r"[()'\"\[\]]", "", both[1]), both[2])


def _dealer_first(leaf: _Leaf) -> Labelled | None:
    return _cell(leaf, *_two_keys(leaf)[::-1])


def _two_keys(leaf: _Leaf) -> list[str]:
    return ["", "", *(key for key in leaf.path if not labels.section(key))][-2:]


def _cell(leaf: _Leaf, hand: str, up: str) -> Labelled | None:
    shown = labels.upcard(up) or labels.two_cards(up) or labels.number_of_cards(up)
    if not (shown and labels.names_a_hand(hand)):
        return None
    kind, action = labels.kind_in(leaf.path), leaf.action
    if any(map(labels.names_surrenders, leaf.path)):
        action = "surrender"
    above = [key for key in leaf.path[:-1] if key not in (hand, up)]
    return Labelled("/".join(leaf.path), 0, str(above), kind, hand, up, action, leaf.text)


def _arises(cell: Labelled) -> bool:
    """Tables of states have room for busts, and for sums and upcards that no cards make."""
    lowest = 12 if cell.kind == "soft" else 4
    return not cell.state or (lowest <= int(cell.hand) <= BLACKJACK and cell.up != "0")


def _as_array(tree: Any) -> Array | None:
    try:
        array = np.asarray(tree, float)
    except (ValueError, TypeError, OverflowError):
        return None
    return array if array.ndim > 2 else None


def _array_leaves(array: Array, notes: list[str]) -> Iterator[_Leaf]:
    """By [sum, upcard, usable ace], and by action if it holds values."""
    sums, ups, aces, *actions = array.shape
    if not (
        (sums in _FIRST_SUM or BLACKJACK < sums <= 40) and ups in (10, 11, 12) and aces == 2
    ) or actions not in ([], [2], [3], [4], [5]):
        raise AmbiguousError(
            f"an array of shape {array.shape} does not say what its axes are; give it the shape "
            "(32, 11, 2), by sum, upcard and usable ace, with one more axis for a Q-table"
        )
    first_sum, first_up = _FIRST_SUM.get(sums, 0), int(ups == len(RANKS))
    notes.append(
        f"the array is by sum (from {first_sum}), upcard (from {first_up}, with the ace as "
        f"{11 if ups == 12 else 1}) and usable ace"
    )
    for (total, up, ace, *action), value in np.ndenumerate(array):
        if ups < 12 or up != 1:
            path = (str(total + first_sum), card_name(up + first_up), str(ace))
            text = repr(float(value)) if action else f"{value:g}"
            yield _Leaf(path, "".join(map(str, action)), text)
