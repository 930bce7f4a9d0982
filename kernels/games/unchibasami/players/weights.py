"""The expert's parameters, as users meet them and as its code reads them."""

import numpy as np

from kernels.compiler.records import record
from kernels.core.records import Weight

# The weights that change with the number of players. A lowest card wins a duel, for one, but in a
# crowd it mostly ties.
SCALED = ("caution", "plain_appetite", "bonus_appetite", "doubt_per_round", "rival_pinches_low")
SHIFTED = ("denial", "lowest_card_worth", "entry_bias", "maggot_entry_bias", "pinch_bias")

# Points are counted in typical poop cards, so that the weights suit any deck.
SETTINGS = (
    Weight("mixing", 0.04, 0, 0, 10, "Noise that mixes close choices. It is not tuned."),
    Weight("doubt_at_end", 1.5, 0.5, 0.05, 100, "The lead that feels safe in the last round."),
    Weight("doubt_per_round", 2.5, 0.7, 0, 100, "How much more it takes for each round to come."),
    Weight("denial", 1.2, 0.3, -5, 20, "How much it minds a rival taking the pot."),
    Weight("caution", 2, 0.5, 0, 20, "How much it fears a bad pot when bidding."),
    Weight("plain_appetite", 2, 0.2, 0, 20, "How much it wants a pot with no DOUBLE."),
    Weight("bonus_appetite", 1.5, 0.3, 0, 20, "How much it wants the end bonus."),
    Weight("shed_per_round", 1.8, 0.3, 0, 5, "The cards that it expects to play in a round."),
    Weight("shed_this_round", 1.5, 0.3, -3, 3, "The further cards that a bid leads to."),
    Weight("shed_certainty", 0.3, 0.08, 0, 5, "How sharply that decides the bonus."),
    Weight("card_worth", 1.3, 0.5, -20, 20, "The worth of a card for later, if cards are short."),
    Weight("low_card_worth", 0.3, 0.2, -20, 20, "How much more a low number is worth."),
    Weight("lowest_card_worth", 0.7, 0.3, -20, 20, "And a number that no rival can go below."),
    Weight("entry_right_worth", 0.8, 0.4, -20, 20, "The worth of still being able to enter."),
    Weight("double_to_come", 0.6, 0.4, 0, 20, "How much each DOUBLE in the pile adds to those."),
    Weight("carry_over", 2.3, 0.3, 0, 5, "How much it counts on a pot that stays."),
    Weight("rival_bonus", 0.5, 0.2, -2, 2, "The share of the top bonus expected for a rival."),
    Weight("rival_enters", 0.3, 0.2, 0, 1, "How often it expects a rival to enter."),
    Weight("rival_reaches_pinch", 0.4, 0.2, 0, 1, "At entry: that a rival can go on to pinch."),
    Weight("rival_pinch", 0.85, 0.1, 0, 1, "That a rival who can pinch for a big pot does."),
    Weight("rival_patience", 1, 0.4, 0, 20, "The pot that a rival wants half as much."),
    Weight("rival_ties", 4, 1, 0, 16, "How much it counts on rivals tying each other."),
    Weight("rival_pinches_low", 1.1, 0.2, 0, 4, "How much rivals favour their low cards."),
    Weight("held_pinch", 0.8, 0.2, 0, 2, "Its trust in a pinch that it holds when bidding."),
    Weight("drawn_pinch_after_upgrade", 0.7, 0.25, 0, 2, "Its trust in drawing one by upgrading."),
    Weight("drawn_pinch", 0.2, 0.25, 0, 2, "Its trust in drawing one by entering."),
    Weight("entry_bias", -0.5, 0.4, -100, 100, "Its liking for entering a fly."),
    Weight("maggot_entry_bias", 1, 0.4, -100, 100, "Its liking for entering a maggot."),
    Weight("upgrade_bias", -2.5, 0.4, -100, 100, "Its liking for an upgrade."),
    Weight("pinch_bias", 0.4, 0.4, -100, 100, "Its liking for a valid pinch."),
    Weight("mismatch_bias", -1, 0.4, -100, 100, "Its liking for a mismatched pinch."),
    # These count for nothing at two players, for a half at three, and for three quarters at five.
    *(
        Weight(f"{name}_in_crowd", 0, 0.25, -2, 5, f"The share by which a crowd raises {name}.")
        for name in SCALED
    ),
    *(
        Weight(f"{name}_in_crowd", 0, 0.6, -20, 20, f"What a crowd adds to {name}.")
        for name in SHIFTED
    ),
)
# `card_mixing` is further noise between the cards, which follows from the rules.
WEIGHTS = record(**{each.name: np.float64 for each in SETTINGS}, card_mixing=np.float64)
