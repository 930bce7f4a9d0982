"""Plain data that every other layer speaks in: Game, Setup, Option, Strategy and Result."""
