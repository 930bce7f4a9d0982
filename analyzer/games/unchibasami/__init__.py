"""Unchibasami's entry in the registry."""

from importlib import import_module
from pathlib import Path

from analyzer.games.unchibasami import (
    deck_files,
    event_rates,
    narration,
    options,
    other_decks,
    practice,
    screen,
    sentences,
)
from analyzer.games.unchibasami.claims import CLAIMS
from analyzer.games.unchibasami.deck import BUILT_IN
from analyzer.games.unchibasami.strategies import ROSTER, SEARCH_BUDGET
from analyzer.model.description import CardSet, Terms
from analyzer.model.game import BalanceGames, Game
from analyzer.model.parts import Decks, EventRates, Learning, Narration, Screen
from kernels.games.unchibasami.state import Phase
from reports.language import phrase

GAME = Game(
    name="unchibasami",
    players=range(2, 7),
    options=options.OPTIONS,
    load_kernel=lambda: import_module("kernels.games.unchibasami.kernel").KERNEL,
    pack_rules=options.pack_rules,
    limits=options.limits,
    resolve=options.resolve,
    rulebook_players=range(2, 6),
    variants=options.VARIANTS,
    handicaps=options.HANDICAPS,
    cards=CardSet(event_rates.cards, event_rates.of_cards, event_rates.CARD_MEASURES),
    claims=CLAIMS,
    undone_by=other_decks.UNDONE_BY,
    default_games=1_000_000,
    report_games=200_000,
    balance_games=BalanceGames(quick=10_000, default=300_000, others=20_000, cure=2_000_000),
    # A game has about ten moments of decision, and the rulebook says 5 to 10 minutes.
    pace=45,
    terms=Terms(
        title=phrase("Unchibasami"),
        summary=phrase(
            "Players make sealed bids of flies and maggots for pots of poop cards, some "
            "of them negative, and the highest total wins."
        ),
        step="round",
        prize=phrase("pot"),
        has_bonus=True,
        has_alike_seats=True,
        variant_summaries={"reduction": phrase("DOUBLEs and toilets count as plain cards.")},
        phases=[phase.name.lower() for phase in Phase],
        assumptions=options.ASSUMPTIONS,
        caveats=lambda rules: [*rules.deck.notes, *sentences.deck_caveats(rules.deck)],
        rule_sentence=sentences.rule_sentence,
        handicap_sentence=sentences.handicap_sentence,
    ),
    roster=ROSTER,
    learning=Learning(
        Path(__file__).parent / "masters",
        first_use_games=practice.FIRST_USE_GAMES,
        reply_games=2 * practice.FIRST_USE_GAMES,
        search_games=8000,
        search_budget=SEARCH_BUDGET,
    ),
    decks=Decks(
        BUILT_IN,
        lambda content, path: deck_files.parse_deck(content, path).deck,
        deck_files.deck_bytes,
        other_decks.deck_changes,
    ),
    narration=Narration(
        narration.read_deal, narration.read_action, narration.narrate, narration.read_rounds
    ),
    screen=Screen(narration.name_action, narration.tell_seat, screen.situation, screen.draw),
    event_rates=EventRates(event_rates.of_player, event_rates.dispensable),
)
