"""Play a hand: `ev`, `dealer`, `chart` and `serve`."""

from contextlib import suppress
from threading import Thread
from typing import Annotated

import bjcalc
from bjcalc.cli.declaring import command
from bjcalc.cli.game_options import ChosenStrategy, indices_in
from bjcalc.cli.options import (
    Exact,
    IndexSet,
    Irc,
    Spread,
    SystemName,
    Verify,
    count_option,
    option,
    whole_option,
)
from bjcalc.cli.streams import note, show
from bjcalc.cli.table_options import TableChoices
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import DEFAULT_RULES, Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import CHART_FORMATS, Report


@command()
def ev(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    hand: Annotated[
        str, option("--hand", metavar="CARDS", help="Your cards, such as A7, T6 or '8 3 5'.")
    ],
    up: Annotated[
        str | None,
        option("--up", metavar="CARD", help="The dealer's upcard; both cards in Double Exposure."),
    ] = None,
    after_split: Annotated[
        bool,
        option(
            "--after-split", help="The hand came from a split. Its first card is the pair card."
        ),
    ] = False,
    doubled: Annotated[
        bool, option("--doubled", help="The hand has doubled. Include the card that it drew.")
    ] = False,
    free: Annotated[bool, option("--free", help="The split hand is on a free bet.")] = False,
    other: Annotated[
        str | None,
        option("--other", metavar="CARDS", help="In Switch, the other hand's two cards."),
    ] = None,
    exact: Exact = False,
    verify: Verify = False,
) -> Report:
    """The EV of each play for one hand.

    Examples:
      bjcalc ev --hand A7 --up 9
      bjcalc ev --hand 88 --up T --rules "6D H17 DAS" --exact
      bjcalc ev --hand T6 --up T --decks 1 --seen "5 5 4"
      bjcalc ev --hand 7s8s --up 3 --rules spanish-21
      bjcalc ev --hand T6 --other 5T --up 9 --rules switch
    """
    rules = game.rules
    values = bjcalc.solve_hand(
        rules,
        hand,
        up,
        after_split=after_split,
        doubled=doubled,
        free=free,
        other=other,
        shoe=shoe,
        splits=splits,
        exact=exact,
    )
    if rules.switch and other is None:
        note("this is one hand on its own; add --other to see the other's cards, and the switch")
    verification = bjcalc.verify_hand(rules, values, shoe=shoe, splits=splits) if verify else None
    return bjcalc.report(values, verification=verification)


@command()
def dealer(
    game: Game,
    shoe: Shoe,
    up: Annotated[str | None, option("--up", metavar="CARD", help="Only this upcard.")] = None,
    after_peek: Annotated[
        bool, option("--after-peek", help="Given that the dealer has no blackjack.")
    ] = False,
    exact: Exact = False,
) -> Report:
    """The chance of each way that the dealer's hand can end.

    Examples:
      bjcalc dealer
      bjcalc dealer --up A --after-peek --h17
    """
    return bjcalc.report(
        bjcalc.dealer_outcomes(game.rules, up=up, after_peek=after_peek, shoe=shoe, exact=exact)
    )


@command(writes=CHART_FORMATS)
def chart(
    game: Game,
    shoe: Shoe,
    strategy: ChosenStrategy,
    tables: TableChoices,
    paper: Annotated[
        str, option("--paper", metavar="SIZE", help="The paper: a4, letter or pocket.")
    ] = "a4",
    exceptions: Annotated[
        bool, option("--exceptions", help="Add the hands whose exact cards call for another play.")
    ] = False,
    true_count: Annotated[
        float | None,
        count_option(
            "--true-count", help="The chart for this true count, your own cards included."
        ),
    ] = None,
    system: SystemName = "hi-lo",
    indices: IndexSet = None,
    spread: Spread = None,
    irc: Irc = None,
) -> Report:
    """Basic strategy, in the terminal or as a file.

    Examples:
      bjcalc chart --rules "6D H17 DAS"
      bjcalc chart -o chart.pdf --paper pocket
      bjcalc chart --decks 1 --exceptions -o chart.html
      bjcalc chart --rules "6D H17 DAS LS" --indices i18+fab4 -o card.pdf --paper pocket
    """
    from bjcalc.render.chart.printed_chart import parse_paper

    paper = parse_paper(paper)
    valued = bjcalc.value_chart(
        game.rules,
        strategy=strategy or "basic",
        shoe=shoe,
        exceptions=exceptions,
        true_count=true_count,
        system=system,
    )
    return bjcalc.report(
        valued,
        name=game.name,
        paper=paper,
        indices=indices_in(indices, game, tables),
        system=system,
        irc=irc,
        spread=spread,
    )


@command(json=False)
def serve(
    game: Game,
    port: Annotated[
        int, whole_option("--port", help="The port to listen on; 0 for any free one.")
    ] = 8021,
    no_browser: Annotated[bool, option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """The calculator as a page in your browser, with an API. Only this computer can reach it.

    Examples:
      bjcalc serve
      bjcalc serve --rules "6D H17 DAS"
      bjcalc serve --port 0 --no-browser
    """
    import webbrowser

    from bjcalc.cli.web.server import HOST, local_server
    from bjcalc.render.words import short_string

    rules = "" if game.rules == DEFAULT_RULES else short_string(game.rules)
    with local_server(port, rules) as server, suppress(KeyboardInterrupt):
        address = f"http://{HOST}:{server.socket.getsockname()[1]}/"
        show(f"bjcalc is at {address} (Ctrl+C stops it)")
        if not no_browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
