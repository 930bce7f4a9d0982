"""How many games a comparison gets. A pilot on other deals decides, so intervals stay honest."""

from math import inf

from scipy.special import ndtri

from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.balance.verdicts import in_two_figures, reach_of

# The pilot's difference may be this many standard errors nearer to the margin than it looks, and
# so may the final one.
_DOUBT = 2


def games_to_settle(
    pilot: Estimate, games: int, margin: float, spread: float, comparisons: int, finest: float
) -> int:
    """Work out the games that a verdict needs, from a pilot's 95% interval on so many games.

    No interval need reach less far than `finest`.
    """
    error = reach_of(pilot) / -ndtri(ERROR_RATE / 2)
    if error in (0, inf):
        return 0
    z = -ndtri(ERROR_RATE / comparisons / 2)
    room = abs(abs(pilot.mean) - margin) - spread - _DOUBT * error
    final_error = max(room / (z + _DOUBT), finest / z)
    return in_two_figures(games * (error / final_error) ** 2)
