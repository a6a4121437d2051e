"""Notes on rules and rows that are set, but that the other rules leave without effect."""

from collections.abc import Iterator

from bjcalc.game.dealer import Ending
from bjcalc.game.forbid import Forbid
from bjcalc.game.hand import Hand
from bjcalc.game.moves import moves_before_forbid
from bjcalc.game.rules.forbid_rows import hands_named
from bjcalc.game.rules.idle_rules import idle_rules, never_doubles
from bjcalc.game.rules.registry import RULES
from bjcalc.game.rules.row_reach import any_hands, settling_rows
from bjcalc.game.rules.rules import Rules


def idle_notes(rules: Rules) -> Iterator[str]:
    """A note for each idle rule or row that the user probably expected to matter."""
    for name, need in idle_rules(rules).items():
        rule, value = RULES[name], getattr(rules, name)
        is_variant_rule = rule.format > 1
        if value != rule.default and (is_variant_rule or name in ("resplit_aces", "peek")):
            yield f"{rule.word(value).text} has no effect without {need}"
    if rules.pays:
        for row in _idle_rows(rules):
            yield f"pays, row {row + 1}: it has no effect, as these rules never meet it"
    for number, forbid in enumerate(rules.forbid, 1):
        if not _takes_a_move(rules, forbid):
            yield f"forbid, row {number}: it has no effect, as these rules never offer that move"


def _arises(rules: Rules, hand: Hand) -> bool:
    return not (
        (hand.doubles and never_doubles(rules))
        or (hand.split_from and rules.max_hands == 1)
        or (rules.charlie and hand.size > rules.charlie)
    )


def _takes_a_move(rules: Rules, row: Forbid) -> bool:
    return any(
        row.fits(hand, shown)
        and row.action in moves_before_forbid(rules, hand, shown, 2 if hand.split_from else 1)
        for hand in hands_named(row)
        if _arises(rules, hand)
        for shown in rules.dealer.showings
    )


def _idle_rows(rules: Rules) -> list[int]:
    """The indices of the rows of `pays` that settle no hand which these rules can deal."""
    table, dealer = rules.paytable, rules.dealer
    endings = {
        ending
        for shown in (dealer.showings if table.sees_upcard else [()])
        for ending in (*dealer.endings(shown, table.dealer_longest), Ending.natural_under(shown))
    }
    settled_by = settling_rows(
        table, (hand for hand in any_hands(table) if _arises(rules, hand)), list(endings)
    )
    return [row for row in range(len(rules.pays)) if row not in settled_by[row]]
