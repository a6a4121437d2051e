"""JSON, mappings and arrays: the keys on the way to a value are its labels."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from bjcalc.errors import AmbiguousError, InputError
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.hand import BLACKJACK
from bjcalc.numeric import Array
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import LabelledCell, is_number
from bjcalc.readers.tables.sheets import Sheet, lines_of

_MOST_LEAVES = 150_000
_LEAVES_SAMPLED = 1000
_DEEPEST = 8
_FILLER = re.compile(r"(?i)(best_?)?(action|play|move|ev|value|q)s?")
_STATE = re.compile(r"(?i)(?:^|\W)(\d+)\W+(\d+|[at])\W+(true|false|[01])\W*$")
_AGAINST = re.compile(r"(?i)(.+?)[\W_]*(?:vs?|against)[\W_]*(?:dealer[\W_]*)?(\d+|[atjqk]|ace|ten)")
_LAST_WORD = re.compile(r"(.+?)[\W_]+([^\W_]+)\W*")
_FIRST_SUM = {10: 12, 18: 4}
"""The first sum on an array's axis of sums, by the axis's length. A longer axis starts at 0."""


class _Leaf(NamedTuple):
    """A value, with the keys that lead to it. A key that names its action is kept apart."""

    path: tuple[str, ...]
    action: str
    text: str


def tree_cells(tree: object, notes: list[str]) -> tuple[list[LabelledCell], Sheet]:
    """The tree's labelled values; and, as a grid, its lists that hold an entry for each upcard."""
    rows: list[list[object]] = []
    leaves = []
    for leaf in _leaves(tree, (), rows, notes):
        leaves.append(leaf)
        if len(leaves) > _MOST_LEAVES:
            raise InputError(f"over the limit of {_MOST_LEAVES:,} values")
    sample = leaves[:: len(leaves) // _LEAVES_SAMPLED + 1]
    read = max((_by_state, _hand_first, _dealer_first), key=lambda way: _fit(map(way, sample)))
    if not _fit(map(read, sample)):
        return [], Sheet("", lines_of(rows))
    cells: list[LabelledCell] = []
    unread = []
    for leaf in leaves:
        if cell := read(leaf):
            cells.append(cell._replace(line=len(cells) + 1))
        elif len(leaf.path) > 1:  # a value at the top is a setting, such as the rules
            unread.append("/".join(leaf.path))
    if unread:
        notes.append(f"{len(unread):,} of its entries are not read, such as {unread[0]}")
    return list(filter(_is_playable, cells)), Sheet("", lines_of(rows))


def _fit(cells: Iterable[LabelledCell | None]) -> int:
    """Score a way of reading keys. A total may pass for a dealer's two cards, so upcards win."""
    return sum(2 if labels.upcard(cell.up) else 1 for cell in cells if cell)


def _leaves(
    tree: object, path: tuple[str, ...], rows: list[list[object]], notes: list[str]
) -> Iterator[_Leaf]:
    """The values under `tree`. Lists that are a grid's rows are added to `rows` instead."""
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
    action = _action_key(path) if is_number(text) else ""
    if not action:
        return _Leaf(path, "", text)
    return _Leaf(tuple(key for key in path if key != action), action, text)


def _action_key(path: tuple[str, ...]) -> str:
    """The last key that names an action. One letter counts only at the end: `H` may mean hard."""
    words = [key for key in path if len(key) > 1 and labels.action(key)]
    if words:
        return words[-1]
    return path[-1] if path and labels.action(path[-1]) else ""


def _by_state(leaf: _Leaf) -> LabelledCell | None:
    """Read the keys as Gymnasium's (sum, upcard, usable ace), and any fourth number as action."""
    joined = " ".join(leaf.path).replace("_", " ")
    action = leaf.action
    if not action and len(re.findall(r"(?i)\b(?:\d+|[at]|true|false)\b", joined)) == 4:
        joined, action = re.sub(r"\d+\W*$", "", joined), re.findall(r"\w+", joined)[-1]
    if not (state := _STATE.search(joined)):
        return None
    total, up, usable_ace = state.groups()
    kind = "soft" if labels.truth(usable_ace) else "hard"
    return LabelledCell(
        where="/".join(leaf.path),
        line=0,
        block=kind,
        kind=kind,
        hand=total,
        up=up,
        action=action,
        text=leaf.text,
        state=True,
    )


def _hand_first(leaf: _Leaf) -> LabelledCell | None:
    """Read the hand and then the upcard, from two keys or from one such as `16 vs 10`."""
    if cell := _cell(leaf, *_two_keys(leaf)):
        return cell
    last = "".join(leaf.path[-1:])
    both = _AGAINST.fullmatch(last) or _LAST_WORD.fullmatch(last)
    return both and _cell(leaf, re.sub(r"[()'\"\[\]]", "", both[1]), both[2])


def _dealer_first(leaf: _Leaf) -> LabelledCell | None:
    up, hand = _two_keys(leaf)
    return _cell(leaf, hand, up)


def _two_keys(leaf: _Leaf) -> list[str]:
    """The last two keys that are not titles such as `soft`. A missing one is empty."""
    return ["", "", *(key for key in leaf.path if not labels.section(key))][-2:]


def _cell(leaf: _Leaf, hand: str, up: str) -> LabelledCell | None:
    if not (labels.names_a_column(up) and row_labels.names_a_hand(hand)):
        return None
    kind, action = labels.kind_in(leaf.path), leaf.action
    if any(map(labels.names_surrenders, leaf.path)):
        action = "surrender"
    above = [key for key in leaf.path[:-1] if key not in (hand, up)]
    return LabelledCell(
        where="/".join(leaf.path),
        line=0,
        block=str(above),
        kind=kind,
        hand=hand,
        up=up,
        action=action,
        text=leaf.text,
    )


def _is_playable(cell: LabelledCell) -> bool:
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
    """The axes are [sum, upcard, usable ace] for a policy. A Q-table has a fourth, the action."""
    sums, ups, aces, *actions = array.shape
    sums_fit = sums in _FIRST_SUM or BLACKJACK < sums <= 40
    actions_fit = actions in ([], [2], [3], [4], [5])
    if not (sums_fit and ups in (10, 11, 12) and aces == 2 and actions_fit):
        raise AmbiguousError(
            f"an array of shape {array.shape} does not say what its axes are; give it the shape "
            "(32, 11, 2), by sum, upcard and usable ace, with one more axis for a Q-table"
        )
    first_sum = _FIRST_SUM.get(sums, 0)
    first_up = 1 if ups == len(RANKS) else 0
    ace_index = 11 if ups == 12 else 1
    notes.append(
        f"the array is by sum (from {first_sum}), upcard (from {first_up}, with the ace as "
        f"{ace_index}) and usable ace"
    )
    for (total, up, ace, *action), value in np.ndenumerate(array):
        is_unused = ace_index == 11 and up == 1
        if not is_unused:
            path = (str(total + first_sum), card_name(up + first_up), str(ace))
            text = repr(float(value)) if action else f"{value:g}"
            yield _Leaf(path, "".join(map(str, action)), text)
