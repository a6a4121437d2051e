"""A property test draws the same examples whichever tests ran before it."""

import importlib

from hypothesis import given, settings
from hypothesis import strategies as st


def seeds_drawn():
    drawn = []

    @settings(max_examples=200)
    @given(st.integers(0, 10**9))
    def draw(seed):
        drawn.append(seed)

    draw()
    return drawn


def test_loading_a_module_changes_no_example(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("source")
    (folder / "many_numbers.py").write_text(f"NUMBERS = {list(range(1001, 10**6, 997))}")
    monkeypatch.syspath_prepend(folder)
    before = seeds_drawn()
    importlib.import_module("many_numbers")
    assert seeds_drawn() == before
