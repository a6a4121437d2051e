"""Following a round on the page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import key, settle, type_keys

pytestmark = pytest.mark.slow


def figures(page, part):
    """Each bar's name and its text."""
    rows = page.locator(f"{part} .bars tr").all_inner_texts()
    cells = [row.replace("\N{MINUS SIGN}", "-").split("\t") for row in rows]
    return {row[0].lower(): row[-1].strip() for row in cells}


def test_10_is_one_card(site, desktop):
    desktop.goto(site)
    type_keys(desktop, "10610")
    expect(desktop.locator("#plays")).to_contain_text("--hand '10 6' --up 10")
    expect(desktop.locator("#call h2")).to_contain_text("Surrender")
    expect(desktop.locator(".tip")).to_contain_text("10 or T")


def test_typed_suits_count(site, desktop):
    desktop.goto(f"{site}/?rules=spanish-21")
    type_keys(desktop, "7s8s3")
    expect(desktop.locator("#call h2")).to_contain_text("Hit")
    type_keys(desktop, "x7s8h3")
    expect(desktop.locator("#call h2")).to_contain_text("Stand")


def test_a_new_round_forgets_a_split(site, desktop):
    desktop.goto(site)
    type_keys(desktop, "aa6p")
    key(desktop, "Clear").click()
    type_keys(desktop, "a5t")
    expect(desktop.locator("#call h2")).to_contain_text("Hit is best")


def test_the_next_round_lacks_the_cards_on_the_table(site, desktop):
    desktop.goto(f"{site}/?rules=1D+H17&hand=AT&up=T&seen=5")
    expect(desktop.locator("#next-edge")).to_contain_text("\N{MINUS SIGN}0.98%")
    expect(desktop.locator("#next")).to_contain_text("favours the house")


def test_the_plays_are_for_the_hands_after_a_switch(site, desktop):
    desktop.goto(f"{site}/?rules=switch")
    type_keys(desktop, "t56t6")
    expect(desktop.locator("#call h2")).to_have_text("Switch then stand 10,10 and double 6,5")
    type_keys(desktop, "w")
    expect(desktop.locator("#call h2")).to_contain_text("Stand is best")


@pytest.mark.parametrize("game", ["free-bet", "switch"])
def test_a_22_that_pushes_is_no_bust(site, desktop, cli, game):
    desktop.goto(f"{site}/?rules={game}&up=6&hand=T7&other={'T8' if game == 'switch' else ''}")
    settle(desktop)
    shown = {name: float(text[:-1]) / 100 for name, text in figures(desktop, "#dealer").items()}
    command = desktop.locator("#dealer code").inner_text().removeprefix("bjcalc ")
    answer = cli(f"{command} --json").json
    pushes, bust = answer["paid_apart"]["6"]["22"], answer["upcards"]["6"]["bust"]
    assert (shown["22"], shown["other busts"]) == pytest.approx((pushes, bust - pushes), abs=1e-5)
    assert desktop.locator("#dealer tr", has=desktop.locator(".wins")).count() == 1


def test_a_ten_becomes_a_face_card_in_spanish_21(site, desktop):
    desktop.goto(f"{site}/?hand=97&up=T")
    settle(desktop)
    desktop.locator("#preset").select_option("spanish-21")
    expect(desktop.locator("#plays")).to_contain_text("--rules spanish-21 --hand '9 7' --up K")


def test_by_touch_with_undoing_reloading_and_going_back(site, phone):
    phone.goto(site)
    for name in ("Dealer", "A", "A", "7"):
        key(phone, name).tap()
    expect(phone.locator("#call")).to_contain_text("No insurance")
    keypad = phone.locator("#keys").evaluate("keys => keys.offsetTop")
    for name in ("Seen cards", *"2345678"):
        key(phone, name).tap()
    expect(phone.locator("#seen")).to_contain_text("8\N{MULTIPLICATION SIGN}1")
    assert phone.locator("#keys").evaluate("keys => keys.offsetTop") == keypad
    expect(phone.locator("#count")).to_contain_text("Running +3")
    phone.reload()
    key(phone, "Undo").tap()
    expect(phone.locator("#plays")).to_contain_text("--up A --seen '2 3 4 5 6 7'")
    phone.go_back()
    expect(phone.locator("#plays")).to_contain_text("--up A --seen '2 3 4 5 6 7 8'")
    key(phone, "Shuffle").tap()
    expect(phone.locator("#seen")).to_have_text("None yet")


def test_a_key_keeps_the_focus_and_a_step_that_cannot_be_is_refused(site, desktop):
    desktop.goto(f"{site}/?hand=A7&up=9")
    key(desktop, "10").focus()
    desktop.keyboard.press("Enter")
    expect(desktop.locator("#plays")).to_contain_text("'A 7 10'")
    expect(key(desktop, "10")).to_be_focused()
    desktop.keyboard.press("p")
    expect(desktop.get_by_role("alert")).to_contain_text("is no choice now")
    desktop.keyboard.press("Backspace")
    expect(desktop.get_by_role("status").last).to_contain_text("You: A, 7. Dealer: 9. Hit")


ROUNDS = {
    # Keys, and the question that each leads to; then the last keys, the result and all the cards.
    "": (
        {
            "886": "--hand 88 --up 6",
            "p3": "--hand 83 --up 6 --after-split",
            "dt5": "--hand 85 --up 6 --after-split --seen 3T",
        },
        ("st9", "You win 3 bets", "8863T5T9"),
    ),
    "free-bet": (
        {
            "996": "--hand 99 --up 6",
            "pt": "--hand 9T --up 6 --after-split",
            "s2": "--hand 92 --up 6 --after-split --free --seen T",
        },
        ("d9t2", "You win 3 bets", "996T29T2"),
    ),
    "pontoon": (
        {
            "88": "--hand 88",
            "pt": "--hand 8T --after-split",
            "s4": "--hand 84 --after-split --seen T",
        },
        ("8st9", "Push", "88T48T9"),
    ),
}


@pytest.mark.parametrize("game", ROUNDS)
def test_a_whole_round_with_a_split_has_the_commands_figures(site, desktop, cli, game):
    questions, (last_keys, result, cards) = ROUNDS[game]
    rules = f"--rules {game}" if game else ""
    desktop.goto(f"{site}/?rules={game}")
    for keys, question in questions.items():
        type_keys(desktop, keys)
        answer = cli(f"ev {rules} {question} --json").json
        assert figures(desktop, "#plays") == {a: f"{v:+.6f}" for a, v in answer["ev"].items()}
        expect(desktop.locator("#call h2")).to_contain_text(f"{answer['best'].title()} is best")
    expect(desktop.locator("#hands .held")).to_have_count(2)
    type_keys(desktop, last_keys)
    expect(desktop.locator("#call h2")).to_have_text(result)
    type_keys(desktop, "n")
    edge = cli(f"edge {rules} --seen {cards} --json").json["ev"]
    assert figures(desktop, "#next")["now"] == f"{edge:+.4%}"
    expect(desktop.locator("#hands .card:not(.gap)")).to_have_count(0)
