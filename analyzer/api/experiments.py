"""Grids of tables, and run folders."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.api.arguments import Cards, Counts, Number, Pairs, PathName, Players
from analyzer.api.checks import public
from analyzer.api.result import Result
from analyzer.common.errors import InputError
from analyzer.common.named import Named
from analyzer.common.numbers import games_or_zero, pace_seconds, run_size, seed_number
from analyzer.common.paths import to_path

if TYPE_CHECKING:
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.grids import Experiment


@public
def sweep(
    game: PathName,
    *,
    vary: Pairs = None,
    players: Counts = None,
    strategy: Players = None,
    fixed_seats: bool = False,
    variant: str = "basic",
    set: Pairs = None,
    deck: Cards | None = None,
    handicap: Pairs = None,
    match: Number | None = None,
    match_by: str | None = None,
    details: bool = False,
    pace: Number | None = None,
    title: str | int | float | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
    dry_run: bool = False,
) -> Result:
    """Play every combination of some values, and pair each with the first.

    Args:
        game: "unchibasami", "three-line" or your own "FILE.py".
        vary: The values to try, by key: an option, "players", "variant", "strategy", "deck" or a
            handicap. The first of each is the baseline.
        players: How many play. Default: one for each strategy if there are several, or else 4.
        strategy: A name, "FILE.toml", "FILE.npz", "FILE.py:NAME" or a function for all seats, or a
            list with one for each. Default: "casual".
        fixed_seats: Keep the line-up in order, instead of rotating it.
        variant: A named set of rules, or a list of options such as "doubles=1,toilets=0".
        set: Options on top of the variant, such as {"doubles": 1}.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        handicap: Such as {"novice:lines_to_win": 2}.
        match: Also count matches of this many games.
        match_by: What decides a match: "points", the default, or "wins".
        details: Add the balance report's further metrics.
        pace: The seconds that one decision takes, for `minutes`. It turns on `details`.
        title: For the charts and the page.
        games: How many to play, such as 5000 or "2M". Default: 1M, or 100k for Three-Line.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: A folder to keep the run in, with its tables, charts and page. A run resumes from it.
        save_games: Keep one row for each game: as Parquet under `out`, or with no `out` as the
            table `games`.
        dry_run: List the cells and estimate the time, and play nothing more.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.sweep("unchibasami", vary={"toilets": [2, 1, 0]}, games=1000)
        >>> comebacks = result.tables["cells"].query("metric == 'comeback'")
    """
    arguments = dict(locals())  # They have the names of an experiment file's keys.
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.experiment_files import plan_experiment

    plan = plan_experiment(arguments)
    if not plan.cells[0].values:
        raise InputError("a sweep needs something to vary, such as --vary players=2,3,4.")
    return _perform(plan, RunOptions(workers, scheduler, out, save_games), dry_run)


@public
def run(
    file: PathName,
    *,
    deck: Cards | None = None,
    pace: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    learn_games: Number | None = None,
    seed: Number | None = None,
    workers: Number | None = None,
    scheduler: str | None = None,
    out: PathName | None = None,
    save_games: bool = False,
    dry_run: bool = False,
) -> Result:
    """Play the sweep in an experiment file. Arguments given here replace the file's.

    Args:
        file: An experiment, in TOML.
        deck: Your own Unchibasami cards: a file or a DataFrame.
        pace: The seconds that one decision takes, for `minutes`. It turns on `details`.
        games: For each cell.
        precision: In place of `games`: play enough to know win shares to this, such as "0.2%".
        learn_games: How many games a master learns from, where none is stored. 0 learns nothing.
        seed: The same arguments and seed give the same numbers.
        workers: Cores to play on. Default: all.
        scheduler: The address of a Dask cluster to play on, or "local" to start one.
        out: Where the run is kept. Default: a folder under runs/.
        save_games: Write one row for each game to Parquet, under `out`.
        dry_run: List the cells and estimate the time, and play nothing more.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.run("examples/double-by-toilet.toml", games=100)
    """
    from analyzer.api.runner import RunOptions
    from analyzer.inputs.experiment_files import read_experiment

    # These are checked first, so that the file is not blamed for them.
    replacements: dict[str, object] = {}
    if games is not None or precision is not None:
        run_size(games, precision, 1)
        replacements |= {"games": games, "precision": precision}
    if seed is not None:
        replacements["seed"] = seed_number(seed)
    if learn_games is not None:
        replacements["learn_games"] = games_or_zero(learn_games, "--learn-games")
    if pace is not None:
        replacements["pace"] = pace_seconds(pace)
    if deck is not None:
        replacements["deck"] = deck if isinstance(deck, Named) else to_path(str(deck)).absolute()
    plan = read_experiment(to_path(file), replacements)
    run_options = RunOptions(workers, scheduler, out, save_games, default_name=Path(file).stem)
    return _perform(plan, run_options, dry_run)


@public
def report(folder: PathName) -> Result:
    """Draw a run folder's tables, charts and page again, without playing.

    Args:
        folder: One that `out` named.

    Returns:
        The folder's last finished Result.

    Example:
        >>> played = analyzer.simulate("three-line", games=100, out="runs/mine")
        >>> result = analyzer.report("runs/mine")
    """
    from analyzer.api.runner import redraw

    return redraw(to_path(folder))


def _perform(plan: "Experiment", run_options: "RunOptions", dry_run: bool) -> Result:
    from analyzer.studies import sweep as study

    if dry_run:
        return run_options.rehearse(partial(study.dry_run, plan), "dry_run")
    play = partial(study.sweep, plan, run_options.save_games)
    return run_options.perform(play, "sweep", plan.seed, [cell.setup for cell in plan.cells])
