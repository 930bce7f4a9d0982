"""Unchibasami's entry in the registry."""

from analyzer.games.game import Game
from analyzer.games.unchibasami import deck, habits, rules, story
from analyzer.games.unchibasami.strategies import STRATEGIES, WEIGHTS, suit_table
from kernels.unchibasami import MACHINE
from kernels.unchibasami.state import Phase

GAME = Game(
    name="unchibasami",
    title="Unchibasami",
    summary="Players make sealed bids of flies and maggots for a pot of poop cards, some of which "
    "are negative. The highest total wins.",
    step_unit="rounds",
    score_unit="points",
    default_games=1_000_000,
    options=rules.OPTIONS,
    variants=rules.VARIANTS,
    strategies=STRATEGIES,
    weights=WEIGHTS,
    suit_table=suit_table,
    assumptions=rules.ASSUMPTIONS,
    deck=deck.BUILT_IN,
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
)
