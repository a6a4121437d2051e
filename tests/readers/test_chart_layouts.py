"""Layouts that charts have in the wild, each rebuilt from bjcalc's own best chart."""

from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from bjcalc import AmbiguousError, Chart, InputError, Row, Rules, best_chart, read_chart, solve
from bjcalc.game.cards import UPCARDS, card_letter, card_name
from bjcalc.game.charts.chart import code
from bjcalc.readers.charts.row_labels import label
from tests.support import close

RULES = Rules(soft17="H17")
UPS = [card_name(up) for up in UPCARDS]
WORDS = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
best = cache(lambda rules=RULES: best_chart(rules))


def rows(name, kinds=("hard", "soft", "pair"), spell=code, rules=RULES):
    """Rows labelled by `name(kind, value)`, leaving out those that it gives no label."""
    chart = best(rules)
    found = (row for kind in kinds for row in chart.rows if row.kind == kind)
    return [[name(*r[:2]), *map(spell, chart.line(r))] for r in found if name(*r[:2])]


def by_cards(kind, value, between=""):
    if kind == "hard":
        return str(value)
    cards = (value, value) if kind == "pair" else (1, value - 11)
    return between.join(map(card_letter, cards)) if (kind, value) != ("soft", 12) else ""


def bare(kind, value):
    return card_name(value) if kind == "pair" else str(value)


def prefixed(kind, value):
    return kind[0] + bare(kind, value)


def text(lines, separator=",", end="\n"):
    return end.join(separator.join(line) for line in lines)


def thirteen(lines):
    return [[*line[:10], *[line[9]] * 3, line[10]] for line in lines]


def blocks(corner, name=bare):
    return [
        line for k in ("hard", "soft", "pair") for line in [[corner(k), *UPS], *rows(name, [k])]
    ]


def turned(lines):
    return list(map(list, zip(*lines, strict=True)))


def edges_only(kind, value):
    inner = {"hard": 8 <= value <= 18, "soft": 13 <= value <= 19, "pair": True}[kind]
    return f'"{by_cards(kind, value, ", ")}"' if inner else ""


def with_ranges(kind, value):
    labels = {4: "4-8", 18: "18+", **dict.fromkeys((5, 6, 7, 8, 19, 20), "")}
    return labels.get(value, str(value)) if kind == "hard" else by_cards(kind, value)


def pairs_by_yes_or_no(cell):
    return {"P": "y", "Rp": "rp"}.get(code(cell), "n")


PLAIN = [["", *UPS], *rows(by_cards)]
LAYOUTS = {
    "semicolons, bare CR, 13 columns in words": lambda: text(
        [["Player", *WORDS.split()], *thirteen(rows(lambda *r: by_cards(*r).replace("T", "10")))],
        ";",
        "\r",
    ),
    "the corner names each block": lambda: text(blocks(str.title)),
    "repeated headers alone": lambda: text(blocks(lambda _: "")),
    "labels in words": lambda: text(
        [["Hand", *UPS], *rows(lambda k, v: k.title() + bare(k, v))], ", "
    ),
    "actions in words, pairs first": lambda: text(
        [
            PLAIN[0],
            *rows(
                by_cards,
                ("pair", "soft", "hard"),
                lambda c: "/".join(c).replace("double", "double down"),
            ),
        ]
    ),
    "ranges": lambda: text([PLAIN[0], *rows(with_ranges)]),
    "spaces, prefixes, yes or no": lambda: text(
        [
            ["#", *UPS],
            *rows(prefixed, ("hard", "soft")),
            ["#", *UPS],
            *rows(prefixed, ["pair"], pairs_by_yes_or_no),
        ],
        "  ",
    ).lower(),
    "a byte-order mark, gaps and prose": lambda: (
        "\ufeffMy chart, for soft 17\n"
        + text([PLAIN[0], *rows(edges_only)], end="\r\n,,,,,,,,,,\r\n")
        + '\r\n"dealer hits soft 17, double after split",,,'
    ),
    "unquoted pairs": lambda: text(
        [PLAIN[0], *rows(lambda k, v: prefixed(k, v).upper() + f",{card_name(v)}" * (k == "pair"))]
    ),
    "tabs, ace first": lambda: text([[line[0], line[10], *line[1:10]] for line in PLAIN], "\t"),
    "a notes column": lambda: text([[*line, "notes"] for line in PLAIN]),
    "a notes column beside unquoted pairs": lambda: text(
        [*line, "notes"] for line in [PLAIN[0], *rows(lambda *r: by_cards(*r, ","))]
    ),
    "a legend beyond an empty column": lambda: text(
        line + ["", "H", "hit"] * (n in (1, 2)) for n, line in enumerate(PLAIN)
    ),
    "titles in a merged column": lambda: text(
        [["", "", *UPS]]
        + [
            [f"{k} hands" * (n == 0), *line]
            for k in ("hard", "soft", "pair")
            for n, line in enumerate(rows(bare, [k]))
        ]
    ),
    "numbered titles with remarks": lambda: text(
        [PLAIN[0]]
        + [
            line
            for n, k in enumerate(("hard", "soft", "pair"), 1)
            for line in [[f"Table {n}: {k} (two cards)"], *rows(bare, [k])]
        ]
    ),
    "the kind in brackets": lambda: text(blocks(lambda kind: f"Player ({kind})")),
    "on its side, from the second column": lambda: text(["", *line] for line in turned(PLAIN)),
    "on its side": lambda: text(turned(PLAIN)),
    "blocks on their side": lambda: text(
        line for k in ("hard", "soft", "pair") for line in turned([[k, *UPS], *rows(bare, [k])])
    ),
    "markdown": lambda: "".join(
        f"## {k.title()} hands\n\n|{'|'.join(['', *UPS])}|\n|{'---|' * 11}\n"
        + "".join(f"| **{line[0]}** | {' | '.join(line[1:])} |\n" for line in rows(bare, [k]))
        for k in ("hard", "soft", "pair")
    ),
    "other tables around it": lambda: (
        "Dealer:\n 17 18 19\n 10 0.1 0.1 0.3\n\nBest:\n"
        + text([UPS, *rows(lambda *r: by_cards(*r, ", "))], "  ")
        + "\n\nH = hit\nS = stand"
    ),
}


def plays_as_the_best(*paths, rules=RULES, **options):
    chart = read_chart(*paths, rules=rules, **options).chart
    return solve(rules, chart=chart).ev == close(solve(rules, chart=best(rules)).ev, 1e-15)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="chart.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(saved, layout):
    assert plays_as_the_best(saved(LAYOUTS[layout]()))


@pytest.mark.parametrize("names", ["my_pair my_hard my_soft", "a b c"])
def test_a_chart_in_three_files(saved, names):
    parts = zip(("pair", "hard", "soft"), names.split(), strict=True)
    assert plays_as_the_best(
        *(saved(text([["#", *UPS], *rows(bare, [k])]), f"{name}.csv") for k, name in parts)
    )


def test_a_workbook_where_ph_splits_only_with_das(tmp_path):
    ndas, book = RULES.amend(das=False), Workbook()
    for kind in ("hard", "soft", "pair"):
        sheet = book.create_sheet(f"{kind}s")
        sheet.append([None, *range(2, 11), "A"])
        for ours, plain in zip(rows(bare, [kind]), rows(bare, [kind], rules=ndas), strict=True):
            sheet.append([a if a == b else "Ph" for a, b in zip(ours, plain, strict=True)])
    book["hards"].append([2, *"H" * 10])
    book.save(tmp_path / "chart.xlsx")
    assert plays_as_the_best(tmp_path / "chart.xlsx", rules=ndas)
    assert read_chart(tmp_path / "chart.xlsx").chart.cells[Row("pair", 4), 5] == ("split", "hit")


def test_ph_on_aces_is_plain_split(saved):
    chart = read_chart(saved(text(PLAIN).replace(",P", ",Ph")), rules=Rules(das=False)).chart
    assert chart.cells[Row("pair", 4), 5] == ("split", "hit")


def test_bare_codes_are_completed_and_listed(saved):
    reading = read_chart(saved(text([PLAIN[0], *rows(by_cards, spell=lambda c: code(c)[0])])))
    assert [code(reading.chart.cells[Row(k, v), 6]) for k, v in (("soft", 17), ("soft", 18))] == [
        "Dh",
        "Ds",
    ]
    assert [code(reading.chart.cells[Row(k, v), 1]) for k, v in (("hard", 17), ("pair", 8))] == [
        "Rs",
        "Rp",
    ]
    assert all(
        any(part in a for a in reading.assumptions) for part in ("bare D", "bare R", "soft 12")
    )


@pytest.mark.parametrize(
    ("private", "says"), [("B", "soft 18 against 2.*--code B="), ("s", "both s and S")]
)
def test_private_codes_need_explaining(saved, private, says):
    path = saved(text(PLAIN).replace("Ds", private))
    with pytest.raises(AmbiguousError, match=says):
        read_chart(path)
    assert plays_as_the_best(path, codes={private: "Ds"})


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (PLAIN[1:6], r"no header naming the upcards \(2 to 10, A\)$"),
        ([line[1:] for line in PLAIN[1:]], "no header.*no label"),
        ([line for line in PLAIN if line[0] != "14"], "no row for hard 14"),
        ([line for line in PLAIN if line[0] != "77"], "no row for pair 7"),
        ([*PLAIN, ["16", *"H" * 10]], "hard 16 against 2.*'H' here, but 'S' at"),
        ([*PLAIN[:9], PLAIN[9][:-1], *PLAIN[10:]], "line 10: expected"),
        ([*PLAIN[:9], [*PLAIN[9], "H"], *PLAIN[10:]], "line 10: expected"),
        (
            [*PLAIN[:9], [*PLAIN[9][:4], "", *PLAIN[9][5:]], *PLAIN[10:]],
            "against 5: the cell is empty",
        ),
        ([*PLAIN[:-2], ["TT", *["SPLT"] * 10], PLAIN[-1]], "pair 10 against 2: unknown action"),
        ([*PLAIN, ["Surrender"], ["22", *[""] * 8, "SUR"], ["3", "R"]], "no play to fall back on"),
        ([["a", "b"]], "no chart found"),
        ([["x" * 70_000]], "64 kB"),
        ([["x" * 1000]] * 11_000, "10 MB"),
    ],
)
def test_what_cannot_be_read_is_refused(saved, lines, says):
    with pytest.raises(InputError, match=f"chart.csv.*{says}"):
        read_chart(saved(text(lines)))


def test_workbooks_that_are_damaged_or_unpack_too_large(cli):
    Path("text.xlsx").write_text("no workbook")
    with ZipFile("large.xlsx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 11_000_000)
    assert cli("check chart text.xlsx").refused("not a readable workbook")
    assert cli("check chart large.xlsx").refused("10 MB")


@pytest.mark.parametrize(
    ("written", "kind", "values"),
    [
        ("9-11", None, [9, 10, 11]),
        ("8-8", "pair", [8]),
        ("A-7", "soft", [18]),
        ("<=5", None, [2, 3, 4, 5]),
        ("Aces", "pair", [1]),
        ("Ace,2", "soft", [13]),
        ("A,2 (13)", "soft", [13]),
        ("A,8-9", "soft", [19, 20]),
        ("A,4 / A,5", "soft", [15, 16]),
    ],
)
def test_labels(written, kind, values):
    assert (label(written).kind, list(label(written).values)) == (kind, values)


def test_a_chart_is_checked_when_built():
    with pytest.raises(InputError, match="hard 9 against 3"):
        Chart({**best().cells, (Row("hard", 9), 3): ("double",)})
