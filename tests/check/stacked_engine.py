"""Engines that speak the protocol of `check engine`, in any manner. They use nothing of bjcalc."""

from dataclasses import dataclass

from tests.check.small_engine import Engine, pips, total


class Refused(Exception):
    pass


@dataclass
class Box:
    cards: list
    stake: int = 1
    free: int = 0
    doubled: bool = False


class Classic(Engine):
    """The default game, with any of the small engine's faults.

    In `order`, H is a hole card before the upcard, and K one that is dealt only for a peek.
    """

    most_hands, resplit_aces, surrender, shows = 2, False, True, 1

    def __init__(self, fault=None, *, order="PDPD", das=True, **habits):
        super().__init__(fault, das)
        self.order = order
        self.together = self.last = self.lists_legal = self.flat = self.quiet = False
        self.insurance = self.refuses = True
        vars(self).update(habits)

    def __call__(self, request):
        self.shoe = iter(request["shoe"].split())
        self.asked, self.actions, self.legal = iter(request["actions"].split()), [], []
        try:
            answer = self.round(request["insurance"] and self.insurance)
        except Refused as action:
            return {"error": f"no {action} now"}
        if not self.quiet:
            answer["actions"] = self.actions
        return answer | ({"legal": self.legal} if self.lists_legal else {})

    def draw(self):
        card = next(self.shoe)
        return Suited(card) if len(card) > 1 else card

    def round(self, insure):
        player, dealer = [], []
        for side in self.order:
            if side == "P":
                player.append(self.draw())
            elif side != "K" or pips(dealer[0]) in (1, 10):
                dealer.append(self.draw())
        if "H" in self.order:
            dealer.reverse()
        self.drawn, boxes = list(player), [Box(list(player))]
        if total(dealer) != 21 or self.fault == "the dealer does not peek":
            for box in boxes:  # the list grows
                self.play_box(box, boxes)
        if len(dealer) == 1:
            dealer.append(self.draw())
        natural, split = total(dealer) == 21, len(boxes) > 1
        live = [self.player_total(b.cards) for b in boxes if self.player_total(b.cards) <= 21]
        at_once = total(player) == 21 and self.fault != "a natural ties a drawn 21"
        if live and not at_once and "surrender" not in self.actions:
            while self.dealer_draws(dealer, max(live)):
                dealer.append(self.draw())
        net = sum(self.pay(box, dealer, split) for box in boxes)
        if "surrender" in self.actions:
            net = -0.5
        if natural and self.order in ("PDP", "PPD", "DPP") and total(player) != 21:
            net = -1  # it could not peek, so the natural takes just the first bet
        if insured := insure and pips(dealer[0]) == 1:
            net += (0.5 if self.fault == "insurance pays 1:1" else 1) if natural else -0.5
        hands = [list(map(written, box.cards)) for box in boxes]
        cards = " ".join(map(written, self.drawn)) if self.flat else hands
        dealer = list(map(written, dealer))
        return {"player": cards, "dealer": dealer, "insurance": insured, "net": net}

    def play_box(self, box, boxes):
        if len(box.cards) == 1:
            box.cards.append(self.draw())
        if box is not boxes[0]:
            self.drawn.append(box.cards[1])
        while not box.doubled and (offered := self.choices(box.cards, len(boxes))):
            action = next(self.asked, "stand")
            if action not in offered and self.refuses:
                raise Refused(action)
            self.legal.append(offered)
            self.actions.append(action := action if action in offered else "stand")
            if action in ("stand", "surrender"):
                return
            if action == "double":
                self.double(box)
            if action == "split":
                new = self.new_box(box.cards.pop(1))
                place = next(n for n, other in enumerate(boxes) if other is box)
                boxes.insert(len(boxes) if self.last else place + 1, new)
            box.cards.append(self.draw())
            self.drawn.append(box.cards[-1])
            if action == "split" and self.together:
                new.cards.append(self.draw())

    def choices(self, cards, hands):
        offered = [a for a in self.offers(cards, hands > 1) if a != "surrender" or self.surrender]
        pair = len(cards) == 2 and pips(cards[0]) == pips(cards[1])
        if pair and 1 < hands < self.most_hands and (offered or self.resplit_aces):
            return [*(offered or ["stand"]), "split"]
        return offered

    def double(self, box):
        box.stake, box.doubled = 2 * box.stake, True

    def new_box(self, card):
        return Box([card])

    def pay(self, box, dealer, split):
        return self.settle(box.cards, box.stake, dealer, split)


class FreeBet(Classic):
    """Hard 9 to 11 doubles free, and any pair but tens splits free. A dealer's 22 pushes."""

    most_hands, resplit_aces, surrender = 4, True, False

    def dealer_draws(self, cards, best_hand):
        return total(cards) < 17 or (total(cards) == 17 and sum(map(pips, cards)) == 7)

    def double(self, box):
        whole, box.doubled = box.stake + box.free, True
        if 9 <= total(box.cards) <= 11:
            box.free += whole
        else:
            box.stake += whole

    def new_box(self, card):
        return Box([card]) if pips(card) == 10 else Box([card], stake=0, free=1)

    def pay(self, box, dealer, split):
        gain = self.settle(box.cards, 1, dealer, split)
        if total(dealer) == 22 and gain == 1:
            return 0
        return gain * (box.stake + box.free if gain > 0 else box.stake)


class SuitedBonus(Classic):
    """With resplits. Any 21 wins, and three cards of one suit that make it pay 2 to 1."""

    most_hands = 4
    RULES = (
        'SPL3 pays=[{total=21,cards=3,suit="same",pays=2},'
        "{total=21,natural=false,dealer_natural=false,pays=1}]"
    )

    def pay(self, box, dealer, split):
        natural = len(box.cards) == 2 and not split
        if total(box.cards) != 21 or natural:
            return super().pay(box, dealer, split)
        suited = len(box.cards) == 3 and len({card.suit for card in box.cards}) == 1
        return box.stake * (2 if suited else 1)


class Suited(str):
    """A face that remembers its suit."""

    def __new__(cls, text):
        card = super().__new__(cls, text[0])
        card.suit = text[1]
        return card


def written(card):
    return card + getattr(card, "suit", "")
