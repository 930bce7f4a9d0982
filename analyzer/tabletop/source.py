"""A game file at each of its tables."""

from collections.abc import Callable
from functools import cache

from analyzer.common.errors import InputError
from analyzer.model.game_file import GameFile
from analyzer.model.rules import Rules
from analyzer.tabletop.declaration import Declaration, declare
from analyzer.tabletop.faults import explain_fault, fault_in, last_moves
from analyzer.tabletop.observation import observation_of
from analyzer.tabletop.tables import stop_in, table_of


def declarations(usual: Declaration) -> Callable[[Rules], Declaration]:
    """The function that gives each table's declaration, running the file once for each."""

    @cache
    def at(rules: Rules) -> Declaration:
        game = declare(usual.text, rules.options, rules.players)
        if _constants(game) != _constants(usual) or game.players != rules.players:
            raise InputError(
                f"{usual.path} must declare the same players, options, kind of points and rounds "
                "at every table, with PLAYERS just as players() gives it."
            )
        return game

    return at


def game_file(usual: Declaration, at: Callable[[Rules], Declaration]) -> GameFile:
    return GameFile(
        usual.path,
        usual.text.source,
        usual.text,
        fingerprint_at=lambda rules: at(rules).fingerprint,
        version_at=lambda rules: at(rules).version,
        shape_at=lambda rules: at(rules).shape,
        observation_at=lambda rules: observation_of(at(rules)),
        flaw_at=lambda rules: table_of(at(rules)).flaw,
        follow=lambda rules, state, is_shown: fault_in(at(rules), state.secrets, None, is_shown),
        explain=lambda rules, state: explain_fault(
            at(rules), state.secrets, stop_in(at(rules), state)
        ),
        last_moves=lambda rules, state: last_moves(at(rules), state.secrets),
    )


def _constants(game: Declaration) -> object:
    points = game.points and (game.points.unit, game.points.is_running)
    return game.counts, game.options, game.for_points, game.has_rounds, points
