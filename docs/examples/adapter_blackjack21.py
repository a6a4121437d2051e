"""An adapter for the package blackjack21. It has no insurance, and no limit on resplits."""

import json
import sys

from blackjack21 import BlackjackException, Card, GameState, Table

PAYS = {"BLACKJACK": 1.5, "PLAYER_WIN": 1, "DEALER_BUST": 1, "PUSH": 0, "SURRENDER": -0.5}
VALUES = {"A": 11, **dict.fromkeys("TJQK", 10)}


class Stacked(list):
    draw_card = list.pop


def play(request):
    cards = [Card("Spades", c, VALUES.get(c) or int(c)) for c in request["shoe"].split()]
    table, actions = Table([("player", 1)], Stacked(reversed(cards))), request["actions"].split()
    table.start_game()
    try:
        while table.state == GameState.PLAYERS_TURN:
            action = actions.pop(0) if actions else "stand"
            getattr(table, "double_down" if action == "double" else action)()
    except BlackjackException as error:
        return {"error": str(error)}
    hands = table.players[0].hands
    return {
        "player": [[card.rank for card in hand] for hand in hands],
        "dealer": [card.rank for card in table.dealer.hand],
        "insurance": False,
        "net": sum(hand.bet * PAYS.get(hand.result.name, -1) for hand in hands),
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(play(json.loads(line))), flush=True)
