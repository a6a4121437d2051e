"""The command `deals`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import command, note_assumed, option, output_option, write_output
from bjcalc.cli.streams import show
from bjcalc.game.rules.game import Game
from bjcalc.render.backends.output import require_output
from bjcalc.render.reports.rounds_report import deals_text


@command
def deals(
    game: Game,
    output: Annotated[Path | None, output_option(["jsonl"])] = None,
    order: Annotated[
        str, option("--order", metavar="PDPD", help="Who gets the first cards: PPDD, DPDP, PDP...")
    ] = "PDPD",
    splits_together: Annotated[
        bool, option("--splits-together", help="Deal to both split hands at once.")
    ] = False,
) -> None:
    """Stacked rounds that reach every rule and corner, to test an engine with.

    Examples:
      bjcalc deals --rules "6D H17 DAS" -o deals.jsonl
      bjcalc deals --order PPDD --splits-together
    """
    if output:
        require_output(output, ["jsonl", "ndjson"])
    note_assumed(game.rules)
    text = deals_text(bjcalc.deals(game.rules, order=order, splits_together=splits_together))
    if output:
        write_output(output, text)
    else:
        show(text.rstrip())
