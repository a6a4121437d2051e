"""A program written from an earlier manual keeps working. `test_docs` runs the present one."""

import pickle

import bjcalc
from tests.support import close


def test_a_program():
    rules = bjcalc.Rules.parse("6D H17 DAS").amend(surrender="late", double="9-11")
    assert (rules.double, rules.surrender, rules.charlie, rules.decks) == ("D9", "LS", None, 6)
    assert " ".join(word.text for word in rules.words) == f"{rules} NDAN NOCHARLIE"
    assert pickle.loads(pickle.dumps(rules)) == rules

    situation = bjcalc.solve_hand(rules, [8, 8], 10).situation
    assert (situation.cards, situation.up, situation.after_split) == ((8, 8), 10, False)
    assert (situation.hand.total, situation.hand.pair, situation.out) == (16, 8, (8, 8, 10))
    legal = bjcalc.legal_actions(rules, "8 8", "10")
    assert legal == ("stand", "hit", "split", "surrender")

    def cell(row, _up):
        kind, value, _cards = row
        return () if kind == "pair" else ("hit",) if value < 17 else ("stand",)

    chart = bjcalc.Chart.of(cell)
    assert chart.action(situation.hand, 10, legal) == "hit"
    mimic = bjcalc.house_edge(rules.amend(soft17="S17"), strategy="mimic")
    assert bjcalc.solve(mimic.rules, chart=chart).ev == close(mimic.ev)
