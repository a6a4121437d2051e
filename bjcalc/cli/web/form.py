"""What the page needs to offer a game's rules and cards."""

from contextlib import suppress
from typing import Any

from bjcalc.analysis.at_table.seat import KEYS
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS, TEN, card_name
from bjcalc.game.count_systems import SYSTEMS
from bjcalc.game.moves import RAISES, actions_of
from bjcalc.game.round import SWITCH_STEPS
from bjcalc.game.rules.game import Game, preset
from bjcalc.game.rules.idle_rules import never_doubles
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES
from bjcalc.game.rules.rule import Rule, Word
from bjcalc.game.rules.rules import Rules
from bjcalc.game.rules.rules_files import preset_names
from bjcalc.render.words import pays_in_words, rules_in_words

_USUAL_CHARLIES = (5, 6, 7, None)


def game_form(game: Game, shorthand: str) -> dict[str, Any]:
    rules, names = game.rules, preset_names()
    base = next((word for word in shorthand.lower().split() if word in names), "")
    base = base or next((name for name in names if preset(name).rules == rules), "")
    faces = [
        face
        for rank in RANKS
        for face in rules.deck.faces_of(rank)[: None if rules.sees_cards else 1]
    ]
    return {
        "presets": {name: preset(name).name for name in names},
        "preset": base,
        "string": str(rules),
        "amended": not base or preset(base).rules != rules,
        "words": rules_in_words(rules),
        "pays": pays_in_words(rules),
        "faces": [
            card_name(TEN) if face in "JQK" and not rules.sees_cards else face for face in faces
        ],
        "suits": rules.paytable.sees_suits,
        "infinite": rules.decks == float("inf"),
        "choices": _table_choices(rules),
        "keys": KEYS,
        "systems": list(SYSTEMS),
        "rules": [
            {
                "name": name,
                "classic": name in CLASSIC_RULES,
                "choices": choices,
            }
            for name, rule in RULES.items()
            if len(choices := _choices(rules, rule, base)) > 1
        ],
    }


def _table_choices(rules: Rules) -> list[str]:
    """All that a round of this game may offer."""
    has = dict.fromkeys(actions_of(rules), True) | {
        "split": rules.max_hands > 1,
        "surrender": rules.surrender != "NS",
        **dict.fromkeys(RAISES if never_doubles(rules) else (), False),
        **dict.fromkeys(SWITCH_STEPS, rules.switch),
        **dict.fromkeys(("insure", "decline"), rules.dealer_shows == 1),
        "blackjack": rules.dealer_shows < 2 and any(map(rules.dealer.peeks, rules.dealer.showings)),
    }
    return [choice for choice in KEYS if has.get(choice)]


def _choices(rules: Rules, rule: Rule, base: str) -> list[dict[str, Any]]:
    """Each with the shorthand of the game that it makes."""
    in_force = rules.word(rule.name)
    words = [w for w in rule.usual if rule.name != "charlie" or w.value in _USUAL_CHARLIES]
    words += [rule.word(rule.example)] if rule.example else []
    words += [rule.word(rule.default), in_force] if rule.name not in ("pays", "forbid") else []
    games = {word: _shorthand(rules, word, base) for word in words}
    return [
        {"meaning": word.meaning, "chosen": word == in_force, "rules": shorthand}
        for word, shorthand in games.items()
        if word == in_force or _is_a_game(shorthand)
    ]


def _is_a_game(shorthand: str) -> bool:
    """Some changes conflict with a game's other rules, as 6:5 does with Spanish 21's payouts."""
    with suppress(InputError):
        return bool(Rules.parse(shorthand))
    return False


def _shorthand(rules: Rules, change: Word, base: str) -> str:
    words = [change if word.rule == change.rule else word for word in map(rules.word, RULES)]
    with suppress(InputError):
        usual = preset(base).rules
        return " ".join([base, *(word.text for word in words if word != usual.word(word.rule))])
    return " ".join(word.text for word in words if not word.unsaid)
