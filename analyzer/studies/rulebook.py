"""What a game offers: its options, variants, strategies and assumptions."""

from typing import Any

from analyzer.model.game import Game
from analyzer.model.options import Cell, as_typed, name_options


def rulebook(game: Game, deck: Any = None) -> dict[str, Any]:
    """Describe a game as JSON, with this deck or its built-in one."""
    deck = deck or (game.decks and game.decks.built_in)
    return {
        "game": game.name,
        "summary": game.terms.summary,
        "options": [
            {
                "option": option.name,
                "default": as_typed(option.default),
                "values": option.allowed,
                "meaning": option.meaning,
                "reading": option.name in game.readings,
                "house_rule": option.is_house_rule,
            }
            for option in game.options
            if not isinstance(option, Cell)
        ],
        "handicaps": [
            {"handicap": option.name, "values": option.allowed, "meaning": option.meaning}
            for option in game.handicaps
        ],
        "cards": deck.records() if deck else [],
        "is_sheet": bool(game.decks and game.decks.game_with),
        "notes": list(deck.notes) if deck else [],
        "variants": [
            {"variant": name, "options": name_options(each.items())}
            for name, each in game.variants.items()
        ],
        "strategies": [
            {"strategy": strategy.name, "description": strategy.description}
            for strategy in game.strategies.values()
        ],
        "weights": [
            {"weight": each.name, "low": each.low, "high": each.high, "meaning": each.meaning}
            for each in (game.roster.weights if game.roster else ())
        ],
        "pace": game.pace,
        "assumptions": list(game.terms.assumptions),
    }
