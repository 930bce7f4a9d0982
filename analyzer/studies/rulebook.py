"""What a game offers: its options, variants, strategies and assumptions."""

from typing import Any

from analyzer.games.game import Game, card_records
from analyzer.options import as_typed


def rulebook(game: Game, deck: Any = None) -> dict[str, Any]:
    deck = deck or game.deck
    return {
        "game": game.name,
        "summary": game.summary,
        "options": [
            {
                "option": option.name,
                "default": as_typed(option.default),
                "values": option.allowed,
                "meaning": option.meaning,
                "reading": option.name in game.readings,
            }
            for option in game.options
        ],
        "handicaps": [
            {"handicap": option.name, "values": option.allowed, "meaning": option.meaning}
            for option in game.handicaps
        ],
        "cards": card_records(deck) if deck else [],
        "variants": [{"variant": name, "options": text} for name, text in game.variants.items()],
        "strategies": [
            {"strategy": strategy.name, "description": strategy.description}
            for strategy in game.strategies
        ],
        "weights": [
            {
                "weight": weight.name,
                "low": weight.low,
                "high": weight.high,
                "meaning": weight.meaning,
            }
            for weight in game.weights
        ],
        "assumptions": list(game.assumptions),
    }
