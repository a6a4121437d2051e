"""What the reports of all checks share: the verdict, long lists, and what was assumed."""

from collections.abc import Sequence

from bjcalc.render.blocks import Text

SHOWN = 10
"""How many entries of a long list are printed. JSON has them all."""


def verdict(agrees: bool, text: str) -> Text:
    return Text(f"Passes: {text}.", "good") if agrees else Text(f"Fails: {text}.", "bad")


def more(count: int) -> list[Text]:
    return [Text(f"And {count - SHOWN:,} more: see --json.", "note")] if count > SHOWN else []


def assumed(assumptions: Sequence[str]) -> list[Text]:
    listed = [Text(f"- {assumption}") for assumption in assumptions]
    return [Text("Assumed", "heading"), *listed] if listed else []
