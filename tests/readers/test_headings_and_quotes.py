"""What all kinds of table share: how headings are matched, and how quoted cells are cut."""

from io import StringIO

import pytest

from bjcalc import InputError, read_indices
from bjcalc.readers.charts.read_evs import read_evs
from bjcalc.readers.logs.read_rounds import read_rounds
from bjcalc.readers.read_shoes import read_shoes

LOG_HEADER = "player,dealer,net,note\n"


@pytest.mark.parametrize("spelling", ["DEALER_{}", "Dealer {}:", "dealer/{}?", '"Dealer\n{}"'])
def test_every_kind_of_table_ignores_the_same_marks_in_a_heading(spelling):
    upcard = spelling.format("upcard")
    [play] = read_indices(StringIO(f"hand,{upcard},action,count\n16,9,stand,5"))
    [value], _ = read_evs(StringIO(f"hand,{upcard},ev\nT6,9,-0.5"))
    [(_, logged)] = read_rounds(StringIO(f"player,{spelling.format('cards')},net\nT 9,9 T,0"), [])
    assert (play.up, value.up, logged.dealer) == (9, 9, (9, 10))


@pytest.mark.parametrize("margin", ["EV ±", "EV +/-"])
def test_a_margin_of_error_is_not_read_as_an_ev(margin):
    values, notes = read_evs(StringIO(f"hand,upcard,ev,{margin}\nT6,9,-0.5,0.01"))
    assert [value.value for value in values] == [-0.5]
    assert notes == [f"the column '{margin}' is not read"]


def test_an_upper_bound_is_not_read_as_an_index():
    with pytest.raises(InputError, match="none is known as the count"):
        read_indices(StringIO("hand,upcard,action,TC <\n13,2,hit,-1"))


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (['"two\nlines"', ""], [2, 4]),
        (['"a note\n# that goes on"', ""], [2, 4]),
        (['"never closed', "", ""], [2, 3, 4]),
        (['"never closed', '"closed"', ""], [2, 3, 4]),
        (['"far', *[""] * 11, 'apart"'], list(range(2, 15))),
    ],
)
def test_a_quoted_cell_may_span_lines_but_a_stray_quote_swallows_no_round(rows, lines):
    log = LOG_HEADER + "".join(f"T 9,9 T,0,{note}\n" for note in rows)
    rounds = read_rounds(StringIO(log), [])
    assert [(line, logged.player) for line, logged in rounds] == [(n, (10, 9)) for n in lines]


def test_a_stray_quote_in_a_long_log_swallows_no_round():
    log = LOG_HEADER + 'T 9,9 T,0,"never closed\n' + f"T 9,9 T,0,{'x' * 1000}\n" * 200
    assert [line for line, _ in read_rounds(StringIO(log), [])] == list(range(2, 203))


def test_a_shoe_keeps_a_cell_that_spans_lines():
    counts = ";4" * 9 + ";16"
    text = f'id;A;2;3;4;5;6;7;8;9;10\n"first\nshoe"{counts}\nsecond{counts}'
    shoes = [(shoe.line, shoe.others) for shoe in read_shoes(StringIO(text))]
    assert shoes == [(2, [("id", "first shoe")]), (4, [("id", "second")])]


def test_a_spreadsheet_error_is_not_skipped_as_a_comment():
    with pytest.raises(InputError, match="line 3: unknown hand '#N/A'"):
        read_indices(StringIO("hand,upcard,action,count\n# mine,all mine\n#N/A,9,stand,5"))
    [shoe] = read_shoes(StringIO("A,2,3,4,5,6,7,8,9,10\n# mine\n#REF!" + ",4" * 9))
    assert shoe.line == 3
    assert "#REF!" in str(shoe.counts)
