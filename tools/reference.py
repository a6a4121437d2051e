"""Writes docs/reference from the code: `python -m tools.reference`."""

import inspect
import re
from pathlib import Path

import bjcalc
from bjcalc.cli.app import command_line
from tools.json_keys import json_page
from tools.summaries import attributes, summary

FOLDER = Path(__file__).parent.parent / "docs/reference"
METHODS = {
    "Rules": "parse amend assumed words settings",
    "SideBetDefinition": "",
    "Sweep": "results",
}
"""The public methods and properties of these classes. Any other class has only public ones."""


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def _call(name, function):
    """Its name and arguments, without their types."""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty, default=p.empty)
        for p in signature.parameters.values()
        if p.name != "self"
    ]
    return f"`{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}`"


def members(kind):
    """Each public attribute, property and method of a class, with its line."""
    own = (n for base in kind.__mro__ if "bjcalc" in base.__module__ for n in vars(base))
    lines = {f"`{name}`": text for name, text in attributes(kind).items()}
    others = [name for name in own if name[0] != "_" and f"`{name}`" not in lines]
    for name in METHODS[kind.__name__].split() if kind.__name__ in METHODS else others:
        member = getattr(kind, name)
        lines[_call(name, member) if inspect.isfunction(member) else f"`{name}`"] = summary(member)
    return lines


def library_page():
    exported = {name: getattr(bjcalc, name) for name in sorted(bjcalc.__all__)}
    functions = [[_call(n, f), summary(f)] for n, f in exported.items() if inspect.isfunction(f)]
    parts = [
        "# Library reference",
        "All that `import bjcalc` promises. `help()` says more of each. EVs are fractions of the "
        "initial bet, and chances run from 0 to 1.",
        "## Functions",
        _table(["Call", "Gives"], functions),
        "## Classes",
    ]
    for name, kind in exported.items():
        if inspect.isclass(kind):
            parts += [f"### {name}", summary(kind)]
            parts += (
                [_table(["Name", "Meaning"], lines.items())] if (lines := members(kind)) else []
            )
    return parts


def commands(group=None, prefix=""):
    for name, command in (group or command_line("")).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield f"{prefix}{name}", command


def _flags(command):
    """Each as its names, its line, and whether it is one of those that name the game."""
    for option in command.params:
        names = ", ".join(f"`{name}`" for name in (*option.opts, *option.secondary_opts))
        if option.param_type_name == "argument":
            names = f"`{option.metavar}`"
        elif not option.is_flag and option.metavar:
            names += f" `{option.metavar}`"
        default = f" Default: {option.default}." if option.default not in (None, False, ()) else ""
        yield names, f"{option.help}{default}", option.rich_help_panel == "The game"


def commands_page():
    shared = [flag[:2] for flag in _flags(dict(commands())["ev"]) if flag[2]]
    parts = [
        "# Command reference",
        "`bjcalc --version` prints the version, and every command has `--help`.",
        "## The game",
        "Every command but `compare` takes these, though some take no `--shoe` or `--seen`.",
        _table(["Flag", "Meaning"], shared),
    ]
    for name, command in commands():
        own = [flag[:2] for flag in _flags(command) if not flag[2]]
        first = " ".join(re.split(r"\n\s*\n", command.help)[0].split())
        parts += [f"## {name}", first, _table(["Flag", "Meaning"], own)]
    return parts


def pages():
    """Each page's text, by its file's name."""
    written = {"library": library_page(), "commands": commands_page(), "json": json_page(_table)}
    note = "`make reference` writes this page from the code."
    return {f"{name}.md": "\n\n".join([*parts, note]) + "\n" for name, parts in written.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
