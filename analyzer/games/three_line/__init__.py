"""Three-Line's entry in the registry."""

from analyzer.games.game import Game
from analyzer.games.three_line import habits, rules, story
from analyzer.games.three_line.strategies import STRATEGIES, WEIGHTS
from kernels.three_line import MACHINE
from kernels.three_line.state import Phase

GAME = Game(
    name="three-line",
    title="Three-Line",
    summary="Players flip and swap PonJan tiles on a 9 x 9 board. The first to make three lines of "
    "three wins.",
    step_unit="turns",
    score_unit="lines",
    default_games=100_000,
    report_games=24_000,
    options=rules.OPTIONS,
    handicaps=rules.HANDICAPS,
    variants=rules.VARIANTS,
    strategies=STRATEGIES,
    weights=WEIGHTS,
    suit_table=lambda weights, players: weights,
    assumptions=rules.ASSUMPTIONS,
    deck=None,
    read_deck=None,
    machine=MACHINE,
    phases=[phase.name.lower() for phase in Phase],
    resolve=rules.resolve,
    pack_rules=rules.pack_rules,
    limits=rules.limits,
    caveats=rules.caveats,
    read_deal=story.read_deal,
    read_action=story.read_action,
    narrate=story.narrate,
    count_habits=habits.count_habits,
    dispensable=habits.dispensable,
    rule_sentence=rules.rule_sentence,
    handicap_sentence=rules.handicap_sentence,
    prize="line",
    has_bonus=False,
    omissions={"Ditto": "no-ditto", "the Ball": "no-ball"},
    count_places=habits.count_places,
)
