"""Rules and rows that are set, but that the other rules leave without effect."""

from collections.abc import Iterator

from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.rules.registry import RULES, Spec
from bjcalc.game.rules.row_reach import any_hands, settling_rows
from bjcalc.game.rules.rule_values import span


def never_doubles(rules: Spec) -> bool:
    return rules.double == "ND" and not span(rules.double_soft)


def idle_rules(rules: Spec) -> dict[str, str]:
    """Each rule that cannot come into play, whatever its value, with what it would need."""
    needs: dict[str, str] = {}

    def without(need: str, *names: str) -> None:
        needs.update(dict.fromkeys(names, need))

    if rules.max_hands <= 2:
        without("resplits, as in --max-hands 4", "resplit_aces")
    if rules.max_hands == 1:
        without("splits", "das", "hit_split_aces", "surrender_after_split", "free_split", "pairs")
    if never_doubles(rules):
        without("doubling", "das", "double_any_cards", "double_to", "max_doubles")
        without("doubling", "hit_after_double", "free_double")
    if rules.surrender == "NS":
        without("surrender, as in LS", "surrender_any_cards", "surrender_after_split")
    if not rules.switch:
        without("switch=true", "switched_natural")
    if rules.dealer_shows != 1:
        without("a single upcard", "peek", "doubles_returned")
    if rules.peek == "PEEK":
        without("a natural that shows after play, as in ENHC", "doubles_returned")
    return needs


def idle_notes(rules: Spec) -> Iterator[str]:
    """A note for each idle rule or row that the user probably expected to matter."""
    for name, need in idle_rules(rules).items():
        rule, value = RULES[name], getattr(rules, name)
        is_variant_rule = rule.format > 1
        if value != rule.default and (is_variant_rule or name in ("resplit_aces", "peek")):
            yield f"{rule.word(value).text} has no effect without {need}"
    if rules.pays:
        for row in _idle_rows(rules):
            yield f"pays, row {row + 1}: it has no effect, as these rules never meet it"


def _idle_rows(rules: Spec) -> list[int]:
    """The indices of the rows of `pays` that settle no hand which these rules can deal."""
    table, dealer = rules.paytable, rules.dealer

    def arises(hand: Hand) -> bool:
        return not (
            (hand.doubles and never_doubles(rules))
            or (hand.split_from and rules.max_hands == 1)
            or (rules.charlie and hand.size > rules.charlie)
        )

    endings = {
        ending
        for shown in (dealer.showings if table.sees_upcard else [()])
        for ending in (*dealer.endings(shown, table.dealer_longest), Ending.natural_under(shown))
    }
    settled_by = settling_rows(table, filter(arises, any_hands(table)), list(endings))
    return [row for row in range(len(rules.pays)) if row not in settled_by[row]]
