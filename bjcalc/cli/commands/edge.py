"""The command `edge`."""

import bjcalc
from bjcalc.cli.options import Exact, Penetration, Samples, Seed, Verify, command
from bjcalc.errors import InputError
from bjcalc.game.charts.chart import Chart
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.blocks import Report
from bjcalc.render.reports.value_reports import edge_report, verification_report


@command
def edge(
    game: Game,
    shoe: Shoe,
    strategy: Chart | str | None,
    splits: Splits,
    exact: Exact = False,
    verify: Verify = False,
    penetration: Penetration = None,
    samples: Samples = None,
    seed: Seed = 0,
) -> Report:
    """The house edge and the return to player.

    Examples:
      bjcalc edge
      bjcalc edge --rules "2D H17 DAS" --exact
      bjcalc edge --strategy my-chart.csv --penetration 75%
    """
    rules = game.rules
    if penetration is not None:
        from bjcalc.render.reports.cut_card_report import cut_card_report

        if exact or verify:
            raise InputError(
                "the edge at a penetration is sampled, so it has no --exact or --verify"
            )
        return cut_card_report(
            bjcalc.cut_card_edge(
                rules,
                penetration=penetration,
                strategy=strategy or "basic",
                shoe=shoe,
                samples=samples,
                seed=seed,
            )
        )
    result = bjcalc.house_edge(
        rules, strategy=strategy or "optimal", shoe=shoe, splits=splits, exact=exact
    )
    report = edge_report(result)
    return report.extended(verification_report(bjcalc.verify_edge(result))) if verify else report
