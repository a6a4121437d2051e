"""Rules that the other rules leave without effect."""

from bjcalc.game.rules.registry import Spec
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
        without("a blackjack that shows after play, as in ENHC", "doubles_returned")
    return needs
