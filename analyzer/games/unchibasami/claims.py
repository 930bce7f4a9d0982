"""What Unchibasami's designer says of the advanced rules: fewer comebacks, and more for skill."""

from analyzer.games.unchibasami import other_decks
from analyzer.model.description import Claim, Claims
from analyzer.model.metrics import Metric
from reports.language import phrase

_FEWER_COMEBACKS = Claim(
    "fewer_comebacks",
    Metric("comeback"),
    hoped=-1,
    says=phrase("leaves fewer comebacks"),
    topic=phrase("wins from behind"),
    panel=phrase("{rule}: comebacks (claimed: fewer)"),
    if_supported=phrase(
        "As claimed, the {rule} rule makes wins from behind rarer {at}, by {sizes} in 100 games."
    ),
    if_contradicted=phrase(
        "The {rule} rule is meant to make wins from behind rarer. It makes them more common {at}, "
        "by {sizes} in 100 games."
    ),
)
_FAVOURS_SKILL = Claim(
    "favours_skill",
    Metric("skill_edge"),
    hoped=1,
    says=phrase("favours skill"),
    topic=phrase("a master's wins among novices"),
    panel=phrase("{rule}: skill (claimed: more)"),
    if_supported=phrase(
        "As claimed, the {rule} rule favours skill {at}: a master among novices wins {sizes} more "
        "games in 100."
    ),
    if_contradicted=phrase(
        "Against the claim, the {rule} rule rewards skill less {at}: a master among novices wins "
        "{sizes} fewer games in 100."
    ),
)
CLAIMS = Claims(
    (_FEWER_COMEBACKS, _FAVOURS_SKILL),
    statement=phrase(
        "The designer claims that the advanced rules leave fewer comebacks and suit experts. We "
        "count wins from behind at halfway, and the wins of one master among novices."
    ),
    on_plausible_deck=other_decks.on_plausible_deck,
    plausible_decks=other_decks.FAMILY,
)
