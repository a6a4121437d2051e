"""The commands `ev`, `dealer`, `edge` and `rules`."""

from typing import Annotated

import bjcalc
from bjcalc.cli.options import Exact, command, option
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE
from bjcalc.game.chart import Chart
from bjcalc.game.game import Game
from bjcalc.game.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import Report
from bjcalc.render.rules import rules_report
from bjcalc.render.side import insurance_report
from bjcalc.render.values import dealer_report, edge_report, hand_report, verification_report

Verify = Annotated[bool, option("--verify", help="Recompute with the slow, plain recursion.")]


@command
def ev(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    hand: Annotated[str, option("--hand", metavar="CARDS", help="Such as A7, T6 or '8 3 5'.")],
    up: Annotated[str, option("--up", metavar="CARD", help="The dealer's upcard.")],
    after_split: Annotated[
        bool, option("--after-split", help="One of two split hands; its first card was split.")
    ] = False,
    exact: Exact = False,
    verify: Verify = False,
) -> Report:
    """The value of each play for one hand.

    Examples:
      bjcalc ev --hand A7 --up 9
      bjcalc ev --hand 88 --up T --rules "6D H17 DAS" --exact
      bjcalc ev --hand T6 --up T --decks 1 --seen "5 5 4"
    """
    rules = game.rules
    values = bjcalc.solve_hand(
        rules, hand, up, after_split=after_split, shoe=shoe, splits=splits, exact=exact
    )
    report = hand_report(values, rules, shoe, splits)
    dealt = values.situation
    if dealt.up == ACE and len(dealt.cards) == 2 and not after_split:
        report = report.extended(insurance_report(bjcalc.insurance(shoe, dealt.cards)))
    if verify:
        check = bjcalc.verify_hand(rules, values, shoe=shoe, splits=splits)
        report = report.extended(verification_report(check))
    return report


@command
def dealer(
    game: Game,
    shoe: Shoe,
    up: Annotated[str | None, option("--up", metavar="CARD", help="Only this upcard.")] = None,
    after_peek: Annotated[
        bool, option("--after-peek", help="Given that the peek found no natural.")
    ] = False,
    exact: Exact = False,
) -> Report:
    """The chance of each way that the dealer's hand can end.

    Examples:
      bjcalc dealer
      bjcalc dealer --up A --after-peek --h17
    """
    return dealer_report(
        bjcalc.dealer_outcomes(game.rules, up=up, after_peek=after_peek, shoe=shoe, exact=exact)
    )


@command
def edge(
    game: Game,
    shoe: Shoe,
    strategy: Chart | str | None,
    splits: Splits,
    exact: Exact = False,
    verify: Verify = False,
    penetration: Annotated[
        str | None,
        option("--penetration", metavar="75%|CARDS", help="Deal to a cut card (sampled)."),
    ] = None,
    samples: Annotated[
        int | None, option("--samples", metavar="N", help="With a penetration: the shoes to deal.")
    ] = None,
    seed: Annotated[int, option("--seed", metavar="N", help="With a penetration: their seed.")] = 0,
) -> Report:
    """The house edge and the return to player.

    Examples:
      bjcalc edge
      bjcalc edge --rules "2D H17 DAS" --exact
      bjcalc edge --strategy my-chart.csv --penetration 75%
    """
    rules = game.rules
    if penetration is not None:
        from bjcalc.render.counting import cut_card_report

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


@command
def rules(game: Game) -> Report:
    """The presets and the shorthand, and a game's rules in words.

    Examples:
      bjcalc rules
      bjcalc rules --rules "european 8D ES10"
    """
    return rules_report(game)
