"""Studying the players."""

from functools import partial

from analyzer.api.values import Counts, Number, Pairs, PathName, Texts, listed
from analyzer.arguments import game_count, run_size, seed_number, whole_number
from analyzer.errors import InputError
from analyzer.games import load_game
from analyzer.result import Result

# These play many tables, so they play a share of the game's usual number at each.
_TENTH = 10
_TUNING_SHARE = 250


def tournament(
    game: str,
    *,
    players: Number | None = None,
    strategy: Texts = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Play every strategy among every other, and say whether one dominates."""
    from analyzer.reading import find_deck, find_strategy, make_setup, name_rules
    from analyzer.running import Venue
    from analyzer.studies import tournament as study

    names = list(dict.fromkeys(listed(strategy)))
    seats = len(names) if players is None and 2 <= len(names) <= 5 else players
    setup = make_setup(game, seats, None, [variant], listed(set), deck=find_deck(game, deck))
    names = names or study.default_entrants(setup.game)
    entrants = [find_strategy(setup.game, name) for name in names]
    if len(entrants) < 2:
        raise InputError("a tournament needs two or more different strategies.")
    count = run_size(games, precision, setup.game.default_games // _TENTH)
    rules, seeded = name_rules(variant, listed(set)), seed_number(seed)
    play = partial(study.tournament, setup, rules, entrants, count, seeded)
    tables = [setup.one_among(entrant, entrant) for entrant in entrants]
    return Venue(workers, scheduler, out).perform(play, "tournament", seeded, tables)


def advise(
    game: str,
    *,
    players: Number | None = None,
    strategy: PathName = "expert",
    opponent: PathName | None = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Show what a strategy does, how that pays, and what each kind of choice is worth."""
    from analyzer.reading import find_deck, find_strategy, make_setup, name_rules
    from analyzer.running import Venue
    from analyzer.studies import advise as study

    cards = find_deck(game, deck)
    setup = make_setup(game, players, [str(strategy)], [variant], listed(set), deck=cards)
    rival = find_strategy(setup.game, str(strategy if opponent is None else opponent))
    count = run_size(games, precision, setup.game.default_games // _TENTH)
    rules, seeded = name_rules(variant, listed(set)), seed_number(seed)
    play = partial(study.advise, setup, rules, rival, count, seeded)
    table = setup.one_among(setup.lineup[0], rival)
    return Venue(workers, scheduler, out).perform(play, "advise", seeded, [table])


def tune(
    game: str,
    *,
    players: Counts = None,
    strategy: PathName = "expert",
    fresh: bool = False,
    opponent: Texts = None,
    variant: Texts = None,
    set: Pairs = None,
    deck: PathName | None = None,
    generations: Number = 60,
    games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Fit the expert's weights to some tables. --out writes weights.toml, for --strategy."""
    from analyzer.reading import DEFAULT_PLAYERS, find_deck, find_strategy, make_setup, name_rules
    from analyzer.running import Venue
    from analyzer.studies import tune as study

    played, cards, settings = load_game(game), find_deck(game, deck), listed(set)
    tables = [
        study.Table(
            name_rules(rules, settings),
            make_setup(game, seats, None, [rules], settings, deck=cards),
            None if rival == study.ITSELF else find_strategy(played, rival),
        )
        for rules in listed(variant) or ["basic"]
        for seats in listed(players) or [str(DEFAULT_PLAYERS)]
        for rival in listed(opponent) or ["expert"]
    ]
    start = find_strategy(played, str(strategy))
    if start.player != "expert":
        raise InputError(
            f"{start.name} has no weights to tune. Tune expert, a style or a FILE.toml."
        )
    start = study.fresh_start(played, start) if fresh else start
    rounds, seeded = whole_number(generations, "--generations", 1, 100_000), seed_number(seed)
    count = game_count(games, default=played.default_games // _TUNING_SHARE)
    play = partial(study.tune, start, tables, rounds, count, seeded)
    setups = [table.seat(start, start) for table in tables]
    return Venue(workers, scheduler, out).perform(play, "tune", seeded, setups, {"games": count})
