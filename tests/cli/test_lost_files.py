"""No command writes over what it reads, or over what it did not write."""

import os
from pathlib import Path

import pytest

from bjcalc.errors import InputError
from bjcalc.render.backends.folder import require_replaceable, write_folder
from tests.support import ROOT


@pytest.mark.parametrize(
    "line",
    [
        "chart --indices mine.csv -o mine.csv",
        "chart --strategy mine.csv -o ./mine.csv",
        "chart --strategy other.csv --strategy mine.csv -o link.csv",
        "chart --strategy mine.csv -o twin.csv",
        "sweep --shoes mine.csv -o mine.csv",
        "sweep --vary decks=1 --strategy mine.csv -o mine.csv",
        "par --rules mine.csv -o mine.csv",
        "par --side mine.csv -o mine.csv",
    ],
)
def test_an_input_is_never_the_output(cli, line):
    Path("mine.csv").write_text("mine")
    Path("link.csv").symlink_to("mine.csv")
    os.link("mine.csv", "twin.csv")
    assert cli(line).refused("reads this file")
    assert Path("mine.csv").read_text() == "mine"


@pytest.mark.parametrize("name", ["README.md", "chart.csv", "presets/european.pdf"])
def test_tables_leaves_other_files_alone(cli, name):
    Path("presets").mkdir()
    Path(name).write_text("mine")
    assert cli("tables --out .").refused(f"{name}: bjcalc did not write")
    assert [path.read_text() for path in Path().rglob("*") if path.is_file()] == ["mine"]


def test_a_folder_is_written_again_until_a_file_is_edited(tmp_path):
    write_folder(tmp_path, {"README.md": "one", "presets/a.csv": "one"})
    write_folder(tmp_path, {"README.md": "two"})
    write_folder(tmp_path, {"README.md": "three", "presets/a.csv": "three"})
    (tmp_path / "presets/a.csv").write_text("edited")
    with pytest.raises(InputError, match="did not write"):
        write_folder(tmp_path, {"README.md": "four", "presets/a.csv": "four"})
    assert (tmp_path / "README.md").read_text() == "three"


def test_tables_of_an_earlier_release_may_be_replaced(tmp_path):
    (tmp_path / "chart.csv").write_text("old")
    with pytest.raises(InputError):
        require_replaceable(tmp_path, ["chart.csv"])
    (tmp_path / "README.md").write_bytes((ROOT / "tables/README.md").read_bytes())
    require_replaceable(tmp_path, ["README.md", "chart.csv"])


def test_ids_in_latin_1_are_refused_and_not_merged(cli):
    rows = ["id,A,2,3,4,5,6,7,8,9,10", *(f"{name}{',4' * 9},16" for name in ("café", "cafè"))]
    Path("shoes.csv").write_bytes("\n".join(rows).encode("latin-1"))
    assert cli("sweep --shoes shoes.csv").refused("save it as UTF-8")
