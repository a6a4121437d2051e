"""The command `deals`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import (
    command,
    output_option,
    write_output,
)
from bjcalc.cli.streams import show
from bjcalc.game.game import Game
from bjcalc.render.checks import (
    deals_text,
)
from bjcalc.render.output import require_output


@command
def deals(game: Game, output: Annotated[Path | None, output_option(["jsonl"])] = None) -> None:
    """Stacked rounds that reach every rule and corner, to test an engine with.

    Example:
      bjcalc deals --rules "6D H17 DAS" -o deals.jsonl
    """
    if output:
        require_output(output, ["jsonl", "ndjson"])
        write_output(output, deals_text(bjcalc.deals(game.rules)))
    else:
        show(deals_text(bjcalc.deals(game.rules)).rstrip())
