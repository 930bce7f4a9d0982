"""Grids of tables, and run folders."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.api.values import Number, Pairs, PathName, Texts, listed
from analyzer.arguments import run_size, seed_number
from analyzer.errors import InputError
from analyzer.games import load_game
from analyzer.result import Result
from analyzer.text_files import blaming
from analyzer.words import readable

if TYPE_CHECKING:
    from analyzer.experiment_files import Experiment
    from analyzer.running import Venue
    from analyzer.studies.sweep import Sweep


def sweep(
    game: str,
    *,
    vary: Pairs = None,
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
    title: str | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
    dry_run: bool = False,
) -> Result:
    """Play every combination of some values, and pair each with the first."""
    from analyzer.experiment_files import Experiment
    from analyzer.grids import Grid, read_axes, split_values
    from analyzer.reading import read_match
    from analyzer.running import Venue

    played = load_game(game)
    if isinstance(vary, Mapping):
        axes = {
            key: list(values)
            if isinstance(values, Iterable) and not isinstance(values, str)
            else split_values(played, key, str(values))
            for key, values in vary.items()
        }
    else:
        axes = read_axes(played, listed(vary))
    if not axes:
        raise InputError("a sweep needs something to vary, such as --vary players=2,3,4.")
    rules = variant, listed(set), deck, listed(handicap), fixed_seats, read_match(match, match_by)
    grid = Grid(game, axes, players, listed(strategy), *rules)
    plan = _plan(Experiment(grid, title and readable(title), games, precision, seed, details))
    return _perform(plan, Venue(workers, scheduler, out, save_games), dry_run)


def run(
    file: PathName,
    *,
    deck: PathName | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
    dry_run: bool = False,
) -> Result:
    """Play the sweep in an experiment file. Arguments given here replace the file's."""
    from analyzer.experiment_files import read_experiment
    from analyzer.running import Venue, to_path

    # Checked first, so that the file is not blamed for them.
    run_size(games, precision, 1)
    seed_number(seed or 0)
    experiment = read_experiment(to_path(file))
    if games is not None or precision is not None:
        experiment = experiment._replace(games=games, precision=precision)
    if seed is not None:
        experiment = experiment._replace(seed=seed)
    if deck is not None:
        grid = replace(experiment.grid, deck=to_path(deck).absolute())
        experiment = experiment._replace(grid=grid)
    with blaming(file):
        plan = _plan(experiment)
    venue = Venue(workers, scheduler, out, save_games, default_name=Path(file).stem)
    return _perform(plan, venue, dry_run)


def report(folder: PathName) -> Result:
    """Draw a run folder's tables, charts and page again, without playing."""
    from analyzer.running import redraw, to_path

    return redraw(to_path(folder))


def _plan(experiment: "Experiment") -> "Sweep":
    from analyzer.chunks import Extra
    from analyzer.reading import name_rules
    from analyzer.studies.sweep import Sweep

    grid = experiment.grid
    count = run_size(experiment.games, experiment.precision, load_game(grid.game).default_games)
    seeded, extra = (
        seed_number(experiment.seed),
        Extra.DETAILS if experiment.details else Extra.NOTHING,
    )
    rules = name_rules(grid.variant, grid.settings)
    return Sweep(grid.cells(), rules, experiment.title, count, seeded, extra)


def _perform(plan: "Sweep", venue: "Venue", dry_run: bool) -> Result:
    from analyzer.studies import sweep as study

    if dry_run:
        return venue.rehearse(partial(study.dry_run, plan))
    play = partial(study.sweep, plan, venue.save_games)
    return venue.perform(play, "sweep", plan.seed, [cell.setup for cell in plan.cells])
