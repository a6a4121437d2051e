"""Pictures and text come out the same, whatever the user's settings and names."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from bjcalc import read_chart

GAME = "1D SPL0"


def run(*arguments, **settings):
    command = [sys.executable, "-m", "bjcalc", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | settings)


def save_game(name):
    Path("game.toml").write_text(f"name = {json.dumps(name)}\ndecks = 1\n")


@pytest.mark.slow
def test_a_notebook_and_a_matplotlibrc_change_nothing(cli):
    cli(f"chart -r '{GAME}' -o plain.pdf")
    Path("matplotlibrc").write_text("savefig.bbox: tight\ntext.usetex: True\nfont.family: serif\n")
    inline = "module://matplotlib_inline.backend_inline"
    assert run("chart", "-r", GAME, "-o", "set.pdf", MPLBACKEND=inline).returncode == 0
    assert Path("set.pdf").read_bytes() == Path("plain.pdf").read_bytes()
    assert round(PdfReader("set.pdf").pages[0].mediabox.height) == 842


@pytest.mark.slow
@pytest.mark.parametrize("line", ["chart -o out.png", "par -o out.pdf"])
def test_letters_that_the_font_lacks_get_a_note(cli, line):
    save_game("Казино 二十一")
    assert "the font lacks '二十一'" in cli(f"{line} -r game.toml").err


def test_a_page_has_every_letter(cli):
    save_game("Казино 二十一")
    assert "font" not in cli("chart -r game.toml -o out.html").err


@pytest.mark.parametrize("encoding", ["cp932", "ascii"])
def test_a_terminal_of_few_signs(cli, encoding):
    ran = run("chart", "-r", GAME, PYTHONIOENCODING=encoding)
    assert ran.returncode == 0
    Path("few.txt").write_bytes(ran.stdout)
    Path("all.txt").write_text(cli(f"chart -r '{GAME}'").out)
    assert read_chart("few.txt").chart == read_chart("all.txt").chart
    assert b"?" not in ran.stdout


def test_control_characters_in_a_name(cli):
    save_game("My\x1b[2J\x07\x00game\x9b")
    for line in ("rules", "chart", "edge"):
        ran = cli(f"{line} -r game.toml")
        assert (ran.out + ran.err).replace("\n", "").isprintable()
    assert "My [2J game" in cli("chart -r game.toml").out
    cli("chart -r game.toml -o chart.svg")
    assert ElementTree.parse("chart.svg").getroot().tag.endswith("svg")
    assert cli("edge -r 'no\x1bfile.toml'").refused("no file.toml")
