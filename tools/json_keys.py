"""The keys of each command's JSON. The commands are run, and every key must have a line.

A key's line is that of the field with its name, unless json_keys.toml gives another.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import tomllib
from functools import cache
from pathlib import Path

import bjcalc
from tools.summaries import attributes, summary

ROOT = Path(__file__).parent.parent
SPEC = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
"""For each command: lines to `run`; the classes that its objects take their keys `from`, by path;
the lines of other `keys`; and the objects whose keys are data, and not names (`maps`)."""
EVERYWHERE = SPEC.pop("everywhere")


@cache
def _printed(line):
    words = shlex.split(line.format(root=ROOT, python=sys.executable))
    with tempfile.TemporaryDirectory() as folder:
        ran = subprocess.run(
            [sys.executable, "-m", "bjcalc", *words], cwd=folder, capture_output=True
        )
    assert ran.stdout, (line, ran.stderr)
    return json.JSONDecoder().raw_decode(ran.stdout.decode())[0]  # `deals` prints one to a line


def _paths(value, spec, path=""):
    """Each key in the value, after those of the objects that hold it."""
    if isinstance(value, list):
        for item in value:
            yield from _paths(item, spec, path)
    elif isinstance(value, dict) and path in spec.get("maps", ()):
        yield from _paths(list(value.values()), spec, f"{path}.*")
    elif isinstance(value, dict) and _has_fields(path, spec):
        for key, item in value.items():
            yield (inner := f"{path}.{key}".lstrip("."))
            yield from _paths(item, spec, inner)


def _has_fields(path, spec):
    """Any other object is a mapping of figures, which its own line describes."""
    return not path or path in spec["from"] or any(k.startswith(f"{path}.") for k in spec["keys"])


def _line(path, spec):
    parent, _, key = path.rpartition(".")
    if path in spec["keys"]:
        return spec["keys"][path]
    for kind in (getattr(bjcalc, name) for name in spec["from"].get(parent, "").split()):
        if key in attributes(kind) or hasattr(kind, key):
            return (attributes(kind).get(key) or summary(getattr(kind, key))).replace(
                "None", "null"
            )
    raise LookupError(f"{spec['run'][0]}: no line for the key {path}; see json_keys.toml")


def json_page(table):
    parts = [
        "# JSON reference",
        "What `--json` prints. EVs are fractions of the initial bet, and chances run from 0 to 1. "
        "`a.b` is the key `b` of the object `a`, or of each object in the list `a`. `*` stands for "
        "any name. A key that does not apply is null or left out.",
        "## In most reports",
        table(["Key", "Meaning"], [[f"`{key}`", line] for key, line in EVERYWHERE.items()]),
    ]
    for name, spec in SPEC.items():
        found = (path for line in spec["run"] for path in _paths(_printed(line), spec))
        paths = [
            p
            for p in dict.fromkeys([*found, *spec["keys"]])
            if p not in EVERYWHERE or p in spec["keys"]
        ]
        if like := spec.get("like"):
            parts += [f"## {name}", f"The keys of `{like}`, and these."]
            known = {
                path for line in SPEC[like]["run"] for path in _paths(_printed(line), SPEC[like])
            }
            paths = [path for path in paths if path not in known]
        else:
            parts.append(f"## {name}")
        parts.append(table(["Key", "Meaning"], [[f"`{p}`", _line(p, spec)] for p in paths]))
    return parts
