"""Charts and tables of values that are no plain grid, each rebuilt from bjcalc's own."""

import json
from datetime import datetime

import pytest
from openpyxl import Workbook

from bjcalc import AmbiguousError, InputError, Rules, check_evs, read_chart, solve
from bjcalc.game.charts.chart import code
from tests.readers.test_chart_layouts import (
    PLAIN,
    UPS,
    bare,
    by_cards,
    plays_as_the_best,
    prefixed,
    rows,
    text,
    with_ranges,
)
from tests.support import close

KINDS = ("hard", "soft", "pair")
DIGITS = {"S": "0", "H": "1", "Dh": "2", "Ds": "3", "P": "4", "Rh": "5", "Rs": "6", "Rp": "7"}


def cells(name=bare):
    return [
        (k, h, up, c)
        for k in KINDS
        for h, *line in rows(name, [k])
        for up, c in zip(UPS, line, strict=True)
    ]


def tree(order):
    found = {}
    for *labels, play in cells():
        first, second, third = (labels[place] for place in order)
        found.setdefault(first, {}).setdefault(second, {})[third] = play
    return json.dumps({"name": "mine", "decks": 8, **found})


def never_surrenders(cell):
    return code(tuple(action for action in cell if action != "surrender"))


def surrenders(yes, no, name=by_cards):
    lines = rows(name, spell=lambda cell: yes if "surrender" in cell else no)
    return [line for line in lines if yes in line]


def by_total(kind, value):
    return {"hard": f"H{value}", "soft": f"S{value}"}.get(
        kind, f"P{2 * value if value > 1 else 22}"
    )


UNSURRENDERED = [PLAIN[0], *rows(by_cards, spell=never_surrenders)]
SHAPES = {
    "by kind.json": lambda: tree((0, 1, 2)),
    "dealer first.json": lambda: tree((0, 2, 1)),
    "dealer outermost.json": lambda: tree((2, 0, 1)),
    "flat.json": lambda: json.dumps({f"{h},{up}": c for _, h, up, c in cells(by_cards)}),
    "letters.json": lambda: json.dumps({f"{h}v{up}": c for _, h, up, c in cells(prefixed)}),
    "lists.json": lambda: json.dumps({k: {h: line for h, *line in rows(bare, [k])} for k in KINDS}),
    "grid.json": lambda: json.dumps(PLAIN),
    "records.json": lambda: json.dumps(
        [dict(zip(("type", "player", "dealer", "move"), c, strict=True)) for c in cells()]
    ),
    "a cell a row.csv": lambda: text(
        [
            ["Dealer Upcard", "Player Hand", "Best Action"],
            *((up, h, c) for _, h, up, c in cells(by_cards)),
        ]
    ),
    "flags.csv": lambda: text(
        [["total", "is_soft", "is_pair", "dealer", "action"]]
        + [
            [
                str(2 * int(h.replace("A", "6"))) if k == "pair" else h,
                str(k == "soft" or h == "A"),
                str(k == "pair"),
                up,
                c,
            ]
            for k, h, up, c in cells()
        ]
    ),
    "no header, ace first.csv": lambda: text(
        [line[0], line[10], *line[1:10]] for line in PLAIN[1:]
    ),
    "no header, falling.csv": lambda: text([line[0], *line[:0:-1]] for line in PLAIN[1:]),
    "suffixes.csv": lambda: text(
        [
            PLAIN[0],
            *rows(lambda k, v: f"split{bare(k, v)}" if k == "pair" else f"{v}{k[0].upper()}"),
        ]
    ),
    "s for split.csv": lambda: text(
        rows(lambda k, v: {"hard": "n", "soft": "a", "pair": "s"}[k] + str(11 if v == 1 else v))
    ),
    "pairs by total.csv": lambda: text([PLAIN[0], *rows(by_total)]),
    "soft by partner.csv": lambda: text(
        line
        for k in KINDS
        for line in [
            [k, *UPS],
            *rows(lambda k, v: str(v - 11) * (v > 12) if k == "soft" else bare(k, v), [k]),
        ]
    ),
    "rising blocks.csv": lambda: text([PLAIN[0], *rows(bare)]),
    "falling blocks.csv": lambda: text(
        [PLAIN[0], *(line for k in KINDS for line in rows(bare, [k])[::-1])]
    ),
    "blocks side by side.csv": lambda: text(
        [
            cell
            for k in KINDS
            for cell in [*([[k, *UPS], *rows(bare, [k])] + [[""] * 11] * 9)[n], ""]
        ]
        for n in range(18)
    ),
    "notes on the left.csv": lambda: text(
        ["a note" * (n == 3), "", *line] for n, line in enumerate(PLAIN)
    ),
    "surrenders as Y.csv": lambda: text(
        [*UNSURRENDERED, ["Late Surrender", *UPS], *surrenders("Y", "N")]
    ),
    "surrenders in three columns.csv": lambda: text(
        [
            *UNSURRENDERED,
            ["Surrender"],
            ["", *UPS[-3:]],
            *([h, *line[-3:]] for h, *line in surrenders("SUR", "")),
        ]
    ),
    "rows of surrenders.csv": lambda: text(
        [*UNSURRENDERED, *([f"Surrender {h}", *line] for h, *line in surrenders("R", "-"))]
    ),
    "a line break in a title.csv": lambda: text([['"Your\nhand"', *UPS], *PLAIN[1:]]),
    "a range made a date.csv": lambda: text([PLAIN[0], *rows(with_ranges)]).replace("4-8", "8-Apr"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_charts(tmp_path, name):
    (path := tmp_path / f"chart.{name.split('.')[-1]}").write_text(SHAPES[name]())
    assert plays_as_the_best(path)


def test_digits_need_explaining(tmp_path):
    (path := tmp_path / "chart.csv").write_text(
        text([PLAIN[0], *rows(by_cards, spell=lambda c: DIGITS[code(c)])])
    )
    with pytest.raises(AmbiguousError, match=r"--code 1=\? --code 0=\? --code 2=\?"):
        read_chart(path)
    assert plays_as_the_best(path, codes={digit: play for play, digit in DIGITS.items()})


def test_a_workbook_with_merged_cells_a_date_and_a_hidden_sheet(tmp_path):
    book = Workbook()
    for line in [PLAIN[0], *rows(with_ranges)]:
        book.active.append([datetime(2026, 4, 8) if line[0] == "4-8" else line[0], *line[1:]])
    book.active.merge_cells("B2:K2")
    old = book.create_sheet("Old")
    for line in [PLAIN[0], *rows(by_cards, spell=lambda _: "H")]:
        old.append(line)
    old.sheet_state = "hidden"
    book.save(path := tmp_path / "chart.xlsx")
    assert plays_as_the_best(path)
    notes = " ".join(read_chart(path).assumptions)
    assert "hidden sheet 'Old'" in notes
    assert "is 4-8, which a spreadsheet made a date" in notes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"name": "x", "version": [1, 2]}', "no chart found"),
        ("a.json", '{"hard": {"16": ', "not valid JSON"),
        ("a.json", '{"hard": {"16": {"2": "S"}}}', "no cell for hard 16 against 3"),
        ("a.html", "<table></table>", "only bjcalc's own"),
        ("a.xls", "", "save it as xlsx"),
        ("a.csv", "id,name,price\n" * 200_000, "first 200 lines"),
        ("a.csv", "\n" * 400_000, "300,000 lines"),
    ],
    ids=range(7),
)
def test_refusals_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_chart(tmp_path / name)


# With an infinite shoe, against 6 and ten (Wizard of Odds, appendix 1).
STAND_16, HIT_16, HIT_SOFT_18 = -0.540430, -0.539826, -0.143808
GRID = ",".join(["", *UPS])
BY_TOTAL = {
    "grids": f"Stand\n{GRID}\n16{',' * 9}{STAND_16}\n\n"
    f"EV of hitting\nHard{GRID}\n16{',' * 9}{HIT_16}\n"
    f"Soft{GRID}\n18{',' * 9}{HIT_SOFT_18}",
    "rows": f"total,soft,dealer,stand,hit\n16,no,T,{STAND_16},{HIT_16}\n18,yes,T,,{HIT_SOFT_18}\n"
    "Total,,,-0.5,-0.7",
    "json": json.dumps(
        {
            "stand": {"hard": {"16": {"10": STAND_16}}},
            "hit": {"H16_T": HIT_16, "S18_T": HIT_SOFT_18},
        }
    ),
}


@pytest.mark.parametrize("shape", BY_TOTAL)
def test_values_by_total(tmp_path, shape):
    (path := tmp_path / "evs.txt").write_text(BY_TOTAL[shape])
    result = check_evs(path, Rules(decks="INF"))
    assert (result.compared, result.mismatches) == (3, ())
    finite = check_evs(path, Rules(decks=1))
    assert "infinite deck" in finite.diagnosis[0]
    assert any("the mean of its shortest hands" in note for note in finite.assumptions)


def test_a_total_is_held_against_the_mean_of_its_hands():
    # With a ten up, one deck has 15 x 4 ways to deal 10,6, and 4 x 4 to deal 9,7.
    rules = Rules(decks=1)
    ten_six, nine_seven = (solve(rules).hand(cards, 10).ev["hit"] for cards in ("T6", "97"))
    (mismatch,) = check_evs([{"hand": "hard 16", "up": 10, "hit": 0.001}], rules).mismatches
    assert mismatch.expected == close((60 * ten_six + 16 * nine_seven) / 76)


def test_what_is_not_read_is_said(tmp_path):
    book = Workbook()
    for line in [["hand", "up", "hit"], ["A7", 9, -0.099039], ["#REF!", 9, 0.5]]:
        book.active.append(line)
    book.create_sheet("More").append(["A7", 9, 0.5])
    book.save(tmp_path / "evs.xlsx")
    notes = check_evs(tmp_path / "evs.xlsx").assumptions
    assert notes == ("line 3 is not read", "the sheet 'More' is not read")
