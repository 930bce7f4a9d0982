"""Judging a game's balance, and mending it."""

from functools import partial

from analyzer.api.values import Counts, Number, Pairs, PathName, Texts, listed, player_counts
from analyzer.arguments import PLAYER_COUNTS, proportion, run_size, seed_number
from analyzer.errors import InputError, one_of
from analyzer.games import GAMES, load_game
from analyzer.result import Result
from analyzer.words import readable


def balance(
    game: str | None = None,
    *,
    players: Counts = None,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    size: str = "default",
    margin: Number = 0.01,
    title: str | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Write one page on whether a game is fair, and whether its advanced rules do as claimed."""
    from analyzer.reading import find_deck, make_setup, share_out_rules
    from analyzer.running import Venue
    from analyzer.studies.balance import plan, study

    effort, seeded = plan.SIZES[one_of(size, plan.SIZES, "--size")], seed_number(seed)
    counts = player_counts(players) or list(PLAYER_COUNTS)
    least_change = proportion(margin, "--margin", 0.0001, 0.5)
    subjects = [load_game(name) for name in (GAMES if game is None else [game])]
    plans = []
    for subject, rules in zip(
        subjects, share_out_rules(subjects, variant, listed(set)), strict=True
    ):
        cards = find_deck(subject.name, deck if game or subject.read_deck else None)
        tables = [
            make_setup(subject.name, seats, ["expert"], rules, deck=cards) for seats in counts
        ]
        count = run_size(games, precision, int(subject.report_games * effort.share))
        plans.append(plan.Plan(tables, effort, count, seeded, least_change))
    setups = [
        table.among(each.name, "expert")
        for table in (table for each in plans for table in each.tables)
        for each in table.game.strategies
    ]
    venue = Venue(workers, scheduler, out, default_name="balance")
    play = partial(study.balance, plans, size, title and readable(title))
    return venue.perform(play, "balance", seeded, setups, {"size": size, "margin": least_change})


def suggest(
    game: str,
    *,
    target: Texts = None,
    vary: Texts = None,
    players: Counts = None,
    strategy: Texts = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: PathName | None = None,
    handicap: Pairs = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
) -> Result:
    """Find the smallest change of rules, or the mildest handicap, that meets some targets."""
    from analyzer.reading import find_deck, make_setup
    from analyzer.running import Venue
    from analyzer.studies.suggest import space, study, targets

    rules = [variant], listed(set), fixed_seats, find_deck(game, deck), listed(handicap)
    counts: list[int | None] = [*player_counts(players)]
    tables = [make_setup(game, seats, listed(strategy), *rules) for seats in counts or [None]]
    goals = [goal for text in listed(target) for goal in targets.read_targets(text, tables)]
    if not goals:
        raise InputError(f"suggest needs a --target, such as {targets.EXAMPLE}.")
    searched = space.read_space(listed(vary), tables, [variant, *listed(set)], goals)
    count, seeded = (
        run_size(games, precision, tables[0].game.report_games * 3 // 2),
        seed_number(seed),
    )
    venue = Venue(workers, scheduler, out, default_name="suggest" * searched.changes_deck)
    may_grow = games is None and precision is None
    play = partial(study.suggest, searched, goals, count, may_grow, seeded)
    arguments = {"targets": [goal.text for goal in goals], "vary": listed(vary)}
    return venue.perform(play, "suggest", seeded, tables, arguments)
