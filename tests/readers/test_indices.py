"""Index plays: their files, what they do to a chart, and how a chart prints them."""

from pathlib import Path

import pytest

from bjcalc import AmbiguousError, IndexPlay, InputError, Row, Rules, read_chart, read_indices
from bjcalc.game.charts.indices import PUBLISHED, chart_at
from bjcalc.game.hand import Hand
from tests.support import ROOT, TEXTBOOK

FILE = ROOT / "tests" / "reference" / "hilo_indices.csv"
GAME = "-r '6D S17 DAS LS'"


def test_the_published_sets_are_those_of_their_source():
    assert read_indices(FILE) == (*PUBLISHED["i18"], *PUBLISHED["fab4"])


@pytest.mark.parametrize(
    ("cards", "up", "count", "action"),
    [
        ((10, 6), 10, 9, "surrender"),
        ((10, 4, 2), 10, 0, "stand"),
        ((10, 4, 2), 10, -1, "hit"),
        ((8, 8), 10, 9, "split"),
        ((10, 5), 10, -1, "hit"),
        ((10, 5), 10, 0, "surrender"),
        ((7, 7), 10, 3, "surrender"),
        ((5, 5), 10, 4, "double"),
        ((5, 5), 10, 3, "hit"),
        ((10, 10), 6, 4, "split"),
        ((10, 10), 6, 3, "stand"),
        ((10, 2), 4, -1, "hit"),
    ],
)
def test_splitting_comes_first_and_then_surrender(cards, up, count, action):
    legal = ["stand", "hit", *["double", "surrender"] * (len(cards) == 2)]
    legal += ["split"] * (cards[0] == cards[1])
    assert chart_at(TEXTBOOK, read_indices(FILE), count).action(Hand.of(cards), up, legal) == action


def test_a_file_as_people_save_it(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(
        "\ufeffMy indices\n\nDealer;Hand;Index;Play\nT;H16;\u22121,5;S\n;;;\n5;T,T;+5;SPLIT\n"
    )
    assert read_indices(path) == (
        IndexPlay(Row("hard", 16), 10, "stand", -1.5),
        IndexPlay(Row("pair", 10), 5, "split", 5),
    )


def test_a_hit_needs_a_heading_that_says_on_which_side(tmp_path):
    (path := tmp_path / "mine.csv").write_text("Hand;Dealer;Play;Index\n13;2;Hit;-1\n")
    with pytest.raises(AmbiguousError, match=r"line 2: .* below its count"):
        read_indices(path)
    path.write_text("Hand;Dealer;action_at_or_above;Index\n13;2;Hit;-1\n")
    assert read_indices(path) == (IndexPlay(Row("hard", 13), 2, "hit", -1),)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("hard26,10,stand,0", "line 2: unknown hand"),
        ("hard16,12,stand,0", "unknown upcard"),
        ("hard16,10,fold,0", "unknown action"),
        ("hard16,10,split,0", "cannot be split"),
        ("hard16,10,stand,high", "not a count"),
        ("insurance,10,insure,3", "against an ace"),
        ("hard16,10,stand,0\nhard16,10,stand,1", "line 3: hard 16 has another index"),
        ("", "no indices found"),
    ],
)
def test_a_bad_file(tmp_path, row, cause):
    (path := tmp_path / "bad.csv").write_text(f"hand,upcard,action_at_or_above,true_count\n{row}\n")
    with pytest.raises(InputError, match=cause):
        read_indices(path)


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["txt", "csv", "md", "html", "svg"])
def test_a_chart_prints_indices_in_their_cells(cli, extension):
    path = Path(f"chart.{extension}")
    if extension == "txt":
        path.write_text(cli(f"chart {GAME} --indices i18+fab4").out)
    else:
        cli(f"chart {GAME} --indices i18+fab4 -o {path}")
    text = path.read_text().replace("&lt;", "<")
    for tag in ("S3+", "H<-2", "Rs4+", "P5+", "Dh4+", "insurance at a true count of +3"):
        assert tag in text
    if extension != "svg":
        cli(f"chart {GAME} -o plain.csv")
        assert read_chart(path, rules=Rules(decks=6)).chart == read_chart("plain.csv").chart


def test_a_cell_shows_each_side_of_its_play(cli):
    lines = [line.split() for line in cli(f"chart {GAME} --indices i18+fab4").out.splitlines()]
    fifteen = next(line for line in lines if line[:1] == ["15"])
    assert fifteen[-3:] == ["H(Rh2+)", "Rh(H<0,Rs4+)", "H(Rh1+)"]
    data = cli(f"chart {GAME} --indices fab4 --json").json
    assert data["chart"]["hard 14"]["10"] == "H"
    assert data["indices"][0] == {"hand": "hard 14", "up": "10", "action": "surrender", "count": 3}
