"""The command `audit`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import (
    Name,
    Penetration,
    command,
    named,
    option,
    output_option,
    write_output,
)
from bjcalc.cli.streams import note
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.backends.documents import EXTENSIONS, document
from bjcalc.render.backends.output import require_output
from bjcalc.render.blocks import Report
from bjcalc.render.reports.audit_report import audit_report, signed_report


@command
def audit(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    rtp: Annotated[
        str | None, option("--rtp", metavar="RTP", help="The stated figure: 99.59% or 0.9959.")
    ] = None,
    edge: Annotated[
        str | None, option("--edge", metavar="EDGE", help="Or a stated house edge: 0.41%.")
    ] = None,
    basis: Annotated[
        str | None,
        option("--basis", metavar="WORDS", help="What it is for: initial or total; best or chart."),
    ] = None,
    penetration: Penetration = None,
    name: Name = None,
    open: Annotated[
        str | None,
        option("--open", metavar="RULES", help="Unstated rules, in place of the file's: das,peek."),
    ] = None,
    output: Annotated[Path | None, output_option(EXTENSIONS)] = None,
) -> Report:
    """Check a stated RTP, at the precision stated. Exits 1 if it fits nothing.

    Examples:
      bjcalc audit
      bjcalc audit --rules "6D H17 DAS" --edge 0.64% --basis chart --penetration 75%
      bjcalc audit --rules "6D H17 DAS" --rtp 99.47 --open surrender -o audit.html
    """
    extension = require_output(output, EXTENSIONS) if output else ""
    if rtp is None and edge is None and game.stated_rtp and not game.name:
        note(f"assuming the stated RTP of the preset or file, {game.stated_rtp:%}; see --rtp")
    result = bjcalc.audit(
        named(game, name),
        rtp=rtp,
        edge=edge,
        basis=basis,
        penetration=penetration,
        open=open,
        shoe=shoe,
        splits=splits,
        evidence=bool(output),
    )
    if output:
        signed = signed_report(result, extension)
        write_output(output, document(signed, extension), repr(signed.blocks))
    return audit_report(result)
