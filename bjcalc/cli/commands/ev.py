"""The command `ev`."""

from typing import Annotated

import bjcalc
from bjcalc.cli.options import Exact, Verify, command, option
from bjcalc.cli.streams import note
from bjcalc.game.cards import ACE
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.blocks import Report
from bjcalc.render.reports.value_reports import hand_report, insurance_report, verification_report


@command
def ev(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    hand: Annotated[str, option("--hand", metavar="CARDS", help="Such as A7, T6 or '8 3 5'.")],
    up: Annotated[
        str | None, option("--up", metavar="CARD", help="The upcard, or whatever the dealer shows.")
    ] = None,
    after_split: Annotated[
        bool, option("--after-split", help="One of two split hands; its first card was split.")
    ] = False,
    doubled: Annotated[
        bool, option("--doubled", help="It has doubled; give the double's card too.")
    ] = False,
    free: Annotated[bool, option("--free", help="A split hand on a free bet.")] = False,
    other: Annotated[
        str | None,
        option("--other", metavar="CARDS", help="In Switch, the other hand's two cards."),
    ] = None,
    exact: Exact = False,
    verify: Verify = False,
) -> Report:
    """The value of each play for one hand.

    Examples:
      bjcalc ev --hand A7 --up 9
      bjcalc ev --hand 88 --up T --rules "6D H17 DAS" --exact
      bjcalc ev --hand T6 --up T --decks 1 --seen "5 5 4"
      bjcalc ev --hand 7s8s --up 3 --rules spanish-21
      bjcalc ev --hand T6 --other 5T --up 9 --rules switch
    """
    rules = game.rules
    values = bjcalc.solve_hand(
        rules,
        hand,
        up,
        after_split=after_split,
        doubled=doubled,
        free=free,
        other=other,
        shoe=shoe,
        splits=splits,
        exact=exact,
    )
    if rules.switch and other is None:
        note("this is one hand on its own; add --other to see the other's cards, and the switch")
    report = hand_report(values)
    dealt = values.situation
    if dealt.up == ACE and len(dealt.cards) == 2 and not after_split:
        report = report.extended(
            insurance_report(bjcalc.insurance(shoe, dealt.cards + dealt.other))
        )
    if verify:
        check = bjcalc.verify_hand(rules, values, shoe=shoe, splits=splits)
        report = report.extended(verification_report(check))
    return report
