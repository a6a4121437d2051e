"""A game in plain words, and the list of presets, shorthand and keys."""

from bjcalc.game.rules.forbid_rows import CONDITIONS as FORBID_BY
from bjcalc.game.rules.game import Game, preset
from bjcalc.game.rules.pay_rows import CONDITIONS, conditions_in_words, result_in_words
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES
from bjcalc.game.rules.rule import Rule, Word
from bjcalc.game.rules.rule_values import listed
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.rules.rules_files import PLAIN, preset_names
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.report import Report, assumed_data, assumed_lines
from bjcalc.render.words import handle, named_game, words_in_force


def rules_report(game: Game | Rules, *, name: str | None = None) -> Report:
    """The default game comes with the lists of presets, shorthand and keys."""
    game = named_game(game, name)
    rules = game.rules
    blocks: list[Block] = [
        Text(game.name or handle(rules).title or "The game in force", "heading"),
        Text(f"Rules: {handle(rules).shorthand}", "note"),
        *assumed_lines(rules),
        Table([[word.text, word.meaning] for word in words_in_force(rules)], align="<"),
    ]
    pays = [
        [str(n), result_in_words(row), conditions_in_words(row)]
        for n, row in enumerate(rules.pays, 1)
    ]
    if pays:
        blocks += [
            Text("Special payouts (the first that applies):"),
            Table(pays, align="<"),
        ]
    if rules == DEFAULT_RULES:
        blocks += _lists()
    else:
        blocks.append(Text("`bjcalc rules` lists the presets, the shorthand and the keys.", "note"))
    data = {
        "rules": str(rules),
        "assumed": assumed_data(rules),
        "name": game.name,
        "meanings": [word.meaning for word in rules.words if not word.unsaid],
        "presets": {name: str(preset(name).rules) for name in preset_names()},
        "words": {
            name: {word.text: word.meaning for word in _words(rule)} for name, rule in RULES.items()
        },
    }
    return Report(blocks, data)


def _words(rule: Rule) -> list[Word]:
    examples = [rule.example] if rule.example else []
    return [rule.word(value) for value in (*(named.value for named in rule.values), *examples)]


def _lists() -> list[Block]:
    plain = {word.text for word in Rules(**PLAIN.settings).words if word.rule != "decks"}
    presets = []
    for name in preset_names():
        rules = preset(name).rules
        classic = [word.text for word in words_in_force(rules) if word.rule in CLASSIC_RULES]
        variant = f"{' '.join(classic)}, with {listed(rules.variant_rules or ['-'])}"
        presets.append([name, variant if rules.variant_rules else str(rules)])
    shorthand = [
        [name if index == 0 else "", word.text + ("*" if word.text in plain else ""), word.meaning]
        for name in CLASSIC_RULES
        for index, word in enumerate(_words(RULES[name]))
    ]
    keys = [
        [word.text, word.meaning]
        for name, rule in RULES.items()
        for word in _words(rule)
        if name not in CLASSIC_RULES and not word.unsaid
    ]
    return [
        Text("Presets (the first is the default game)", "heading"),
        Table(presets, align="<"),
        Text("Shorthand", "heading"),
        Table(shorthand, ["rule", "word", "meaning"], "<"),
        Text(
            "Decks run from 1D to 100D, a blackjack may pay any ratio, and SP2 to SP8 count hands."
        ),
        Text(
            "Words amend a preset if one is named; else the plain game (*) if a deck count is; "
            "else the default game."
        ),
        Text("Keys for variants, in a rules file or after the shorthand", "heading"),
        Table(keys, ["for example", "meaning"], "<"),
        Text(f"pays is a list of rows, each with any of {listed(CONDITIONS)}, and what it pays."),
        Text(f"forbid is a list of rows, each with an action and any of {listed(FORBID_BY)}."),
    ]
