"""Who plays Three-Line."""

from analyzer.strategies import Strategy, shipped_weights

STRATEGIES = (
    Strategy("random", "random", "Picks any legal action, staying included, with equal chance."),
    Strategy(
        "novice",
        "novice",
        "A young child, who flips anywhere, takes a line when the flipped tile gives one, and "
        "otherwise likes to put it beside its twin.",
    ),
    Strategy(
        "casual",
        "casual",
        "Plays like the novice, but also sees every line that one action is sure to make.",
    ),
    Strategy(
        "expert",
        "expert",
        "Plans two actions, uses Ditto and the Ball, flips where the odds are best, and avoids "
        "leaving a sure line to the next player.",
        shipped_weights(__package__),
    ),
)
