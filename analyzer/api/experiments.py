"""Grids of tables, and run folders."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.api import groups
from analyzer.api.arguments import (
    Argument,
    Arguments,
    OnOff,
    Unparsed,
    optional,
    positional,
    switch,
)
from analyzer.api.experiment_files import Grid, read_experiment
from analyzer.api.forms import Number, PathName
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.common.numbers import seed_number
from analyzer.common.paths import to_path
from analyzer.model.result_data import ResultData

if TYPE_CHECKING:
    from analyzer.inputs.grids import Experiment


class Sweeping(groups.SavingGames):
    dry_run: OnOff = switch("List the cells and estimate the time, and play nothing more.")


class SweepArguments(Grid, Sweeping):
    pass


@public(SweepArguments)
def sweep(given: SweepArguments) -> ResultData:
    """Play every combination of some values, and pair each with the first.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.sweep("unchibasami", vary={"toilets": [2, 1, 0]}, games=1000)
        >>> comebacks = result.tables["cells"].query("metric == 'comeback'")
    """
    plan = given.plan()
    if not plan.cells[0].values:
        raise InputError("a sweep needs something to vary, such as --vary players=2,3,4.")
    return _play_cells(given, plan)


class RunArguments(groups.OwnDeck, groups.Pace, groups.Size, Sweeping, groups.KeptRunning):
    file: Argument[PathName, Path] = positional(
        "FILE", "An experiment, in TOML.", kw_only=False, parse=to_path
    )
    games = groups.Size.games.meaning("How many games to play in each cell. Default: the file's.")
    seed: Unparsed[Number | None] = Argument(
        "S", "The seed of the games. Default: the file's, or 0.", optional(seed_number)
    )


@public(RunArguments)
def run(given: RunArguments) -> ResultData:
    """Play the sweep in an experiment file. Arguments given here replace the file's.

    Returns:
        A Result whose table `cells` has a row for each cell and metric, with its `value` and its
        `difference` from the baseline.

    Example:
        >>> result = analyzer.run("examples/double-by-toilet.toml", games=100)
    """
    replacements = {key: value for key, value in given.supplied.items() if key in Grid.declared}
    if not given.may_grow:  # Either of these two replaces both.
        given.game_count(default=1)  # Checked here, so that the file is not blamed.
        replacements |= {"games": given.games, "precision": given.precision}
    if isinstance(given.deck, str | Path):  # Its path does not start from the file's folder.
        replacements["deck"] = to_path(given.deck).absolute()
    return _play_cells(given, read_experiment(given.file, replacements), given.file.stem)


def _play_cells(given: Sweeping, plan: "Experiment", folder_name: str = "") -> ResultData:
    """Play a sweep, or only time it for a dry run."""
    from analyzer.api.runner import perform, play_study
    from analyzer.studies import sweep as study

    if given.dry_run:
        return play_study(given, "dry_run", partial(study.dry_run, plan))
    play, setups = partial(study.sweep, plan, given.save_games), [each.setup for each in plan.cells]
    return perform(given, "sweep", play, plan.seed, setups, folder_name=folder_name)


class ReportArguments(Arguments):
    folder: Argument[PathName, Path] = positional(
        "DIR", "The folder that a run was kept in.", kw_only=False, parse=to_path
    )


@public(ReportArguments)
def report(given: ReportArguments) -> ResultData:
    """Draw a run folder's tables, charts and page again, without playing.

    Returns:
        The folder's last finished Result.

    Example:
        >>> played = analyzer.simulate("three-line", games=100, out="runs/mine")
        >>> result = analyzer.report("runs/mine")
    """
    from analyzer.api.runner import redraw

    return redraw(given.folder)
