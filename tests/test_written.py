"""One way to read numbers, wherever they are typed."""

from decimal import Decimal
from pathlib import Path

import pytest

from bjcalc import AmbiguousError, InputError
from bjcalc.written import decimal_mark_of, read_amount, read_money, read_share


@pytest.mark.parametrize(
    ("texts", "amount"),
    [
        (["1000", "1,000", "1 000", "1_000", "1'000", "1e3", " +1000.0 ", "1000,00"], "1000"),
        (["1,234,567", "1.234.567"], "1234567"),
        (["1,234.5", "1.234,5", "1234,5"], "1234.5"),
        (["0.125", "0,125", ".125"], "0.125"),
        (["-2.5", "\N{MINUS SIGN}2,5"], "-2.5"),
        ([1.125], "1.125"),
    ],
)
def test_amounts(texts, amount):
    assert {read_amount("it", text) for text in texts} == {Decimal(amount)}


@pytest.mark.parametrize("text", ["50%", "", "nan", "inf", "1,00,0", "1,000,00", "1e9999", "ten"])
def test_what_is_no_amount(text):
    with pytest.raises(InputError, match="it is a number such as"):
        read_amount("it", text)


@pytest.mark.parametrize(
    ("texts", "amount"),
    [
        (["$1,000.00", "1.000,00 €", "US$ 1,000", "1\u2019000 CHF", "+£1000", "EUR 1 000"], "1000"),
        (["($10.00)", "$(10.00)", "(10)", "-$10", "$-10", "- $10", "-10 €", "(10,00 €)"], "-10"),
        (["$-", "$ -", "$0.00"], "0"),
        (["12.50-", "$12.50-", "12,50- €"], "-12.5"),
    ],
)
def test_money(texts, amount):
    assert {read_money("it", text) for text in texts} == {Decimal(amount)}


@pytest.mark.parametrize("text", ["1$0", "$$1", "$1€", "$", "-", "(-1)", "(1", "--$1", "$5%"])
def test_what_is_no_money(text):
    with pytest.raises(InputError, match="it is a number such as"):
        read_money("it", text)


@pytest.mark.parametrize(
    ("amounts", "mark"),
    [
        (["1.000", "-0.500"], "."),
        (["1.000", "$1,000.00"], "."),
        (["1,000,000"], "."),
        (["1,500", "0,5"], ","),
        (["1.000", "1.000.000"], ","),
        (["1.000", "2,500", "500", "win", 1.5], ""),
        (["0.5", "0,5"], ""),
    ],
)
def test_the_decimal_mark_that_amounts_show(amounts, mark):
    assert decimal_mark_of(amounts) == mark


def test_a_point_before_three_digits():
    with pytest.raises(AmbiguousError, match=r"may be 2\.5 or 2500"):
        read_amount("it", "2.500")
    assert read_share("it", "2.500") == read_share("it", "2,500") == read_share("it", "250%") == 2.5


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "risk --decks 1 --rounds {}",
        "risk --decks 1 --rounds 9000 --bankroll {}",
        "side jackpot --jackpot {}",
        "check result --decks 1 --ev 0 --rounds {}",
        "edge --decks 1 --penetration 50% --samples 100 --seed {}",
    ],
)
def test_every_option_reads_them_alike(cli, line):
    assert cli(line.format("2,000")).out == cli(line.format("2000")).out != ""
    assert cli(line.format("2.000")).refused("may be 2 or 2000")
    assert cli(line.format("50%")).refused("not '50%'")


@pytest.mark.parametrize(
    "row", ['400,400,400,400,400,400,400,400,400,"1,600"', "400.000," * 9 + "1600.000"]
)
def test_a_file_of_shoes_reads_them_alike(cli, row):
    Path("shoes.csv").write_text(f"A,2,3,4,5,6,7,8,9,10\n{row}\n")
    (found,) = cli("sweep --shoes shoes.csv --json").json["rows"]
    assert (found["9"], found["10"], found["error"]) == (400, 1600, None)


@pytest.mark.parametrize("command", ["risk --rounds 100", "count"])
def test_a_bankroll_past_the_limit(cli, command):
    assert cli(f"{command} --bankroll 1e300").refused("below 1e15, not 1e+300")


def test_an_option_that_is_given_twice(cli):
    assert (
        cli("risk --rounds 5 --rounds=6").err == "bjcalc: --rounds is given twice; give it once\n"
    )
    assert cli("edge -r 6D -rH17").refused("with its list in quotes")
    assert cli("ev --hand A7 --up 9 --seen --hand").refused("unknown card")
