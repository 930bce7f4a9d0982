"""Unchibasami's entry in the registry."""

from analyzer.games.game import Claim, Game
from analyzer.games.unchibasami import deck, deck_files, habits, other_decks, rules, story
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
    report_games=200_000,
    options=rules.OPTIONS,
    handicaps=rules.HANDICAPS,
    variants=rules.VARIANTS,
    strategies=STRATEGIES,
    weights=WEIGHTS,
    suit_table=suit_table,
    assumptions=rules.ASSUMPTIONS,
    deck=deck.BUILT_IN,
    read_deck=lambda path: deck_files.read_deck(path).deck,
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
    prize="pot",
    has_bonus=True,
    omissions={"DOUBLE": "doubles=0", "the toilet": "toilets=0"},
    claim=Claim(
        ("reduction", "second-double"),
        other_decks.on_plausible_deck,
        other_decks.FAMILY,
        rules.points_in_play,
    ),
    deck_knobs=other_decks.deck_knobs,
    write_deck=deck_files.deck_bytes,
)
