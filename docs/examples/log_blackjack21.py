"""Log rounds of the blackjack21 package, played at random."""

import json
import random

from blackjack21 import DEFAULT_SUITS, Deck, GameState, Table

# It names each hand's result, and leaves the money to its caller.
PAYS = {"BLACKJACK": 1.5, "PLAYER_WIN": 1, "DEALER_BUST": 1, "PUSH": 0, "SURRENDER": -0.5}
MOST_HANDS = 8  # it sets no limit of its own

random.seed(1)
deck = Deck(DEFAULT_SUITS, count=8)
table = Table([("player", 1)], deck, on_round_reset=deck.reset)
for _ in range(50_000):
    table.start_game()
    hands = table.players[0].hands
    # It deals both split hands their second card at once; the log goes hand by hand.
    cards, actions, playing = list(hands[0]), [], 0
    while table.state == GameState.PLAYERS_TURN:
        while hands[playing] is not table.current_hand:
            playing += 1
            cards.append(hands[playing][1])
        offered = sorted(action.value for action in table.available_actions())
        splits = "split" in offered and len(hands) < MOST_HANDS
        actions.append("split" if splits else random.choice([a for a in offered if a != "split"]))
        getattr(table, actions[-1].replace("double", "double_down"))()
        if actions[-1] in ("hit", "double", "split"):
            cards.append(hands[playing][-1])
    cards += [hand[1] for hand in hands[playing + 1 :]]
    logged = {
        "player": [card.rank for card in cards],
        "dealer": [card.rank for card in table.dealer.hand],
        "actions": actions,
        "net": sum(hand.bet * PAYS.get(hand.result.name, -1) for hand in hands),
    }
    print(json.dumps(logged))
