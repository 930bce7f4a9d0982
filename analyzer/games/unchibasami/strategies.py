"""Who plays Unchibasami."""

from analyzer.strategies import Strategy, shipped_weights

STRATEGIES = (
    Strategy("random", "random", "Picks any legal action, passing included, with equal chance."),
    Strategy(
        "novice",
        "novice",
        "Bids any card for a pot that looks good and pinches when able, and dodges a bad pot.",
    ),
    Strategy(
        "casual",
        "casual",
        "Enters high and pinches low, sheds spare cards, and keeps a bonus once it is in hand.",
    ),
    Strategy(
        "expert",
        "expert",
        "Counts the rivals' cards, weighs ties, the forced auction, DOUBLE and toilet, plans for "
        "the bonus, plays to the score, and mixes close choices.",
        shipped_weights(__package__),
    ),
)
