"""From outcomes to numbers: metrics, tallies, estimates, matches and ratings."""
