"""The command `audit`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import command, option, output_option, write_output
from bjcalc.cli.streams import note
from bjcalc.game.game import Game
from bjcalc.game.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.audit import EXTENSIONS, audit_file, audit_report
from bjcalc.render.output import require_output
from bjcalc.render.report import Report


@command
def audit(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    rtp: Annotated[
        str | None, option("--rtp", metavar="RTP", help="The stated figure: 99.59% or 0.9959.")
    ] = None,
    open: Annotated[
        str | None,
        option("--open", metavar="RULES", help="Unstated rules, in place of the file's: das,peek."),
    ] = None,
    output: Annotated[Path | None, output_option(EXTENSIONS)] = None,
) -> Report:
    """Check a stated RTP, at the precision stated. Exits 1 if it fits nothing.

    Examples:
      bjcalc audit
      bjcalc audit --rules "6D H17 DAS" --rtp 99.47 --open surrender -o audit.html
    """
    extension = require_output(output, EXTENSIONS) if output else ""
    if rtp is None and game.stated_rtp and not game.name:
        note(f"assuming the stated RTP of the preset or file, {game.stated_rtp:%}; see --rtp")
    result = bjcalc.audit(game, rtp=rtp, open=open, shoe=shoe, splits=splits, evidence=bool(output))
    if output:
        write_output(output, audit_file(result, extension))
    return audit_report(result)
