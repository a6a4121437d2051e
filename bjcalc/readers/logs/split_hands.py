"""Split hands that a log lists apart, and their cards in the order of play."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import Card, parse_faces
from bjcalc.game.round import SWITCH_STEPS, Step

Hands = tuple[tuple[Card, ...], ...]

LIST_MARKS = str.maketrans("[]()", "    ", "'\"")
_MAY_PART_HANDS = re.compile(r"""[\[(|/;'"]""")
_POINT_ZERO = re.compile(r"(?<=\d)\.0\b")
_IN_NUMPY = re.compile(r"np\.\w+\(([^()]*)\)")


def cards_in(text: str) -> tuple[Card, ...]:
    plain = _IN_NUMPY.sub(itemgetter(1), text).translate(LIST_MARKS)
    return tuple(parse_faces(_POINT_ZERO.sub("", plain)))


def split_hands(player: str, actions: tuple[Step, ...]) -> Hands:
    """The hands in `[[8, 3], [8, 9]]`, `["8 3", "8 9"]` or `8 3 | 8 9`. A flat list has none."""
    if not _MAY_PART_HANDS.search(player):
        return ()
    plain = _IN_NUMPY.sub(r"\1", player)
    is_nested = plain.count("[") + plain.count("(") > 2
    if is_nested:
        lists = re.findall(r"[\[(]([^\[\]()]*)[\])]", plain)
    else:
        lists = re.findall(r"""['"]([^'"]*)['"]""", plain)
    hands = tuple(map(cards_in, lists))
    if len(hands) > 1 and any(len(hand) > 1 for hand in hands):
        if not _are_split_hands(hands, actions):
            raise InputError(
                f"its hands {quote(player)} are listed apart, but are not a split pair's, with one "
                "more than there are splits; give one flat list"
            )
        return hands
    parts = tuple(map(cards_in, re.split(r"[|/;]|\]\W*\[", plain)))
    apart = len(parts) > 1 and all(len(part) > 1 for part in parts) and _begin_alike(parts)
    return parts if apart and _are_split_hands(parts, actions) else ()


def _are_split_hands(hands: Hands, actions: tuple[Step, ...]) -> bool:
    if not all(hands) or any(step in SWITCH_STEPS for step in actions):
        return False
    return actions.count("split") == len(hands) - 1 if actions else _begin_alike(hands)


def _begin_alike(hands: Hands) -> bool:
    return len({hand[0].rank for hand in hands}) == 1


def orders_of_play(hands: Hands) -> Iterator[tuple[Card, ...]]:
    """The cards as one list, for each way that the pair can have been resplit.

    In the first, every split comes before any hand is played.
    """
    for splits in _splits_by_hand(len(hands), len(hands) - 1):
        cards = [hands[0][0]]
        waiting: list[int] = []  # where in `cards` the pair cards that are set aside stand
        for number, (hand, count) in enumerate(zip(hands, splits, strict=True)):
            if number > 0:
                cards[waiting.pop()] = hand[0]
            waiting += range(len(cards), len(cards) + count)
            cards += [hand[0]] * count
            cards += hand[1:]
        yield tuple(cards)


def _splits_by_hand(hands: int, splits: int) -> Iterator[Sequence[int]]:
    """Each way to share the splits among the hands, such that a pair card waits for every hand."""
    if hands == 1:
        yield (0,)
        return
    for later in range(min(splits, hands - 2) + 1):
        for rest in _splits_by_hand(hands - 1, later):
            yield (splits - later, *rest)
