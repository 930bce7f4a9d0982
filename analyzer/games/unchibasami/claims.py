"""What Unchibasami's designer says of the advanced rules: fewer comebacks, and more for skill."""

from analyzer.games.unchibasami import other_decks
from analyzer.games.unchibasami.options import poop_cards
from analyzer.model.description import Claim, Claims, OtherMeasure
from analyzer.model.metrics import Metric
from analyzer.model.rules import Rules
from reports.language import phrase, tr


def points_in_play(rules: Rules) -> int:
    """Add up the pile's values, whatever their signs."""
    return max(sum(abs(value) for value, _ in poop_cards(rules)), 1)


def _statement(rules: Rules) -> str:
    return tr(
        "The designer claims that the advanced rules leave fewer comebacks and suit experts. The "
        "deficit is the most by which the winner ever trailed, as a share of the {points} points "
        "on the cards.",
        points=points_in_play(rules),
    )


_LATE_WINS = OtherMeasure(
    Metric("late_comeback"),
    phrase("behind before the last step"),
    if_supported=phrase("But last-minute wins get more common."),
    if_contradicted=phrase("But last-minute wins get rarer."),
)
_SWINGS = OtherMeasure(
    Metric("deficit"),
    phrase("deficit overcome"),
    if_supported=phrase("But the swings get bigger."),
    if_contradicted=phrase("But the swings get smaller."),
    scale=points_in_play,
    is_aim=True,
)
_FEWER_COMEBACKS = Claim(
    "fewer_comebacks",
    Metric("comeback"),
    hoped=-1,
    says=phrase("leaves fewer comebacks"),
    topic=phrase("comebacks"),
    measure=phrase("behind at halfway"),
    figure=phrase("Change in wins from behind at halfway, per 100 games"),
    axis=phrase("Change in wins from behind, per 100 games"),
    panel=phrase("{rule}: comebacks (claimed: fewer)"),
    if_supported=phrase("The {rule} rule makes wins from behind rarer at {counts}, as claimed."),
    if_contradicted=phrase(
        "The {rule} rule makes wins from behind more common at {counts}, not rarer as claimed."
    ),
    other_measures=(_LATE_WINS, _SWINGS),
)
_FAVOURS_SKILL = Claim(
    "favours_skill",
    Metric("skill_edge"),
    hoped=1,
    says=phrase("favours skill"),
    topic=phrase("skill"),
    measure="",
    figure=phrase("Change in the wins of one strong player among novices, per 100 games"),
    axis=phrase("Change in the better player's wins, per 100 games"),
    panel=phrase("{rule}: the better player's wins (claimed: more)"),
    if_supported=phrase("The {rule} rule favours skill at {counts}, as claimed."),
    if_contradicted=phrase("The {rule} rule rewards skill less at {counts}, not more as claimed."),
)
CLAIMS = Claims(
    (_FEWER_COMEBACKS, _FAVOURS_SKILL),
    variants=(phrase("reduction"), phrase("second-double")),
    statement=_statement,
    caption=phrase(
        "The change from the rules as given in wins from behind, and in the wins of one strong "
        "player among novices."
    ),
    on_plausible_deck=other_decks.on_plausible_deck,
    plausible_decks=other_decks.FAMILY,
)
