"""A round's second moments. They need only pairs of hands, so they are exact with resplits too."""

from bjcalc.engine.results.final_hands import box_hands, settling, split_pairings
from bjcalc.engine.results.joint import chances, joint_chances
from bjcalc.engine.results.switching import mean_product
from bjcalc.engine.solve.play import Play
from bjcalc.engine.solve.switch import SwitchPlay
from bjcalc.progress import track


def variance(play: Play | SwitchPlay) -> float:
    """The square of a box's net is the sum of its hands' squares and of their pairs' products."""
    square = 0.0
    for column, box in enumerate(box_hands(play.plans)):
        net, _ = settling(play.game, column)
        square += (chances(play.masses, column, box) * net**2).sum()
    for column, products in track(split_pairings(play.plans).items(), "Pairs of split hands"):
        net, _ = settling(play.game, column)
        square += 2 * (joint_chances(play.masses, column, products) * net[:, None] * net).sum()
    if isinstance(play, SwitchPlay):  # the square of the mean of two boxes
        square = (square + mean_product(play)) / 2
    return max(float(square - play.ev**2), 0)


def covariance(play: Play | SwitchPlay) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    product = 0.0
    for column, box in enumerate(track(box_hands(play.plans), "Two boxes")):
        net, _ = settling(play.game, column)
        product += (joint_chances(play.masses, column, [(box, box)]) * net[:, None] * net).sum()
    return float(product - play.ev**2)
