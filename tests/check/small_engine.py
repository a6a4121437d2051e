"""The default game as an engine's author might write it, with faults that can be switched on.

It uses nothing of bjcalc. The faults are those that public bug reports show in real engines.
"""

import random

FAULTS = (
    "two aces and a ten make 22",
    "the dealer's ace stays at 11",
    "the dealer stops when ahead",
    "the dealer hits soft 17",
    "a natural ties a drawn 21",
    "of two naturals one is paid",
    "a split 21 is paid as a natural",
    "split is offered after a hit",
    "a busted split hand is paid",
    "insurance pays 1:1",
    "the dealer does not peek",
    "no-das does nothing",
)
SHOE = list("A23456789TJQK" * 32)


def pips(card):
    return 1 if card == "A" else 10 if card in "TJQK" else int(card)


def total(cards):
    hard = sum(map(pips, cards))
    return hard + 10 if "A" in cards and hard < 12 else hard


class Engine:
    def __init__(self, fault=None, das=True):
        self.fault, self.das = fault, das or fault == "no-das does nothing"

    def player_total(self, cards):
        if self.fault == "two aces and a ten make 22" and sorted(map(pips, cards)) == [1, 1, 10]:
            return 22
        return total(cards)

    def dealer_total(self, cards):
        if self.fault == "the dealer's ace stays at 11" and "A" in cards:
            return sum(map(pips, cards)) + 10
        return total(cards)

    def dealer_draws(self, cards, best_hand):
        held = self.dealer_total(cards)
        if self.fault == "the dealer stops when ahead" and held > best_hand:
            return False
        soft_17 = held == 17 and sum(map(pips, cards)) == 7
        return held < 17 or (soft_17 and self.fault == "the dealer hits soft 17")

    def offers(self, cards, split):
        if self.player_total(cards) >= 21 or (split and cards[0] == "A"):
            return []
        two, pair = len(cards) == 2, pips(cards[0]) == pips(cards[1])
        may = {
            "double": two and (self.das or not split),
            "split": pair and not split and (two or self.fault == "split is offered after a hit"),
            "surrender": two and not split,
        }
        return ["stand", "hit", *filter(may.get, may)]

    def play(self, draw, choose, insure):
        """One round: its line of the log, and the actions on offer at each step."""
        first, up, second, hole = (draw("start") for _ in range(4))
        player, dealer, actions, legal = [first, second], [up, hole], [], []
        insured, natural = insure and up == "A", total(dealer) == 21
        waiting, done, split = [[first, second]], [], False
        peeked = natural and self.fault != "the dealer does not peek"
        while waiting:
            cards, stake = waiting.pop(0), 1
            if len(cards) == 1:
                cards.append(draw("player"))
                player.append(cards[-1])
            while not peeked and stake == 1 and (offered := self.offers(cards, split)):
                legal.append(offered)
                actions.append(action := choose(offered, total(cards)))
                if action in ("stand", "surrender"):
                    break
                if action == "split":
                    split, waiting, cards = True, [cards[1:2]], cards[:1]
                stake += action == "double"
                cards.append(draw("player"))
                player.append(cards[-1])
            done.append((cards, stake))

        live = [self.player_total(cards) for cards, _ in done if self.player_total(cards) <= 21]
        paid_at_once = total([first, second]) == 21 and self.fault != "a natural ties a drawn 21"
        if live and not (paid_at_once or "surrender" in actions):
            while self.dealer_draws(dealer, max(live)):
                dealer.append(draw(dealer))
        net = sum(self.settle(cards, stake, dealer, split) for cards, stake in done)
        if "surrender" in actions:
            net = -0.5
        if insured:
            net += (0.5 if self.fault == "insurance pays 1:1" else 1) if natural else -0.5
        sides = {"player": player, "dealer": dealer, "actions": actions}
        return {
            **{k: " ".join(v) for k, v in sides.items()},
            "insurance": insured,
            "net": net,
        }, legal

    def settle(self, cards, stake, dealer, split):
        mine, theirs = self.player_total(cards), self.dealer_total(dealer)
        counts = not split or self.fault == "a split 21 is paid as a natural"
        natural, against = (
            counts and (mine, len(cards)) == (21, 2),
            (theirs, len(dealer)) == (21, 2),
        )
        if natural and against:
            return 1.5 if self.fault == "of two naturals one is paid" else 0
        if natural:
            return 0 if theirs == 21 else 1.5
        if against or (mine > 21 and not (split and self.fault == "a busted split hand is paid")):
            return -stake
        return stake if theirs > 21 or mine > theirs else -stake * (mine < theirs)

    def log(self, rounds, seed, rescues=0.0):
        """Rounds from fresh shoes, played by whim. `rescues` is the share of busts avoided."""
        chance, shoe, dealt = random.Random(seed), SHOE.copy(), 0

        def pick():
            return dealt + int(chance.random() * (len(shoe) - dealt))

        def draw(to):
            nonlocal dealt
            place = pick()
            if (
                isinstance(to, list)
                and total([*to, shoe[place]]) > 21
                and chance.random() < rescues
            ):
                while not 17 <= total([*to, shoe[place]]) <= 21:
                    place = pick()
            shoe[dealt], shoe[place] = shoe[place], shoe[dealt]
            dealt += 1
            return shoe[dealt - 1]

        def choose(offered, held):
            if "split" in offered and chance.random() < 0.6:
                return "split"
            return chance.choice(offered) if chance.random() < 0.3 else offered[held < 15]

        for _ in range(rounds):
            dealt = 0
            yield self.play(draw, choose, chance.random() < 0.5)[0]
