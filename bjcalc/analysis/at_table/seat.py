"""All that a player has seen and done, kept as a list of steps.

A step is a card, a suit for the last card, or a command or its key. A bare card goes wherever the
round needs one. Steps are kept in a full form: commands by name, and each card after the letter of
its place, as in `p8 p8 u10 split p3 double pK`. Dropping the last one undoes it.
"""

import re
from collections.abc import Iterable
from typing import cast

from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.cards import PLAIN_CARDS, SUITS, Card, card_name, parse_faces
from bjcalc.game.dealer import natural_holes
from bjcalc.game.draws import with_cards
from bjcalc.game.hand import Hand
from bjcalc.game.round import Step
from bjcalc.game.round_so_far import Given, RoundSoFar, round_so_far
from bjcalc.game.rules.rules import Rules
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe

PLAYER, DEALER, SEEN, FACE_DOWN = "p", "u", "x", "f"
"""The places of cards. Only in practice is a card known while it is face down."""
KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "triple": "l",
    "quadruple": "g",
    "split": "p",
    "surrender": "r",
    "rescue": "r",
    "keep": "e",
    "switch": "w",
    "insure": "i",
    "decline": "o",
    "blackjack": "b",
    "next": "n",
    "clear": "x",
    "shuffle": "z",
}
"""Each command, and its key. `blackjack` says that the peek found one."""
ROUND_ENDS = ("next", "clear", "shuffle")

_CARD_STEP = re.compile(r"([puxf]?)((?:10|[2-9AaTtJjQqKk])[shdc]?)")
_SUIT_OF_KEY = {suit[0]: suit for suit in SUITS}


class Seat:
    def __init__(self, rules: Rules, steps: Iterable[str] = ()) -> None:
        """A step that cannot be taken is left out, and `refused` says why."""
        self.rules, self.full_shoe = rules, Shoe.of(rules)
        self.steps: list[str] = []
        self.given, self.refused = Given(), ""
        self.seen: list[Card] = []
        """The cards that are out of the shoe, and not part of this round."""
        self.face_down: list[Card] = []
        steps = list(steps)
        past = max((n for n, step in enumerate(steps) if step in ROUND_ENDS), default=0)
        for number, step in enumerate(steps):
            try:
                self.take(step, is_past=number < past)
            except InputError as error:
                self.refused = self.refused or str(error)

    @property
    def round(self) -> RoundSoFar:
        return round_so_far(self.rules, self.given)

    @property
    def cards_out(self) -> list[Card]:
        """Every card that the player knows to be gone. An infinite shoe loses none."""
        out = [*self.seen, *self.given.player, *self.given.dealer]
        return [] if self.full_shoe.infinite else out

    @property
    def commands(self) -> tuple[str, ...]:
        """Those that can be given now."""
        state = self.round
        insurance = ("insure", "decline") if state.may_insure else ()
        peek = ("blackjack",) if state.awaits_peek else ()
        return (*state.choices, *insurance, *peek, *ROUND_ENDS)

    @property
    def lacks_suit(self) -> bool:
        """Whether the last step was a card of the player's, whose suit may change its pay."""
        place, card = self._last_card()
        if place != PLAYER or not card or card.suit or not self.rules.paytable.sees_suits:
            return False
        before = round_so_far(self.rules, self.given._replace(player=self.given.player[:-1]))
        held = before.hands[before.in_turn]
        suited = (with_cards(self.rules, Hand(), *held, card._replace(suit=s)) for s in SUITS)
        return any(hand.suit for hand in suited)

    def take(self, step: str, *, is_past: bool = False) -> None:
        """A past round only tells which cards are gone, so it stands when the rules change."""
        if written := _CARD_STEP.fullmatch(step):
            place, (card,) = written[1], parse_faces(written[2])
            self._take_card(place, self._in_deck(card), is_past=is_past and bool(place))
        elif step in SUITS or (step in _SUIT_OF_KEY and self._means_a_suit(step)):
            self._take_suit(_SUIT_OF_KEY[step[0]])
        else:
            self._take_command(step if is_past and step in KEYS else self._command(step))

    def _means_a_suit(self, key: str) -> bool:
        """`s`, `h` and `d` are moves too. After a card, they are its suit if that can matter."""
        _, card = self._last_card()
        is_move = any(KEYS[command] == key for command in self.commands)
        may_be_suit = self.rules.paytable.sees_suits and card and not card.suit
        return bool(may_be_suit) and (self.lacks_suit or not is_move)

    def _command(self, step: str) -> str:
        meant = [command for command, key in KEYS.items() if step in (command, key)]
        if offered := [command for command in meant if command in self.commands]:
            return offered[0]
        if meant:
            raise ImpossibleError(f"{quote(meant[0])} is no choice now")
        raise InputError(f"{quote(step)} is neither a card nor a choice")

    def _take_command(self, command: str) -> None:
        if command == "blackjack":
            for rank in natural_holes(self.round.shown)[0]:
                self._put(DEALER, self._in_deck(PLAIN_CARDS[rank]))
            return
        if command in ROUND_ENDS:
            self._end_round(command)
        elif command in ("insure", "decline"):
            self.given = self.given._replace(insured=command == "insure")
        else:
            self.given = self.given._replace(choices=(*self.given.choices, cast(Step, command)))
        self.steps.append(command)

    def _end_round(self, command: str) -> None:
        if command == "shuffle" or self.full_shoe.infinite:
            self.seen = []
            starts = [n for n, step in enumerate(self.steps) if step in ("shuffle", command)]
            del self.steps[: max(starts, default=0)]  # one shoe is kept, to be undone
        elif command == "next":
            self.seen = [*self.cards_out, *self.face_down]
        self.given, self.face_down = Given(), []

    def _take_card(self, place: str, card: Card, *, is_past: bool) -> None:
        if is_past or place in (SEEN, FACE_DOWN):
            return self._put(place, card)
        state = self.round
        needed = {"dealer's card": DEALER, "nothing": SEEN}.get(state.wanted, PLAYER)
        if (place or needed) == DEALER:
            self._require_dealers_turn(card)
        elif (place or needed) == PLAYER and state.wanted != "player's card":
            if "hit" not in state.choices:
                raise ImpossibleError("your hand takes no card now")
            self._require_left(card)
            self._take_command("hit")
        return self._put(place or needed, card)

    def _require_dealers_turn(self, card: Card) -> None:
        """The dealer also takes a card early to show it, or to turn over a natural."""
        state = self.round
        if len(self.given.dealer) < self.rules.dealer_shows:
            return
        is_peeking = state.awaits_peek or (state.hole and not state.finished)
        holes = natural_holes(tuple(held.rank for held in self.given.dealer))
        makes_natural = is_peeking and any(hole[:1] == (card.rank,) for hole in holes)
        if not (makes_natural or (state.finished and state.wanted == "dealer's card")):
            raise ImpossibleError("the dealer takes no card now")
        round_so_far(self.rules, self.given._replace(dealer=(*self.given.dealer, card)))

    def _put(self, place: str, card: Card) -> None:
        if place == DEALER and self.face_down[:1] == [card]:
            self.face_down.pop(0)
        self._require_left(card)
        if place == PLAYER:
            self.given = self.given._replace(player=(*self.given.player, card))
        elif place == DEALER:
            self.given = self.given._replace(dealer=(*self.given.dealer, card))
        else:
            (self.seen if place == SEEN else self.face_down).append(card)
        self.steps.append(f"{place}{card}")

    def _take_suit(self, suit: str) -> None:
        place, card = self._last_card()
        if not card:
            raise ImpossibleError("a suit comes just after its card")
        changed = Seat(self.rules, [*self.steps[:-1], f"{place}{card._replace(suit=suit)}"])
        if changed.refused:
            raise ImpossibleError(changed.refused)
        self.steps, self.given, self.seen = changed.steps, changed.given, changed.seen

    def _last_card(self) -> tuple[str, Card | None]:
        """Its place and the card, if the last step was one."""
        written = _CARD_STEP.fullmatch(self.steps[-1]) if self.steps else None
        places = {PLAYER: self.given.player, DEALER: self.given.dealer, SEEN: self.seen}
        if written and written[1] in places:
            return written[1], places[written[1]][-1]
        return "", None

    def _in_deck(self, card: Card) -> Card:
        """Where the decks lack a ten-valued face, as Spanish 21 lacks the 10, another stands in."""
        faces = self.rules.deck.faces_of(card.rank)
        if not faces:
            raise ImpossibleError(f"this game's decks hold no {card_name(card.rank)}")
        return card if card.face in faces else card._replace(face=faces[-1])

    def _require_left(self, card: Card) -> None:
        out = [*self.cards_out, card]
        if sum(other.rank == card.rank for other in out) > self.full_shoe.count(card.rank):
            raise ImpossibleError(f"no {card_name(card.rank)} is left in the shoe")
        if self.rules.sees_cards:
            like_it = [other for other in out if other.rank == card.rank]
            self.rules.deck._replace(seen=telling_cards(self.rules, like_it)).require_seen()
