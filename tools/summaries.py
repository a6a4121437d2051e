"""Reading the one-line descriptions in docstrings."""

import inspect
import re


def summary(thing):
    """The first paragraph of its docstring. Having none is an error."""
    return " ".join(inspect.cleandoc(thing.__doc__).split("\n\n")[0].split())


def attributes(kind):
    """What the docstrings of a class and its bases list under `Attributes:`."""
    listed = {}
    for base in reversed(kind.__mro__):
        section = inspect.cleandoc(base.__doc__ or "").partition("\nAttributes:\n")[2]
        for name, text in re.findall(r"(?m)^    (\w+): (.*(?:\n        .*)*)", section):
            listed[name] = " ".join(text.split())
    return listed
