"""Reports on a hand, on the dealer and on the house edge."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bjcalc
from bjcalc.game.cards import ACE, SUITS, hand_name
from bjcalc.game.dealer import shown_name
from bjcalc.game.hand import orders
from bjcalc.game.rules.rules import SPLITS, Rules, Splits
from bjcalc.game.shoe import chance_of_cards
from bjcalc.numeric import TIE
from bjcalc.render.backends.json_data import as_data, if_present, with_exact
from bjcalc.render.blocks import Block, Table, Text, sentence
from bjcalc.render.numerals import decimal, fraction, margin, percent, plural, signed
from bjcalc.render.report import Report, exact_lines, game_report, joined

if TYPE_CHECKING:
    from bjcalc.analysis.counting.cut_card import CutCardEdge
    from bjcalc.analysis.values.dealer_outcomes import DealerOutcomes
    from bjcalc.analysis.values.edge import Edge
    from bjcalc.analysis.values.verify import Verification
    from bjcalc.engine.hand_values import HandValues
    from bjcalc.game.situation import Situation


_ROUGH_PLACES = 2
_ROUGH_SPLIT = (
    "A split is valued over all suits and faces of the pair, and not for these very cards."
)
_CUT_CARD_METHODS = {
    "covariance": "from the covariance of a shoe's rounds with the exact EV of the cards left",
    "round starts": "from the exact EV at each round's start",
}
STRATEGIES = {
    "optimal": "best play",
    "basic": "basic strategy",
    "mimic": "mimicking the dealer",
    "never-bust": "never risking a bust",
    "chart": "the given chart",
}


def hand_report(values: HandValues, *, verification: Verification | None = None) -> Report:
    report = game_report(_hand_title(values.situation), values.rules, values.shoe)
    report = joined(report, Report(_hand_blocks(values), _hand_data(values)))
    dealt = values.situation
    if dealt.up == ACE and len(dealt.cards) == 2 and not dealt.after_split:
        report = joined(report, _insurance_report(values))
    return _with_verification(report, verification)


def _hand_blocks(values: HandValues) -> list[Block]:
    rules, situation = values.rules, values.situation
    rows = [
        [
            action,
            signed(value, _ROUGH_PLACES if action in values.approximate else 12),
            _remark(values, action),
        ]
        for action, value in values.ev.items()
    ]
    blocks: list[Block] = [Table(rows, align="<><", strong=list(values.ev).index(values.best))]
    if early := values.before_peek:
        surrender, play = signed(early["surrender"], 12), signed(early["play"], 12)
        blocks.append(Text(f"Before the peek: surrender {surrender}, play {play}."))
    lead = "the only play"
    if values.margin is not None:
        lead = f"by {decimal(values.margin, _ROUGH_PLACES if values.approximate else 6)} of the bet"
    best = "Best as dealt" if values.switch else "Best"
    blocks.append(Text(f"{best}: {values.best}, {lead}.", "plain" if values.switch else "strong"))
    blocks += _switch_blocks(values, rules)
    condition = ", given that the dealer has no blackjack" if values.after_peek else ""
    blocks.append(Text(f"EVs are per initial bet{condition}.", "note"))
    if values.approximate:
        blocks.append(Text(_ROUGH_SPLIT, "note"))
    if _taken_as_mixed(situation, rules):
        but = ", and of any suits if it is split" if "split" in values.ev else ""
        blocks.append(
            Text(f"The hand is taken as of mixed suits{but}. Give suits as in 7s8s.", "note")
        )
    if "split" in values.ev or situation.after_split:
        blocks.append(strategy_note("optimal", values.splits))
    labelled = {
        f"{action} (approximate)" if action in values.approximate else action: value
        for action, value in values.ev.items()
    }
    return [*blocks, *exact_lines({**labelled, **(values.switch or {})})]


def _hand_data(values: HandValues) -> dict[str, Any]:
    situation = values.situation
    return {
        "splits": values.splits,
        "hand": hand_name(situation.cards),
        "up": shown_name(situation.shown) if situation.shown else None,
        "after_split": situation.after_split,
        **(as_data(situation, "suit stake free doubles") if values.rules.variant_rules else {}),
        **({"other": hand_name(situation.other)} if situation.other else {}),
        **as_data(values, "after_peek best approximate"),
        **if_present(values, "switch_plays"),
        **with_exact(as_data(values, "ev margin") | if_present(values, "before_peek switch")),
    }


def _remark(values: HandValues, action: str) -> str:
    remarks = {"best": action == values.best, "approximate": action in values.approximate}
    return ", ".join(remark for remark, holds in remarks.items() if holds)


def _taken_as_mixed(situation: Situation, rules: Rules) -> bool:
    suited = (situation.hand._replace(suit=suit) for suit in SUITS)
    return not situation.suits_given and any(map(rules.paytable.suit_counts, suited))


def _switch_blocks(values: HandValues, rules: Rules) -> list[Block]:
    means, plays = values.switch, values.switch_plays
    if not (means and plays):
        return []
    best = "switch" if means["switch"] > means["keep"] + TIE else "keep"
    pairings = values.situation.pairings(rules)
    rows = [
        [choice, " and ".join(hand_name(hand.cards) for hand in hands), signed(means[choice], 12)]
        for choice, hands in pairings.items()
    ]
    lead = decimal(abs(means["switch"] - means["keep"]))
    then = " and ".join(
        f"{play} {hand_name(hand.cards)}"
        for play, hand in zip(plays[best], pairings[best], strict=True)
    )
    return [
        Table(rows, ["both hands", "", "mean EV"], "<<>", strong=list(means).index(best)),
        Text(f"Best: {best}, by {lead} of the bet. Then {then}.", "strong"),
    ]


def _hand_title(situation: Situation) -> str:
    suit = f" of {situation.suit}" if situation.suit else ""
    hand = situation.hand._replace(pair=0) if situation.unlike else situation.hand
    against = f" against {shown_name(situation.shown)}" if situation.shown else ""
    parts = [f"{hand_name(situation.cards)}{suit} ({hand}){against}"]
    if situation.other:
        parts.append(f"beside {hand_name(situation.other)}")
    if situation.after_split:
        parts.append("after a split")
    if situation.doubles or situation.free:
        stakes = {"real": situation.stake, "free": situation.free}
        bets = [plural(count, f"{kind} bet") for kind, count in stakes.items() if count]
        parts.append(f"{'doubled to' if situation.doubles else 'on'} {' and '.join(bets)}")
    return ", ".join(parts)


def dealer_blocks(dealer: DealerOutcomes) -> list[Block]:
    upcards = {up: {**dealer.upcards[up], **dealer.paid_apart.get(up, {})} for up in dealer.upcards}
    header = ["up", *next(iter(upcards.values()))]
    rows = [[up, *map(decimal, chances.values())] for up, chances in upcards.items()]
    when = "given that the dealer has no blackjack" if dealer.after_peek else "before any peek"
    cards_out = ("no card", "only the upcard", "only those two cards")[dealer.rules.dealer_shows]
    overlap = " The columns after bust overlap the others." if dealer.paid_apart else ""
    return [
        Table(rows, header, ">"),
        Text(f"Chances {when}, with {cards_out} out of the shoe.{overlap}", "note"),
        *exact_lines(
            {f"{name} with {up} up": p for up in upcards for name, p in upcards[up].items()}
        ),
    ]


def dealer_report(dealer: DealerOutcomes) -> Report:
    figures = as_data(dealer, "upcards") | if_present(dealer, "paid_apart")
    data = {"after_peek": dealer.after_peek, **with_exact(figures)}
    return joined(
        game_report("The dealer's outcomes", dealer.rules, dealer.shoe),
        Report(dealer_blocks(dealer), data),
    )


def _insurance_report(values: HandValues) -> Report:
    wager = bjcalc.insurance(values.shoe, values.situation.cards + values.situation.other)
    advice = "take it" if wager.ev > 0 else "decline it"
    value = f"{percent(wager.ev, 4, '+')} of its stake ({fraction(wager.ev)})"
    return Report([Text(f"Insurance returns {value}: {advice}.")], {"insurance": wager})


def edge_report(edge: Edge, *, verification: Verification | None = None) -> Report:
    headline = [
        ["House edge", percent(edge.house_edge, 6)],
        ["RTP per initial bet", percent(edge.rtp, 6)],
        ["RTP per total wagered", percent(edge.rtp_total_wagered, 6)],
        ["Average wager", decimal(edge.average_wager, 7)],
    ]
    chance = {
        shown_name(s): orders(s) * chance_of_cards(edge.shoe, s) for s in edge.rules.dealer.showings
    }
    upcards = [
        [up, percent(chance[up], 2), percent(ev, 4, "+"), percent(ev * chance[up], 4, "+")]
        for up, ev in edge.by_upcard.items()
    ]
    shows = "upcard" if edge.rules.dealer_shows == 1 else "dealer"
    header = [shows, "chance", "player's EV", "share of EV"]
    figures = as_data(edge, "ev house_edge rtp average_wager rtp_total_wagered")
    blocks: list[Block] = [
        Table(headline, strong=0),
        *suits_note(edge),
        *([Table(upcards, header, ">")] if edge.rules.dealer_shows else []),
        Text("One round off the top of the shoe, with no insurance taken.", "note"),
        strategy_note(edge.strategy, edge.splits),
        *switch_note(edge.rules),
        *exact_lines(figures),
    ]
    data = as_data(edge, "strategy splits approximate")
    data |= with_exact(figures | as_data(edge, "by_upcard"))
    heading = game_report(f"House edge under {STRATEGIES[edge.strategy]}", edge.rules, edge.shoe)
    return _with_verification(joined(heading, Report(blocks, data)), verification)


def cut_card_report(edge: CutCardEdge) -> Report:
    top, error = edge.top, margin(edge.standard_error, 4, in_percent=True)
    method = _CUT_CARD_METHODS[edge.method]
    rows = [
        ["House edge per round", percent(-edge.ev), error],
        ["Off the top (exact)", percent(top.house_edge), ""],
        ["The cut card adds", percent(-edge.change, 4, "+"), error],
        ["RTP per initial bet", percent(1 + edge.ev), error],
    ]
    blocks: list[Block] = [
        Table(rows, strong=0),
        Text(
            f"Sampled, not exact: ± is one standard error. It comes {method}, "
            f"over {edge.samples:,} shoes (seed {edge.seed}) of {edge.rounds_per_shoe:.1f} rounds."
        ),
        Text("One box, no burn card; a round starts while the cut card is undealt.", "note"),
    ]
    data = {
        "strategy": top.strategy,
        "ev": edge.ev,
        "house_edge": -edge.ev,
        "rtp": 1 + edge.ev,
        "average_wager": top.average_wager,
        "rtp_total_wagered": 1 + edge.ev / top.average_wager,
        "off_the_top": top.ev,
        **as_data(edge, "penetration change standard_error method samples seed rounds_per_shoe"),
    }
    dealing = f"dealing {edge.penetration} of {top.shoe.size} cards"
    title = f"House edge under {STRATEGIES[top.strategy]}, {dealing}"
    return joined(game_report(title, top.rules, top.shoe), Report(blocks, data))


def verification_report(check: Verification) -> Report:
    verdict = "agrees" if check.agrees else "DISAGREES"
    blocks: list[Block] = [
        Text("Recomputed by the plain recursion", "heading"),
        Table([[name, signed(value, 15)] for name, value in check.recursion.items()]),
        Text(
            f"The engine {verdict}: the largest difference is {float(check.difference):.2g}.",
            "good" if check.agrees else "bad",
        ),
    ]
    data = as_data(check, "recursion difference agrees")
    return Report(blocks, {"verify": data}, check.agrees)


def _with_verification(report: Report, verification: Verification | None) -> Report:
    return joined(report, verification_report(verification)) if verification else report


def suits_note(edge: Edge) -> list[Text]:
    note = (
        "Approximate in the last digits: a pair is split in some suits only, and a split is valued "
        "over all suits."
    )
    return [Text(note, "note")] if edge.approximate else []


def switch_note(rules: Rules) -> list[Text]:
    note = "Figures are per initial bet, which is half the round's, with the best switches."
    return [Text(note, "note")] if rules.switch else []


def strategy_note(strategy: str, splits: Splits) -> Text:
    if strategy != "optimal":
        return Text("Split hands follow the chart too, and resplit whenever they may.", "note")
    return Text(sentence(f"{SPLITS[splits]} ({splits})"), "note")
