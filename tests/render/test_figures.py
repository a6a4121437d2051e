import pytest

from bjcalc.render.numerals import margin


@pytest.mark.parametrize(
    ("error", "shown"), [(0.0123, "± 1.23%"), (1e-6, "± 0.01%"), (0, "± 0.00%")]
)
def test_a_sampled_figure_never_looks_exact(error, shown):
    assert margin(error, 2, in_percent=True) == shown
