"""Playing one table, or a few variants of it."""

from collections.abc import Mapping, Sequence
from functools import partial

from analyzer.api.values import Counts, Number, Pairs, PathName, Texts, listed, player_counts
from analyzer.arguments import PLAYER_COUNTS, run_size, seed_number
from analyzer.errors import InputError
from analyzer.result import Result


def simulate(
    game: str,
    *,
    players: Number | None = None,
    strategy: Texts = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    handicap: Pairs = None,
    match: Number | None = None,
    match_by: str | None = None,
    details: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
) -> Result:
    """Play one table many times, and show who wins and how the games go."""
    from analyzer.chunks import Extra
    from analyzer.reading import find_deck, make_setup, name_rules, read_match
    from analyzer.running import Venue
    from analyzer.studies import simulate as study

    rules, cards = name_rules(variant, listed(set)), find_deck(game, deck)
    table = listed(strategy), [variant], listed(set), fixed_seats, cards, listed(handicap)
    setup = make_setup(game, players, *table, read_match(match, match_by))
    count, seeded = run_size(games, precision, setup.game.default_games), seed_number(seed)
    extra = Extra.DETAILS if details else Extra.HISTOGRAMS
    play = partial(study.simulate, setup, rules, count, seeded, extra, save_games)
    return Venue(workers, scheduler, out, save_games).perform(play, "simulate", seeded, [setup])


def compare(
    game: str,
    *variants: Pairs,
    players: Counts = None,
    strategy: Texts = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    handicap: Pairs = None,
    details: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
) -> Result:
    """Play the same deals under each variant, and say what changed from the first."""
    from analyzer.chunks import Extra
    from analyzer.games import load_game
    from analyzer.reading import find_deck, make_setup, name_rules, overridden
    from analyzer.running import Venue
    from analyzer.studies import compare as study

    given = (
        [",".join(listed(each))] if isinstance(each, Mapping) else listed(each) for each in variants
    )
    names, settings = [name for each in given for name in each], listed(set)
    played, lineup = load_game(game), listed(strategy)
    if len(names) < 2:
        raise InputError("compare needs a baseline and at least one other variant.")
    shared = settings, fixed_seats, find_deck(game, deck), listed(handicap)
    every: Sequence[int | None] = PLAYER_COUNTS if len(lineup) < 2 else [None]
    groups = [
        tuple(make_setup(game, seats, lineup, [variant, name], *shared) for name in names)
        for seats in player_counts(players) or every
    ]
    notes = [note for name in names for note in overridden(played, name, settings)]
    if (rules := name_rules(variant, settings)) != "basic":
        notes.insert(0, f"Every variant is played with {rules.removeprefix('basic,')}.")
    count, seeded = run_size(games, precision, played.default_games), seed_number(seed)
    extra = Extra.DETAILS if details else Extra.HISTOGRAMS
    play = partial(study.compare, groups, names, count, seeded, notes, extra, save_games)
    setups = [setup for group in groups for setup in group]
    return Venue(workers, scheduler, out, save_games).perform(play, "compare", seeded, setups)
