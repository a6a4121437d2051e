"""Rules in words, and the list of presets and shorthand."""

from bjcalc.game.game import PLAIN_RULES, Game, preset, preset_names
from bjcalc.game.rules import Rules
from bjcalc.game.words import RULE_NAMES, words_of
from bjcalc.render.report import Block, Report, Table, Text, sentence


def rules_in_words(rules: Rules) -> str:
    """The rules as a player would say them, without those that cannot come into play."""
    moot = {"das", "resplit_aces", "hit_split_aces"} if rules.max_hands == 1 else set()
    moot |= {"resplit_aces"} if rules.max_hands == 2 else set()
    moot |= {"das", "double_any_cards"} if rules.double == "ND" else set()
    said = (word.meaning for word in rules.words if not word.unsaid and word.rule not in moot)
    return sentence(" · ".join(said)).removesuffix(".")


def assumed_note(game: Game) -> str:
    """What was taken from the plain game, or nothing."""
    words = [
        word.text for word in game.rules.words if word.rule in game.assumed and not word.unsaid
    ]
    return f"assuming {' '.join(words)}" if words else ""


def rules_report(game: Game) -> Report:
    presets = {name: str(preset(name).rules) for name in preset_names()}
    words = {name: {word.text: word.meaning for word in words_of(name)} for name in RULE_NAMES}
    plain = {word.text for word in PLAIN_RULES.words if word.rule != "decks"}
    rows = [
        [name * (index == 0), text + "*" * (text in plain), meaning]
        for name in RULE_NAMES
        for index, (text, meaning) in enumerate(words[name].items())
    ]
    blocks: list[Block] = [
        Text(game.name or "The game in force", "heading"),
        Text(f"Rules: {game.rules}", "note"),
        Text(rules_in_words(game.rules)),
        Text("Presets (the first is the default game)", "heading"),
        Table(list(presets.items()), align="<"),
        Text("Shorthand", "heading"),
        Table(rows, ["rule", "word", "meaning"], "<"),
        Text("Decks run from 1D to 100D, a natural may pay any ratio, and SP2 to SP4 count hands."),
        Text(
            "Words amend a preset if one is named; else the plain game (*) if a deck count is; "
            "else the default game."
        ),
    ]
    return Report(blocks, {"rules": str(game.rules), "presets": presets, "words": words})
