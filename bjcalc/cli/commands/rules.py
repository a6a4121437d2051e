"""The command `rules`."""

from bjcalc.cli.options import command
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import DEFAULT_RULES
from bjcalc.render.blocks import Report
from bjcalc.render.reports.rules_report import rules_report


@command
def rules(game: Game) -> Report:
    """A game in plain words; without one, also the presets, the shorthand and the keys.

    Examples:
      bjcalc rules
      bjcalc rules --rules spanish-21
      bjcalc rules --rules "european 8D ES10"
    """
    return rules_report(game, with_lists=game.rules == DEFAULT_RULES)
