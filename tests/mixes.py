"""Variants drawn at random: any mix of the keys, on a shoe small enough to deal in every order."""

from contextlib import suppress
from random import Random

from hypothesis import strategies as st

from bjcalc import InputError, Rules, Shoe
from bjcalc.game.running_out import require_enough

CLASSIC = {
    "soft17": ["S17", "H17"],
    "double": ["DOA", "DOA", "DOA", "D8", "10-16", "ND"],
    "double_any_cards": [False, True],
    "das": [False, True, True],
    "resplit_aces": [False, True],
    "hit_split_aces": [False, True],
    "surrender": ["NS", "LS", "LS", "ES", "ES10"],
    "peek": ["PEEK", "ENHC", "ENHC", "PEEKA", "OBO"],
    "natural_pays": ["3:2", "6:5"],
    "charlie": [None, None, 5],
}
KEYS = {
    "remove": ["10", "10 J"],
    "dealer_shows": [0, 2],
    "dealer_max_cards": [2, 3, 4],
    "doubles_returned": [True],
    "double_soft": ["17-21", "none", "12-21"],
    "double_to": [3, 4],
    "max_doubles": [2, 3],
    "hit_after_double": [True],
    "rescue": [True],
    "surrender_any_cards": [True],
    "surrender_after_split": [True],
    "min_stand": [13, 18],
    "play_21": [True],
    "free_double": ["9-11", "4-16"],
    "free_split": ["A 2 3 4 5 6 7 8 9", "A 6 7 8 10"],
    "pairs": ["rank"],
}
CONDITIONS = {
    "total": [21, "17-20", "12-16"],
    "cards": [2, 3, "4+"],
    "natural": [True, False],
    "doubled": [True, False],
    "split": [True, False],
    "dealer_natural": [True, False],
    "dealer_total": [22, "17-19", "23+"],
    "dealer_cards": [2, "4+"],
    "tie": [True, False],
}


def any_row(random, ranks, suits):
    names = random.sample(sorted(CONDITIONS), random.choice([1, 2]))
    row = {name: random.choice(CONDITIONS[name]) for name in names}
    match random.randrange(5):
        case 0:
            row = {"ranks": " ".join(map(str, random.choices(ranks, k=random.choice([2, 3]))))}
        case 1:
            row["dealer_up"] = random.choice(ranks)
    if suits and random.random() < 0.5:
        row["suit"] = random.choice(["same", "spades"])
        row |= {} if "ranks" in row else {"cards": random.choice([2, 3, "2-3"])}
    return row | {"pays": random.choice(["2:1", "3:2", "1:2", "1:1", "push", "lose"])}


def any_forbid(random, ranks):
    conditions = {name: CONDITIONS[name] for name in ("total", "cards", "doubled", "split")}
    cards = [f"{first} {second}" for first in ranks for second in (first, 10, f"{first} {first}")]
    conditions |= {"soft": [True, False], "ranks": cards, "split_of": ranks, "dealer_up": ranks}
    actions = ["hit", "hit", "double", "double", "split", "split", "surrender", "triple", "rescue"]
    while True:
        names = random.sample(sorted(conditions), random.choice([1, 1, 2]))
        row = {"action": random.choice(actions), **{n: random.choice(conditions[n]) for n in names}}
        with suppress(InputError):
            return Rules(forbid=[row]).forbid[0]


def mixed_rules(random, ranks=range(1, 11), max_hands=4, suits=True, switch=False, forbids=0):
    while True:
        keys = {name: random.choice(values) for name, values in CLASSIC.items()}
        keys |= {name: random.choice(KEYS[name]) for name in KEYS if random.random() < 0.3}
        keys["pays"] = [any_row(random, ranks, suits) for _ in range(random.randrange(4))]
        keys["forbid"] = [any_forbid(random, ranks) for _ in range(forbids)]
        keys |= {"switch": True, "switched_natural": random.random() < 0.5} if switch else {}
        with suppress(InputError):
            return Rules(decks=3, max_hands=random.randint(1, max_hands), **keys)


def mixed_game(seed, ranks=4, copies=4, lowest=2, **how):
    """Rules, and a shoe of a few ranks that is topped up with tens until it lasts the round."""
    random = Random(seed)
    held = [10, *random.sample([1, 1, *range(lowest, 10)], ranks - 1)]
    rules = mixed_rules(random, held, **how)
    counts = [random.randint(1, copies) if rank in held else 0 for rank in range(1, 11)]
    while True:
        with suppress(InputError):
            require_enough(Shoe(tuple(counts)), rules)
            return rules, Shoe(tuple(counts))
        counts[-1] += 1


def mixed_games(**how):
    return st.integers(0, 10**9).map(lambda seed: mixed_game(seed, **how))
