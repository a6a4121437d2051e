"""The reference is current, and leaves nothing out."""

import dataclasses
import inspect

import pytest

import bjcalc
from tools import reference
from tools.summaries import attributes

INTERNAL = {"Sweep": {"rows", "value", "as_stored"}}
CLASSES = [name for name in bjcalc.__all__ if inspect.isclass(getattr(bjcalc, name))]


def test_help_explains_every_field():
    for name in CLASSES:
        kind = getattr(bjcalc, name)
        declared = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
        fields = {*(field.name for field in declared), *getattr(kind, "_fields", ())}
        public = {field for field in fields if field[0] != "_"} - INTERNAL.get(name, set())
        assert public == set(attributes(kind)), name


def test_every_flag_has_its_line():
    options = [option for _, command in reference.commands() for option in command.params]
    assert [option.name for option in options if not option.help] == []


@pytest.mark.slow
def test_the_pages_are_current():
    for name, text in reference.pages().items():
        assert (reference.FOLDER / name).read_text("utf-8") == text, "run `make reference`"
