"""A table with seats and a shoe that is dealt down, under S17 with doubles and no splits.

It uses nothing of bjcalc. `rig` may say of any card to put it back and draw again.
"""

import random

from tests.check.small_engine import total

GAME = "S17 DOA SPL0 NS"


def table_log(rounds, seed, *, decks=6, seats=(1,), cut=(1,), burn=0, rig=lambda *_: False):
    """Each line has all that a log could say: its round, seat and shoe, and the cards left."""
    chance, shoe, shoes, ends_at = random.Random(seed), [], 0, 0

    def pick():
        place = int(chance.random() * len(shoe))
        shoe[place], shoe[-1] = shoe[-1], shoe[place]
        return shoe[-1]

    def draw(cards, occasion):
        card = pick()
        if rig(occasion, [*cards, card], chance):
            pick()
        cards.append(shoe.pop())

    for number in range(rounds):
        if fresh := len(shoe) <= ends_at:
            shoe, shoes = list("A23456789TTTT" * 4 * decks), shoes + 1
            ends_at = len(shoe) - chance.choice(cut)
            for _ in range(burn):
                draw([], "burn")
        counts = [shoe.count(card) for card in "A23456789T"] if decks == 1 else None
        marks = {"round": number, "shoe_id": shoes, "shuffled": fresh, "cards_left": len(shoe)}
        dealer, hands = [], [[] for _ in range(chance.choice(seats))]
        for _ in range(2):
            for cards in hands:
                draw(cards, "deal")
            draw(dealer, "dealer")
        played = [[] if total(dealer) == 21 else play(cards, dealer[0], draw) for cards in hands]
        if any(total(cards) <= 21 and (total(cards), len(cards)) != (21, 2) for cards in hands):
            while total(dealer) < 17:
                draw(dealer, "dealer")
        for seat, (cards, actions) in enumerate(zip(hands, played, strict=True)):
            net = won(cards, dealer) * (1 + ("double" in actions))
            sides = {"player": " ".join(cards), "dealer": " ".join(dealer)}
            yield {**sides, "actions": actions, "net": net, "seat": seat, "shoe": counts, **marks}


def play(cards, up, draw):
    if total(cards) in (10, 11) and up not in "TA":
        draw(cards, "double")
        return ["double"]
    actions = []
    while total(cards) < (13 if up in "23456" else 17):
        draw(cards, "hit")
        actions.append("hit")
    return actions + ["stand"] * (total(cards) < 21)


def won(cards, dealer):
    mine, theirs = (total(own) + ((total(own), len(own)) == (21, 2)) / 2 for own in (cards, dealer))
    if mine >= 22 or mine < theirs < 22:
        return -1
    return 0 if mine == theirs else 1.5 if mine == 21.5 else 1


def saying(lines, *marks):
    """The log without its other marks."""
    return (
        {key: line[key] for key in ("player", "dealer", "actions", "net", *marks)} for line in lines
    )
