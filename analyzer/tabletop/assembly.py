"""Puts a Game together from a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import PurePath
from typing import Any

from analyzer.common.errors import InputError, blaming, one_of
from analyzer.common.text import readable
from analyzer.model import figures
from analyzer.model.description import Terms
from analyzer.model.figures import Counted, SeatField
from analyzer.model.game import Flaw, Game, GameFile
from analyzer.model.options import Option, Options
from analyzer.model.parts import Learning, Narration, Roster, Screen
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import MASTER, Code, Strategy
from analyzer.tabletop import faults, narration
from analyzer.tabletop.bad_cells import with_bad_cell
from analyzer.tabletop.carrying import carried_over
from analyzer.tabletop.compiling import link_rules
from analyzer.tabletop.decks import SheetDeck, cells_of, decks_of
from analyzer.tabletop.declaration import Declaration, declare
from analyzer.tabletop.declaring import Field
from analyzer.tabletop.observation import observation_of
from analyzer.tabletop.placing import Placed
from analyzer.tabletop.tables import stop_in, table_of
from analyzer.tabletop.tally_uses import without_tallies
from analyzer.tabletop.texts import GameText
from analyzer.tabletop.versions import code_of
from analyzer.user_code.copies import all_words_in, fingerprint
from kernels.core.events import RulesError
from kernels.core.seats import Seat
from kernels.game_files import KERNEL, solving
from kernels.game_files.state import LONGEST
from kernels.solving.best_reply import Worth
from kernels.solving.graphs import Numbers, UnsolvableError
from reports.language import phrase, tr, translated

_LEVELS = {"novice": 60, "casual": 80, "expert": 95}
_ROSTER = Roster(
    [
        Strategy(
            name,
            MASTER,
            f"level:{n}: {n} moves in 100 are the master's, and the rest random.",
            level=n,
        )
        for name, n in _LEVELS.items()
    ]
    + [
        Strategy(
            "search",
            "search",
            "Tree search with random play-outs, in games that agree with all that it has seen.",
            budget=1000,
        )
    ],
    origin=phrase("Each is a point on the dial from random play to the master of these rules."),
)
# The sizes of lessons and searches are for a game whose one decision costs this much.
_USUAL_INPUTS = 40
_SOON = 40  # games. A fault that takes longer to show may go away by luck, when a cell is changed.
LEARNING = Learning(
    None,
    first_use_games=30_000_000,
    reply_games=10_000_000,
    search_games=50_000,
    search_budget=200,
)


def assemble(usual: Declaration) -> Game:
    """Make a Game of what a file declares at its default table."""
    at = _declarations(usual)

    def effort(rules: Rules) -> float:
        table = table_of(at(rules))
        cost = table.decisions * (_USUAL_INPUTS + int(table.layout.input_count)) / _USUAL_INPUTS
        return 1 / (cost * (1 + float(table.layout.looks) / 2) + 1)

    def solve(rules: Rules) -> Numbers | None:
        table = table_of(at(rules))
        # A mistake in the rules is left to the game that meets it, which can show the moves.
        with suppress(UnsolvableError, RulesError):
            return solving.solve(KERNEL.new_state(table.rules), table.layout)
        return None

    def reply(rules: Rules, seat: Seat, has_dial: bool, hero: int) -> Worth:
        game, table = at(rules), table_of(at(rules))
        state = KERNEL.new_state(table.rules)
        try:
            return solving.reply(state, table.layout, seat, has_dial, hero)
        except RulesError as error:
            fault = faults.explain_position(game, state.secrets, stop_in(game, state), *error.args)
            raise InputError(fault) from None

    points, name = usual.points, readable(PurePath(usual.path).name)
    decks = decks_of(usual.text, game_from) if usual.text.sheets else None
    with blaming(usual.path):
        options = [*usual.options.values(), *(cells_of(decks.built_in.sheets) if decks else ())]
    unit = points.unit if points else "point"
    return Game(
        name=name,
        players=usual.counts,
        options=options,
        variants=_variants_of(usual, options),
        decks=decks,
        load_kernel=lambda: KERNEL,
        pack_rules=lambda rules: table_of(at(rules)).rules,
        limits=lambda rules: _limits(at(rules)),
        default_games=200_000,
        report_games=100_000,
        most_values_tried=24,  # Each may have to be learned.
        lacks=frozenset(_lacks(usual)),
        terms=Terms(
            title=usual.title or name,
            summary=usual.summary,
            step="round" if usual.has_rounds or "play" not in usual.functions else "turn",
            instead_of_deck='To give it one, read its cards with sheet("cards.csv").',
            score=unit,
            prize=unit,
            for_points=usual.for_points,
            is_cooperative=usual.is_cooperative,
            has_teams=usual.teams is not None,
            phases=("move", "sealed move"),
            caveats=lambda rules: list(_caveats(at(rules), unit)),
        ),
        roster=_ROSTER._replace(strategies=[*_ROSTER.strategies, *_strategies_of(usual)]),
        learning=LEARNING._replace(effort=effort, best_reply=reply, solve=solve),
        narration=Narration(
            lambda rules, state: narration.read_deal(at(rules), state),
            lambda rules, move: at(rules).moves[move],
            lambda rules, state, events: narration.narrate(at(rules), state),
        ),
        screen=Screen(
            lambda rules, move: str(at(rules).moves[move]),
            lambda rules, state, events, seat: narration.tell_seat(at(rules), state, seat),
            lambda rules, state, events: narration.situation(at(rules), state),
            lambda rules, state, events, names, legal: narration.draw(at(rules), state, names),
        ),
        origin=_origin(usual, at),
        own_metrics=[
            *([figures.ROLE_GAP] if usual.roles else []),
            *map(figures.tally_metric, usual.tallies),
            *figures.MOVE_FAMILIES,
        ],
        counted=lambda rules: _counted(at(rules)),
    )


def game_from(text: GameText) -> Game:
    """A new Game, which runs the file afresh. Only its compiled rules are shared with others."""
    return assemble(_declare(text, Options(), None, None))


def _declare(
    text: GameText, options: Options, players: int | None, deck: SheetDeck | None
) -> Declaration:
    """Run the file for one table. A fault that comes from a sheet names the cell."""

    def run(mended: Mapping[str, Any]) -> Declaration:
        return declare(text, options | mended, players, deck.sheets if deck else None)

    try:
        return run({})
    except InputError as error:
        raise InputError(with_bad_cell(str(error), deck or SheetDeck.of(text), run)) from None


def _declare_at(text: GameText, rules: Rules) -> Declaration:
    return _declare(text, rules.options, rules.players, rules.deck)


def _declarations(usual: Declaration) -> Callable[[Rules], Declaration]:
    """The function that gives each table's declaration, running the file once for each."""

    @cache
    def at(rules: Rules) -> Declaration:
        game = _declare_at(usual.text, rules)
        if _constants(game) != _constants(usual) or game.players != rules.players:
            raise InputError(
                f"{usual.path} must declare the same players, options, strategies, kind of points, "
                "rounds, sides and tallies at every table, with PLAYERS just as players() gives it."
            )
        return game

    return at


def _origin(usual: Declaration, at: Callable[[Rules], Declaration]) -> GameFile:
    """What the rest of the analyzer may ask of the file, at any table."""
    plain_text = cache(lambda: without_tallies(usual.text, usual.tallies))

    @cache
    def version_at(rules: Rules) -> str:
        """Tallies change no game, so the rules are the same version with them as without."""
        if not usual.tallies:
            return at(rules).version
        return _declare_at(plain_text(), rules).version

    @cache
    def flaw_at(rules: Rules) -> Flaw | None:
        """Compile the rules and try them out. A fault that comes from a sheet names the cell."""

        def works(mended: Mapping[str, Any]) -> bool:
            return not table_of(at(replace(rules, options=rules.options | mended))).flaw

        try:
            flaw = table_of(at(rules)).flaw
        except InputError as error:  # Of a cell, the compiler sees only the kind.
            raise InputError(with_bad_cell(str(error), rules.deck, works, True)) from None
        if flaw and flaw.game < _SOON:
            return flaw._replace(message=with_bad_cell(flaw.message, rules.deck, works))
        return flaw

    return GameFile(
        usual.path,
        usual.text.source,
        usual.text,
        fingerprint_at=lambda rules: at(rules).fingerprint,
        version_at=version_at,
        shape_at=lambda rules: at(rules).shape,
        observation_at=cache(lambda rules: observation_of(at(rules))),
        has_no_luck_at=lambda rules: table_of(at(rules)).has_no_luck,
        carry_over=lambda weights, old, new: carried_over(weights, at(old), at(new)),
        compile_at=lambda rules: link_rules(at(rules)),
        flaw_at=flaw_at,
        has_other_numbers=lambda rules: at(rules).has_other_numbers,
        follow=lambda rules, state, is_shown: faults.follow(at(rules), state.secrets, is_shown),
        explain=lambda rules, state: faults.explain_fault(
            at(rules), state.secrets, stop_in(at(rules), state)
        ),
        last_moves=lambda rules, state: faults.last_moves(at(rules), state.secrets),
    )


def _counted(game: Declaration) -> Counted:
    """What results are split by. A hand is a seat's pile, or its one secret value with a name."""

    def by_seat(name: str, placed: Placed) -> SeatField:
        field, cells = placed.field, placed.cells.reshape(game.players, -1)
        low = None if field.kind in ("cards", "tally") else field.low
        return SeatField(name, field.names or ("",), cells, low)

    def is_hand(field: Field) -> bool:
        is_card = field.kind == "number" and field.seen == "owner" and not field.size
        return field.per_seat and (field.kind == "cards" or (is_card and bool(field.names)))

    return Counted(
        game.moves,
        [by_seat(name, each) for name, each in game.fields.items() if is_hand(each.field)],
        by_seat("role", game.roles) if game.roles else None,
        by_seat("team", game.teams) if game.teams else None,
        [by_seat(name, each) for name, each in game.tallies.items()],
    )


def _strategies_of(game: Declaration) -> Iterator[Strategy]:
    """The file's own players. Each table has its own copy of their code."""
    for name, forms in game.strategies.items():
        parts = [*map(code_of, game.text.sources.values()), forms.with_constants]
        whole = fingerprint(parts, known_texts=game.text.sources)
        code = Code(game.path, name, "", whole, None, all_words_in(forms.with_constants))
        yield Strategy(name, code, game.descriptions[name])


def _variants_of(game: Declaration, options: Sequence[Option]) -> dict[str, Options]:
    """The file's named rules, checked. One is left out if --deck has taken away its card."""
    known, variants = {each.name: each for each in options}, {"basic": Options()}
    for name, given in game.variants.items():
        if game.text.deck_path and any("." in key and key not in known for key in given):
            continue
        with blaming(f"{game.path}, in the variant {name}"):
            keys = [one_of(key, known, "option") for key in given]
            variants[name] = Options({key: known[key].parse(given[key]) for key in keys})
    return variants


def _constants(game: Declaration) -> object:
    """All that must be the same at every table."""
    points = game.points and (game.points.unit, game.points.is_running)
    sides, names = (game.is_cooperative, game.teams is None), ([*game.tallies], [*game.strategies])
    return game.counts, game.options, game.for_points, game.has_rounds, points, sides, names


def _lacks(game: Declaration) -> Iterator[str]:
    """Name what some metrics need, and this game does not have."""
    yield "bonus"
    if game.points is None:
        yield "score"
    if game.points is None or not game.points.is_running:
        yield "standings"


def _caveats(game: Declaration, unit: str) -> Iterator[str]:
    """Say what a win share means at this table, where that may not be what it seems."""
    if game.is_cooperative or game.players == 1:
        return
    if table_of(game).is_always_shared and not game.teams:
        yield tr(
            "Every game at random was a shared win. If players win together, `teams` or "
            "`COOPERATIVE = True` is probably meant."
        )
    if game.for_points:
        message = phrase("Masters play for {unit}s, so a win share only says who came out ahead.")
        yield tr(message, unit=translated(unit))
    if game.teams:
        yield tr("Each player has the win share of their team, and any score is the team's.")


def _limits(game: Declaration) -> Limits:
    moves = game.limit or LONGEST
    if "play_together" in game.functions:
        moves += game.players - 1  # A sealed round that has begun is played out.
    low, high = (game.points.low, game.points.high) if game.points else (0, 0)
    if game.is_cooperative or game.teams:  # A seat's score is then its team's.
        low, high = min(low, low * game.players), max(high, high * game.players)
    return Limits(moves, len(game.moves), moves, moves, moves + 1, low, high, not game.limit)
