"""How a function becomes a command: the options that it shares, `--json`, and `-o`."""

import inspect
import os
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from bjcalc.cli.game_options import GAME_OPTIONS
from bjcalc.cli.options import option
from bjcalc.cli.streams import note
from bjcalc.errors import InputError, quote
from bjcalc.render.report import PICTURES, Report

Options = dict[str, Any]
Callback = Callable[..., "Printout | None"]
_Json = Annotated[bool, option("--json", help="Print one JSON object.")]


class Printout(NamedTuple):
    """What a command leaves for its caller to print or to send."""

    report: Report
    as_json: bool


def command(
    *,
    writes: Sequence[str] = (),
    also_writes: Sequence[str] = (),
    prints_too: bool = False,
    json: bool = True,
) -> Callable[[Callable[..., Report | None]], Callback]:
    """Make a command of a function that returns a report, or None if it needs no printing.

    A parameter named in `GAME_OPTIONS` stands for that function's options, and gets its result.
    With `writes`, the command takes `-o` and saves the report; `also_writes` are extensions that
    its help leaves out. A saved report is printed only with `prints_too` or `--json`. The function
    gets `output` and `json` if it has parameters of those names.
    """

    def declare(function: Callable[..., Report | None]) -> Callback:
        wanted = inspect.signature(function).parameters
        groups = {
            name: inspect.signature(read).parameters
            for name, read in GAME_OPTIONS.items()
            if name in wanted or (name == "tables" and "strategy" in wanted)
        }

        @wraps(function)
        def run(**options: Any) -> Printout | None:
            output, as_json = options.get("output"), options.get("json", False)
            _protect_inputs(options)
            for name, group in groups.items():
                options[name] = GAME_OPTIONS[name](**{key: options.get(key) for key in group})
            _note_idle_splits(options)
            if output:
                from bjcalc.render.backends.output import require_output

                require_output(output, [*writes, *also_writes])
            report = function(**{name: options[name] for name in wanted})
            if report is None:
                return None
            for remark in report.notes:
                note(remark)
            if output:
                _save(report, output)
            return Printout(report, as_json) if as_json or prints_too or not output else None

        parameters = {name: p for name, p in wanted.items() if name not in [*groups, "json"]}
        if writes:
            parameters["output"] = _output_parameter(writes)
        for group in groups.values():
            parameters |= {name: p for name, p in group.items() if p.default is not p.empty}
        if json:
            parameters["json"] = _parameter("json", _Json, default=False)
        keywords = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters.values()]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in keywords}
        return run

    return declare


def _parameter(name: str, annotation: Any, default: object) -> inspect.Parameter:
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, default=default, annotation=annotation)


def _output_parameter(extensions: Sequence[str]) -> inspect.Parameter:
    flag = option("--output", "-o", metavar="FILE", help=f"Write a file: {', '.join(extensions)}.")
    return _parameter("output", Annotated[Path | None, flag], default=None)


def _note_idle_splits(options: Options) -> None:
    strategy = options.get("strategy") or " ".join(options.get("strategy_names") or ())
    deals_by_a_chart = "strategy" in options and options.get("penetration") is not None
    has_chart = deals_by_a_chart or strategy not in ("", "optimal")
    if has_chart and options.get("splits", "cdp1") != "cdp1":
        note("--splits has no effect with a chart, which split hands follow too")


def _protect_inputs(options: Options) -> None:
    """Refuse an output that any other option names too, by whatever path or link."""
    output = options.get("output")
    if output is None or not os.path.exists(output):
        return
    for name, value in options.items():
        for path in value if isinstance(value, list | tuple) else [value]:
            is_input = name != "output" and isinstance(path, str | Path) and os.path.exists(path)
            if is_input and os.path.samefile(path, output):
                raise InputError(f"{output}: the command reads this file; write to another")


def _save(report: Report, path: Path) -> None:
    report.save(path)
    note(f"wrote {path}")
    if path.suffix.lower()[1:] in PICTURES:
        note_missing_letters(str(report))


def note_missing_letters(text: str) -> None:
    from bjcalc.render.backends.fonts import missing_letters

    if missing := missing_letters(text):
        note(f"the font lacks {quote(missing)}, so boxes stand in; an HTML file shows any letter")
