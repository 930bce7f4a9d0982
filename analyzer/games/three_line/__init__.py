"""Three-Line's entry in the registry."""

from importlib import import_module
from pathlib import Path

from analyzer.games.three_line import event_rates, narration, options, practice, screen, sentences
from analyzer.games.three_line.strategies import ROSTER, SEARCH_BUDGET
from analyzer.model.description import CardSet, Terms
from analyzer.model.game import BalanceGames, Game
from analyzer.model.parts import EventRates, Learning, Narration, Screen
from kernels.games.three_line.grid import SIDE
from kernels.games.three_line.state import Phase
from reports.language import phrase

GAME = Game(
    name="three-line",
    players=range(2, 7),
    options=options.OPTIONS,
    load_kernel=lambda: import_module("kernels.games.three_line.kernel").KERNEL,
    pack_rules=options.pack_rules,
    limits=options.limits,
    resolve=options.resolve,
    rulebook_players=range(2, 6),
    variants=options.VARIANTS,
    advises_on_variants=False,
    handicaps=options.HANDICAPS,
    cards=CardSet(event_rates.cards, event_rates.of_cards),
    report_games=24_000,
    balance_games=BalanceGames(quick=600, default=8000, others=2000, cure=40_000),
    terms=Terms(
        title=phrase("Three-Line"),
        summary=phrase(
            "Players take turns to flip and swap PonJan tiles on a grid, and race to make "
            "lines of matching tiles."
        ),
        score=phrase("line"),
        prize="line",
        phases=[phase.name.lower() for phase in Phase],
        assumptions=options.ASSUMPTIONS,
        instead_of_deck="For other tiles, use the options kinds, copies, dittos and balls, such "
        "as --set kinds=9 --set copies=9.",
        caveats=sentences.caveats,
        rule_sentence=sentences.rule_sentence,
        handicap_sentence=sentences.handicap_sentence,
    ),
    roster=ROSTER,
    learning=Learning(
        Path(__file__).parent / "masters",
        first_use_games=practice.FIRST_USE_GAMES,
        reply_games=8000,
        search_games=300,
        search_budget=SEARCH_BUDGET,
    ),
    narration=Narration(narration.read_deal, narration.read_action, narration.narrate),
    screen=Screen(
        narration.name_action, narration.tell_seat, screen.situation, screen.draw, screen.ask
    ),
    event_rates=EventRates(
        event_rates.of_player, event_rates.dispensable, event_rates.of_cells, SIDE
    ),
)
