"""Learn a player for one table, and measure it as it goes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from analyzer.common.text import plural
from analyzer.engine.scheduler import Engine
from analyzer.inputs.player_files import player_bytes
from analyzer.model.lessons import Lesson
from analyzer.model.networks import Network
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.runs.files import write_whole
from analyzer.stats.estimates import Estimate
from analyzer.studies.results import StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, tested_aim, tidy, ties_and_unfinished
from reports.number_format import format_change, format_estimate

_PLAYER_FILE = "player.npz"
_STAGES = 8
# The final player is measured on as many games as it learned from, within these bounds. The points
# of the curve get a quarter of that.
_LEAST_CHECK_GAMES = 1000
_CURVE_SHARE = 4


class Against(NamedTuple):
    opponent: str
    win_share: Estimate
    gain: Estimate  # over the player that it started as, in what the game is played for


@dataclass(frozen=True, kw_only=True)
class Learned(StudyResult):
    game: str
    players: int
    player: str  # the file's path
    games: int
    check_games: int
    seed: int
    unit: str  # of the gain: rate, or the game's points
    against: list[Against]
    curve: pd.DataFrame


def learn(
    setup: Setup, variant: str, is_reply: bool, fresh: bool, games: int, seed: int, engine: Engine
) -> Learned:
    """The line-up's first is the player to start from. For a reply, the rest are its opponent."""
    game, teacher = setup.game, engine.teacher
    if is_reply and setup.lineup[-1].is_master:
        [setup] = teacher.with_masters([setup])
    # A master that is not stored is no better a start than the network that it would start from.
    [begun] = teacher.with_masters([replace(setup, learn_games=0)])
    start = None if fresh else begun.lineup[0].network
    table = setup if is_reply else setup.self_play
    rivals = [replace(game.expert, handicap=setup.lineup[-1].handicap)]
    if is_reply:
        rivals = list(dict.fromkeys([*rivals, setup.lineup[-1]]))
    check_games = min(max(games, _LEAST_CHECK_GAMES), game.report_games)
    pauses = sorted({games * stage // _STAGES for stage in range(_STAGES + 1)})
    curve_games = check_games // _CURVE_SHARE
    engine.announce(len(rivals) * (len(pauses) * curve_games + 2 * check_games))

    def seated(network: Network, rival: Strategy) -> Setup:
        handicap = setup.lineup[0].handicap
        learner = replace(game.master, name=TESTED, typed="", network=network, handicap=handicap)
        return setup.one_among(learner, rival)

    networks, points, aim = [], [], tested_aim(game)
    for pause in pauses:
        lesson = Lesson(f"after-{pause}", table, games, start, is_reply, seed, pause)
        networks += teacher.learn([lesson])
        learned = networks[-1].learned_for["games"]  # It pauses only after a whole batch.
        groups = [(seated(networks[-1], rival),) for rival in rivals]
        points += [
            {"games": learned, "opponent": rival.name}
            | {each.name: sample.estimate(each) for each in (TESTED_WINS, aim)}
            for rival, [sample] in zip(rivals, engine.play(groups, curve_games, seed), strict=True)
        ]
    assert engine.checkpoints, "`learn` always has a run folder"
    path = engine.checkpoints.folder / _PLAYER_FILE
    write_whole(path, [player_bytes(game, networks[-1])])

    pairs = [(seated(networks[0], rival), seated(networks[-1], rival)) for rival in rivals]
    against, rows = [], []
    for rival, (first, last) in zip(rivals, engine.play(pairs, check_games, seed), strict=True):
        wins, gain = last.estimate(TESTED_WINS), last.minus(first, aim)
        against.append(Against(rival.name, wins, gain))
        rows.append(against[-1]._asdict() | ties_and_unfinished(last))
    curve = tidy(points).drop_duplicates(ignore_index=True)
    way = f"a reply to {setup.lineup[-1].label}" if is_reply else "self-play"
    to_play = setup.one_among(replace(setup.lineup[0], typed=str(path)), rivals[-1])
    return Learned(
        heading=f"{setup.title}, {variant}: {setup.players} players, {way} "
        f"{'from nothing' if fresh else f'from {setup.lineup[0].name}'}, "
        f"{plural(games, 'game')}, seed {seed}",
        game=game.name,
        players=setup.players,
        player=str(path),
        games=games,
        check_games=check_games,
        seed=seed,
        unit=game.aim_unit,
        against=against,
        curve=curve,
        setups=[setup, to_play],
        findings=[
            *(_finding(each, setup.players, game.aim_unit) for each in against),
            f"To play it: {to_play.command('simulate')}",
        ],
        notes=game.terms.caveats(setup.rules),
        tables={"against": tidy(rows), "curve": curve},
    )


def _finding(result: Against, players: int, unit: str) -> str:
    wins, gain = format_estimate(*result.win_share, "rate"), format_change(*result.gain, unit)
    verdict = {1: "a clear gain", 0: "no clear gain", -1: "a loss"}[result.gain.side_of(0)]
    if unit != "rate":
        return f"Among {result.opponent} players, learning brought it {gain} a game: {verdict}."
    return (
        f"Among {result.opponent} players it wins {wins}, where a fair share is "
        f"{100 / players:.3g}%. Learning changed that by {gain}: {verdict}."
    )
