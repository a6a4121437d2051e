"""A round's variance, and the covariance of two boxes.

Both need only pairs of hands against one dealer's hand, so they are exact with resplits too.
"""

from bjcalc.blas import one_thread
from bjcalc.engine.results.final_hands import box_hands, split_pairings
from bjcalc.engine.results.joint import mean_product, outcomes_of
from bjcalc.engine.results.switching import product_of_both_hands
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.switch import SwitchPlay
from bjcalc.progress import track


@one_thread()
def variance(solved: Solution) -> float:
    """The square of a box's net is the sum of its hands' squares and of their pairs' products."""
    play, mean_square = solved._play, 0.0
    for column, box in enumerate(box_hands(play.plans, power=2)):
        mean_square += (box.ways * outcomes_of(play.masses, column, box.keys)).sum()
    for column, pairs in track(split_pairings(play.plans).items(), "Pairs of split hands"):
        mean_square += 2 * mean_product(play.masses, column, pairs.products())
    if isinstance(play, SwitchPlay):  # the net is the mean of two boxes
        mean_square = (mean_square + product_of_both_hands(play)) / 2
    return max(float(mean_square - play.ev**2), 0)


@one_thread()
def covariance(solved: Solution) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    play, product = solved._play, 0.0
    for column, box in enumerate(track(box_hands(play.plans), "Two boxes")):
        product += mean_product(play.masses, column, [(box, box)])
    return float(product - play.ev**2)
