"""Where a document came from: the version, the day, the files, and the command that makes it."""

import os
import shlex
import time
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import bjcalc
from bjcalc.errors import InputError, quote
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import differences
from bjcalc.game.shoe import Shoe, before_seen
from bjcalc.game.source_file import SourceFile
from bjcalc.render.blocks import Block, Text
from bjcalc.render.words import short_string

Options = Iterable[tuple[str, str]]


def origin_data(game: Game, files: Iterable[SourceFile | None], command: str) -> dict[str, Any]:
    return {
        "version": bjcalc.__version__,
        "date": _today(),
        "rules": str(game.rules),
        "files": {file.path: file.sha256 for file in (game.file, *files) if file},
        "command": command,
    }


def origin_blocks(origin: Mapping[str, Any]) -> list[Block]:
    blocks: list[Block] = [
        Text("Reproducing this report", "heading"),
        Text(f"Computed by bjcalc {origin['version']} on {origin['date']} (UTC), for these rules:"),
        Text(origin["rules"], "code"),
    ]
    for path, digest in origin["files"].items():
        blocks += [Text(f"The SHA-256 of {path}:"), Text(digest, "code")]
    if not origin["command"]:
        return [*blocks, Text("It has a side bet from Python, so no command makes it again.")]
    return [*blocks, Text("This command makes it again:"), Text(origin["command"], "code")]


def command_for(name: str, game: Game, shoe: Shoe, options: Options) -> str:
    """Options with no value are left out."""
    whole = before_seen(shoe)
    every_option = [
        ("--rules", _rules_option(game)),
        ("--name", game.name),
        ("--shoe", "" if whole == Shoe.of(game.rules) else str(whole)),
        ("--seen", " ".join(map(str, shoe.seen))),
        *options,
    ]
    return shlex.join(
        ["bjcalc", name, *(word for pair in every_option if pair[1] for word in pair)]
    )


def _rules_option(game: Game) -> str:
    """The file and its amendments, if it can be named so."""
    rules, in_file = game.rules, game.rules_in_file
    if not (game.file and in_file and game.file.path.lower().endswith(".toml")):
        return short_string(rules)
    return " ".join(
        [game.file.path, *(rules.word(name).text for name in differences(in_file, rules))]
    )


def _today() -> str:
    """`SOURCE_DATE_EPOCH` fixes the day, so that a document can be made again byte for byte."""
    seconds = os.environ.get("SOURCE_DATE_EPOCH") or time.time()
    try:
        return datetime.fromtimestamp(int(seconds), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"SOURCE_DATE_EPOCH is seconds since 1970, not {quote(seconds)}") from None
