"""Learn a player for one table, and measure it as it goes."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.inputs.player_files import player_bytes
from analyzer.model.setup import Lesson, Setup
from analyzer.model.strategy import Network, Strategy
from analyzer.runs.files import write_whole
from analyzer.stats.estimates import Estimate
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.tidy_tables import TESTED, TESTED_WINS, tested_aim, tidy, ties_and_unfinished

ITSELF = "itself"  # in place of an opponent's name
_PLAYER_FILE = "player.npz"
_STAGES = 8
# The final player is measured on as many games as it learned from, within these bounds. The points
# of the curve get a quarter of that.
_LEAST_CHECK_GAMES = 1000
_CURVE_SHARE = 4


class Against(NamedTuple):
    """How the learned player does among players of one strategy."""

    opponent: str
    win_share: Estimate
    gain: Estimate  # over the player that it started as, in what the game is played for


@dataclass(frozen=True, kw_only=True)
class Learned(StudyResult):
    """A learned player. Its Setups are the table as given, and one that seats the player's file."""

    players: int
    player: str  # the file's path
    games: int
    check_games: int
    unit: str  # of the gain: rate, or the game's points
    against: list[Against]
    curve: pd.DataFrame
    wins_together: bool | None = None  # Then no share of the wins is the fair one.
    is_reply: bool = field(metadata=NOT_IN_JSON)
    is_fresh: bool = field(metadata=NOT_IN_JSON)


def learn(
    setup: Setup, variant: str, is_reply: bool, fresh: bool, games: int, seed: int, engine: Engine
) -> Learned:
    """Learn on from the line-up's first player: by self-play, or as a reply to the others."""
    game, teacher = setup.game, engine.teacher
    if is_reply and setup.lineup[-1].is_master:
        setup = teacher.with_masters([setup])[0].with_master(0)
    # A master that is not stored is no better a start than the network that it would start from.
    [begun] = teacher.with_masters([replace(setup, learn_games=0, is_rough=True)])
    start = None if fresh else begun.lineup[0].network
    table = setup if is_reply else setup.self_play
    rivals = [replace(game.expert, handicap=setup.lineup[-1].handicap)]
    if is_reply:
        rivals = list(dict.fromkeys([*rivals, setup.lineup[-1]]))
    # With no rivals, what counts is how it does with its own kind, or with the given partners.
    is_with_itself = not (is_reply or game.has_rivals(setup.players))
    if not game.has_rivals(setup.players):
        rivals = [setup.lineup[-1] if is_reply else replace(game.master, name=ITSELF)]
    check_games = min(max(games, _LEAST_CHECK_GAMES), game.report_games)
    checkpoints = sorted({games * stage // _STAGES for stage in range(_STAGES + 1)})
    curve_games = check_games // _CURVE_SHARE
    engine.announce(len(rivals) * (len(checkpoints) * curve_games + 2 * check_games))

    def seated(network: Network, rival: Strategy) -> Setup:
        handicap = setup.lineup[0].handicap
        learner = replace(game.master, name=TESTED, typed="", network=network, handicap=handicap)
        return setup.one_among(learner, learner if is_with_itself else rival)

    networks, points, aim = [], [], tested_aim(game)
    for checkpoint in checkpoints:
        lesson = Lesson(f"after-{checkpoint}", table, games, start, is_reply, seed, checkpoint)
        networks += teacher.learn([lesson])
        learned = networks[-1].learned_for["games"]  # It stops only after a whole batch.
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
        rows.append(against[-1]._asdict() | ties_and_unfinished(last) | {"unit": game.aim_unit})
    curve = tidy(points).drop_duplicates(ignore_index=True)
    learned_player = replace(setup.lineup[0], typed=str(path))
    to_play = setup.one_among(learned_player, learned_player if is_with_itself else rivals[-1])
    return Learned(
        rules_name=variant,
        is_reply=is_reply,
        is_fresh=fresh,
        players=setup.players,
        player=str(path),
        games=games,
        check_games=check_games,
        seed=seed,
        unit=game.aim_unit,
        against=against,
        curve=curve,
        wins_together=None if game.fair_share(setup.players) else True,
        setups=[setup, to_play],
        tables={"against": tidy(rows), "curve": curve},
    )
