"""The pictures that `risk` and `count` draw."""

from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bjcalc.analysis.counting.betting import Betting
from bjcalc.analysis.counting.by_count import AtCount
from bjcalc.analysis.counting.count_result import Counting, Dealing
from bjcalc.analysis.risk.risk import Risk
from bjcalc.game.rules.rules import Rules
from bjcalc.render.backends.figure import default_style, figure_bytes
from bjcalc.render.chart.index_tags import count_name
from bjcalc.render.numerals import margin, percent, plural
from bjcalc.render.words import handle

_LOSS, _PUSH, _GAIN = "#3a2140", "#a9b1ba", "#56a5dd"
_LEAST_CHANCE_DRAWN = 5e-5


@default_style()
def risk_plot(risk: Risk, extension: str, session_method: str) -> bytes:
    """A panel for one round, one for the session, or both."""
    figure, panels = _panels(risk.rules, 2 if risk.distribution and risk.session else 1)
    if risk.distribution:
        likely = {
            net: chance
            for net, chance in risk.distribution.items()
            if chance >= _LEAST_CHANCE_DRAWN
        }
        nets, chances = list(likely), list(likely.values())
        bars = panels[0].bar([f"{net:g}" for net in nets], chances, color=list(map(_colour, nets)))
        panels[0].bar_label(bars, [percent(chance, 2) for chance in chances], size=8, padding=2)
        panels[0].set(
            title=f"One round: {'nearly ' if risk.approximated else ''}exact",
            xlabel="Net result, in bets",
            ylabel="Chance",
        )
        panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if session := risk.session:
        nets, density = map(list, zip(*session.curve, strict=True))
        panels[-1].bar(nets, density, nets[1] - nets[0], color=list(map(_colour, nets)), snap=False)
        ahead = percent(session.ahead, 1 if risk.distribution else 0)
        title = f"{plural(session.rounds, 'round')}: ahead {ahead} of the time"
        label = f"Net result, in bets\n{session_method}"
        panels[-1].set(title=title, xlabel=label, ylabel="Chance per bet")
    return figure_bytes(figure, extension)


@default_style()
def count_plot(counting: Counting, rows: list[AtCount], extension: str) -> bytes:
    """The effects of removal, the edge by count and, with bets, the win by count."""
    figure, (removal, edge, *more) = _panels(counting.rules, 3 if counting.betting else 2)
    effects = list(counting.removal.values())
    bars = removal.bar(list(counting.removal), effects, color=list(map(_colour, effects)))
    removal.bar_label(bars, [percent(effect, 3, "+") for effect in effects], size=8, padding=2)
    removal.set(title="The exact effect of removing one card", ylabel="Change in the player's EV")
    removal.margins(y=0.1)
    if counting.dealing:
        _edge_by_count(edge, counting, rows, counting.dealing)
    else:
        _edge_by_mix(edge, counting)
    for panel in (removal, edge):
        panel.axhline(0, color=_PUSH, linewidth=0.8)
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    if counting.betting:
        _win_by_count(more[0], rows, counting.betting)
        more[0].set(xlabel=edge.get_xlabel(), xlim=edge.get_xlim())
    return figure_bytes(figure, extension)


def _edge_by_mix(panel: Axes, counting: Counting) -> None:
    counts = [point.true_count for point in counting.edges]
    panel.plot(counts, [p.optimal for p in counting.edges], "o-", color=_GAIN, label="best play")
    panel.plot(counts, [p.basic for p in counting.edges], "--", color=_LOSS, label="fixed chart")
    title = f"The player's edge by true count ({counting.system}; approximate)"
    panel.set(title=title, xlabel="True count", ylabel="Player's EV", xticks=counts[::2])
    panel.legend(frameon=False)


def _edge_by_count(panel: Axes, counting: Counting, rows: list[AtCount], dealing: Dealing) -> None:
    behind = panel.twinx()
    counts, errors = [row.count for row in rows], [row.ev_error for row in rows]
    panel.errorbar(counts, [row.ev for row in rows], errors, fmt="o-", color=_LOSS, markersize=4)
    behind.bar(counts, [row.frequency for row in rows], color=_PUSH, alpha=0.4)
    behind.set(ylabel="Frequency (bars)", zorder=-1)
    panel.set_facecolor("none")
    behind.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    behind.spines["top"].set_visible(False)
    name = count_name(true_count=dealing.true_count)
    title = f"The edge by {name} ({counting.system}; {dealing.penetration} cards dealt; sampled)"
    panel.set(title=title, xlabel=name.capitalize(), ylabel="Player's EV (line)")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))


def _win_by_count(panel: Axes, rows: list[AtCount], betting: Betting) -> None:
    bets = [betting.bet_at(row.count) * betting.unit for row in rows]
    wins = [100 * bet * row.frequency * row.ev for bet, row in zip(bets, rows, strict=True)]
    bars = panel.bar([row.count for row in rows], wins, color=list(map(_colour, wins)))
    labels = [
        f"{float(f'{bet:.3g}'):g}" if bet != before else ""
        for before, bet in pairwise([None, *bets])
    ]
    panel.bar_label(bars, labels, size=8, padding=2)
    win = f"{betting.win_per_100 * betting.unit:+.2f} {margin(betting.win_error * betting.unit, 2)}"
    title = f"Win per 100 rounds: {win}, SCORE {betting.score:.1f}"
    panel.set_title(f"{title}. Bars are marked where the bet changes", size=10)
    panel.set(ylabel="Win per 100 rounds")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.margins(y=0.1)


def _colour(net: float) -> str:
    return _PUSH if abs(net) < 1e-9 else _GAIN if net > 0 else _LOSS


def _panels(rules: Rules, count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure((7.5, 0.4 + 3.6 * count), layout="constrained")
    figure.suptitle(handle(rules).shorthand, wrap=True, size=9, color="#565e68")
    panels = [figure.add_subplot(count, 1, number + 1) for number in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels
