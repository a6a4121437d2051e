"""Log rounds of Gymnasium's Blackjack-v1, played by a simple policy."""

import json

import gymnasium

env = gymnasium.make("Blackjack-v1")
env.reset(seed=1)
for _ in range(100_000):
    (total, _, _), _ = env.reset()
    actions, over = [], False
    while not over:
        actions.append("hit" if total < 17 else "stand")
        (total, _, _), reward, over, _, _ = env.step(int(total < 17))
    game = env.unwrapped
    print(
        json.dumps(
            {"player": game.player, "dealer": game.dealer, "actions": actions, "net": reward}
        )
    )
